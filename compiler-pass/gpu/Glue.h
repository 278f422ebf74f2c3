// Finds regions in which the code around the gang loops is only glue.
//
// Glue computes bounds and the like. It writes nothing but local variables, so
// any number of gangs may run it.
#pragma once
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

/// The one gang loop among \p Found, if all else in \p Code is glue. Then the
/// program cannot tell how many gangs there are.
Directive *findSoleGangLoop(Function &Code, Directives &Found);

/// If the nests of the `kernels` region \p Region run one after another, with
/// only glue between them, returns for each a copy of the region that has no
/// other nest. Else returns none.
SmallVector<Function *> separateNests(Function &Region);

} // namespace acctwin::pass
