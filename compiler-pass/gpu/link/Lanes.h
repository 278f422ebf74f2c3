// Passes each lane's abi::GpuLane down to the functions that ask for it.
//
// A GPU has no variables for each thread, and only a kernel can read its
// parameters. Shared memory would cost every kernel a barrier.
#pragma once
#include "llvm/IR/Module.h"

namespace acctwin::link {

/// Each kernel, and each function that reaches `__acctwin_gpu_self`, gets a new
/// first parameter. All calls of those functions must be direct.
void passLanes(llvm::Module &Code);

} // namespace acctwin::link
