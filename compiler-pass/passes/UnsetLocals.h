// Finds the variables that a function may read before it sets them.
#pragma once
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

/// Scalars and arrays that have their names from the source, in the entry block
/// of \p Code.
SmallVector<AllocaInst *> findUnsetLocals(Function &Code);

/// Whether the value of \p Load only goes where it may never be used: to
/// another variable, to a function, or to one side of a choice.
bool isOnlyPassedOn(const Instruction &Load);

} // namespace acctwin::pass
