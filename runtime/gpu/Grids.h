// Chooses how many blocks a kernel runs in, and of how many lanes.
#pragma once

#include "runtime/device/Device.h"
#include "runtime/gpu/Programs.h"

namespace acctwin::runtime {

struct GridLimits {
  uint32_t WarpSize;
  bool IsOnFibers;
  uint64_t ScratchSize;
};

/// Sets the gangs, blocks and lanes of \p Launch. They depend on nothing but
/// the arguments, so reductions fold in the same order on every run.
void chooseGrid(abi::GpuLaunch &Launch, const GpuKernel &Kernel,
                const Grid &Asked, const abi::GpuDemand &Demand,
                const GridLimits &Limits);

} // namespace acctwin::runtime
