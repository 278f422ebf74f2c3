// Makes kernels ones that libomptarget can launch.
#pragma once
#include "compiler-pass/gpu/link/Target.h"

namespace acctwin::link {

/// Puts a function in the place of \p Kernel that takes the words of
/// abi/GpuLaunch.h, and gives \p Kernel its abi::GpuLane.
void addEntry(Function &Kernel, Maker For);

/// Puts a function in the place of such an \p Entry that runs it once in each
/// fiber of the grid.
void addFiberEntry(Function &Entry);

} // namespace acctwin::link
