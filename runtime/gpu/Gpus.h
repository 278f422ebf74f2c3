// Finds the GPUs that the program has images for.
#pragma once

#include "lib/gpu/Survey.h"
#include "openacc.h"
#include "runtime/gpu/Programs.h"

#include <optional>

namespace acctwin::runtime {

struct Gpu {
  /// acc_device_cpu for the fibers that stand in for a GPU.
  acc_device_t Type;
  int Number;  ///< Among those of its type.
  int Offload; ///< libomptarget's number.
  FoundGpu Found;
  /// Has the kernels that serve the runtime.
  const GpuProgramCode *Services;
};

struct GpuList {
  std::vector<Gpu> Usable;
  std::string Problem; ///< Why there are none, and what mends that.
};

/// Thread-safe. The first call with a type that the program has images for
/// loads the driver and libomptarget.
const GpuList &gpusOf(acc_device_t Type);

/// The types that the program was compiled for, in the order of its flags.
std::vector<acc_device_t> compiledTypes();

/// Makes sure that \p Program can run on \p Device. Returns why not, or "".
std::string prepare(const GpuProgramCode &Program, const Gpu &Device);

/// That of the image of \p Program that \p Device runs, which must have one.
uint32_t warpSizeOf(const GpuProgramCode &Program, const Gpu &Device);

/// This process's place among those of its job on this machine, or 0.
int localRank();

} // namespace acctwin::runtime
