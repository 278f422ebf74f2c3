// Tells the optimiser which of a twin's arguments are different variables, as
// it knew in the host's code.
#pragma once
#include "compiler-pass/passes/Region.h"

namespace acctwin::pass {

/// \p Twin must be a copy of the body of \p Owner that is yet to be lowered.
void separateVariables(const Region &Owner, Function &Twin);

} // namespace acctwin::pass
