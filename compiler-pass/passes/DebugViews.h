// Lets a debugger see a region's variables, and tell its versions apart.
#pragma once
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Side.h"

namespace acctwin::pass {

/// Says that from \p From on, the variable that was at Change.Old is at
/// Change.New. It adds only debug records, so -g changes no analysis.
void relocateVariable(const Replacement &Change, Instruction &From);

/// Gives \p Version, a copy of \p Original, a name of its own.
void nameVersion(Function &Version, const Function &Original, Side For);

/// Keeps the addresses that relocateVariable() gave on the stack, where
/// unoptimised code can find them. Call it last.
void pinVariables(Module &Unit);

} // namespace acctwin::pass
