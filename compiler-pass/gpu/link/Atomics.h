// Uses a GPU's own atomic instructions where an update allows.
#pragma once
#include "compiler-pass/gpu/link/Target.h"

namespace acctwin::link {

/// An `atomic` construct arrives as a loop around a compare-and-exchange, which
/// thousands of lanes would each repeat thousands of times. \p Code must be
/// optimised, so that the update is plain to see.
void simplifyAtomics(Function &Code);

/// No GPU's atomics can reach a lane's own stack, and they need not. Makes each
/// that might a plain access when it does.
void spareStacks(Function &Code, Maker For);

} // namespace acctwin::link
