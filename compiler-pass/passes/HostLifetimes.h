// Makes host code tell the runtime when watched memory begins or ends, since
// the same addresses will then be another variable's.
#pragma once
#include "compiler-pass/passes/HostHooks.h"

namespace acctwin::pass {

bool allocatesOrFrees(const CallBase &Call);
void reportAllocation(HostHooks &Hooks, CallBase &Call);

/// \p Locals are allocas and `byval` arguments of \p Code.
void reportLeaving(HostHooks &Hooks, Function &Code, ArrayRef<Value *> Locals);

/// Says that a local variable ends just \p Before.
void reportEnd(HostHooks &Hooks, Instruction &Before, Value *Address,
               Value *Bytes);

} // namespace acctwin::pass
