// Lets the host work out what a kernel will need, before it launches it.
//
// The answers only shape the grid. A kernel is right with any grid.
#pragma once
#include "compiler-pass/gpu/Parameters.h"

namespace acctwin::pass {

/// The values in a kernel's code that an abi::GpuDemand sums up.
struct Needs {
  Value *Trips = nullptr;
  SmallVector<Value *> LaneBytes, GangBytes;
};

/// An abi::DemandFunction, with those of \p Wanted that follow from the
/// parameters of \p Code by plain arithmetic. Null if nothing is wanted.
Function *makeDemand(Function &Code, const Signature &Takes,
                     const Needs &Wanted);

} // namespace acctwin::pass
