// A GPU, through libomptarget.
#pragma once

#include "runtime/device/Device.h"
#include "runtime/gpu/Gpus.h"

namespace acctwin::runtime {

struct GpuSettings {
  uint64_t FiberMemory; ///< Bytes, if fibers stand in for the GPU.
  uint64_t Scratch;     ///< Bytes for the private data of a kernel.
  bool FindsOverruns;
};

std::unique_ptr<Device> makeGpuDevice(const Gpu &Hardware,
                                      const GpuSettings &Chosen);

} // namespace acctwin::runtime
