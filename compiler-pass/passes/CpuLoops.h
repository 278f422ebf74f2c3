// Shares loops among the gangs of the CPU device, which have one lane each.
#pragma once
#include "compiler-pass/passes/Markers.h"
#include "compiler-pass/passes/Side.h"

namespace acctwin::pass {

/// Moves each loop of \p Kernel that has the key `fork` into a function that
/// all gangs run; of a twin, only those that it shares. Returns those
/// functions, which still have their markers.
SmallVector<Function *> forkNests(Function &Kernel, Side For);

/// Whether the CPU device runs \p Loop just as it is written.
bool keepsOrder(const Directive &Loop);

/// The gangs that share a loop, and the running one.
struct Gangs {
  Value *Index;
  Value *Count;
};
Gangs gangsOf(IRBuilder<> &Build, const Directive &Loop);

/// The running gang's part of \p Total iterations.
struct GangRun {
  Value *First;
  Value *Count;
};
GangRun runOf(IRBuilder<> &Build, Gangs All, Value *Total);

/// Makes the running gang do its share of \p Loop, after privatize().
void partition(Directive &Loop);

} // namespace acctwin::pass
