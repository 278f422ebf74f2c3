// Makes host code tell the runtime when watched memory begins or ends, since
// the same addresses will then be another variable's.
#pragma once
#include "compiler-pass/passes/HostHooks.h"

namespace acctwin::pass {

bool allocatesOrFrees(const CallBase &Call);
void reportAllocation(HostHooks &Hooks, Guarded Guard, CallBase &Call);

/// \p Locals are allocas and `byval` arguments of \p Code.
void reportLeaving(HostHooks &Hooks, Guarded Guard, Function &Code,
                   ArrayRef<Value *> Locals);

/// Says that a local variable ends just \p Before.
void reportEnd(HostHooks &Hooks, Guarded Guard, Instruction &Before,
               Value *Address, Value *Bytes);

} // namespace acctwin::pass
