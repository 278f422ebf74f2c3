// A kind of GPU that an image can be made for.
#pragma once
#include "acctwin/abi/Gpu.h"
#include "llvm/IR/Module.h"

namespace acctwin::link {
using namespace llvm;

enum class Maker : uint8_t { Nvidia, Amd, Fibers };

// NVPTX and AMDGPU agree on these numbers.
inline constexpr unsigned GlobalSpace = 1;
inline constexpr unsigned SharedSpace = 3;

struct GpuTarget {
  std::string Name; ///< Such as "sm_90", "gfx90a:xnack-" or "fibers-gfx90a".

  std::string processor() const { return std::string(abi::processorOf(Name)); }
  /// Its code is made as for the GPU, and then moved to the host's processor.
  bool isInStep() const { return Name.starts_with(abi::InStepPrefix); }

  Maker maker() const {
    if (Name == abi::FiberTarget)
      return Maker::Fibers;
    return processor().starts_with("sm_") ? Maker::Nvidia : Maker::Amd;
  }
};

} // namespace acctwin::link
