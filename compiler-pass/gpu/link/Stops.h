// Keeps a lane that stops from hanging its wavefront on AMD's GPUs.
//
// A block that never comes back is outside every loop, so a lane that takes it
// waits until the rest of its wavefront has left those loops. If they wait at a
// barrier for word from that lane, none ever goes on.
#pragma once
#include "llvm/IR/Function.h"

namespace acctwin::link {

/// Makes a lane tell its block that it will stop before it takes such a branch,
/// and makes it end alone. \p Kernel must not be optimised afterwards.
void announceStops(llvm::Function &Kernel);

} // namespace acctwin::link
