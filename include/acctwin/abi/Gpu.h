// How a program carries its GPU code; see docs/gpus.md.
//
// Each object file holds target-neutral bitcode. The linker makes one image for
// each GPU from all of it, and describes the images in a GpuProgram.
#pragma once
#include "acctwin/abi/Runtime.h"

#include <string_view>

namespace acctwin::abi {

/// The section that holds each unit's GpuCodeHeader, followed by its bitcode.
inline constexpr char GpuCodeSection[] = "acctwin_gpu_code";
/// The hidden GpuProgram of an executable or shared library.
inline constexpr char GpuProgramSymbol[] = "__acctwin_gpu_program";
inline constexpr char GpuSuffix[] = ".acctwin.gpu";
/// The target that runs GPU code on the host's processor.
inline constexpr char FiberTarget[] = "fibers";
/// Before a GPU's name: runs that GPU's code there, with its lanes in step.
inline constexpr std::string_view InStepPrefix = "fibers-";
inline constexpr uint32_t FiberWarpSize = 4;

constexpr bool runsOnFibers(std::string_view Target) {
  return Target.starts_with(FiberTarget);
}

/// The GPU, with no prefix and none of the features of an AMD target id.
constexpr std::string_view processorOf(std::string_view Target) {
  if (Target.starts_with(InStepPrefix))
    Target.remove_prefix(InStepPrefix.size());
  return Target.substr(0, Target.find(':'));
}

constexpr uint32_t warpSizeOf(std::string_view Target) {
  if (Target == FiberTarget)
    return FiberWarpSize;
  // From gfx10 on, LLVM makes narrow wavefronts.
  std::string_view Processor = processorOf(Target);
  return Processor.starts_with("gfx") && !Processor.starts_with("gfx1") ? 64
                                                                        : 32;
}

struct GpuCodeHeader {
  uint64_t Unit; ///< GpuUnit::Id, which is never 0.
  uint64_t Size; ///< Of the bitcode. Zeros follow, up to the next header.
};

struct GpuImage {
  const char *Target; ///< Such as "sm_90".
  const char *Bytes;  ///< An ELF file.
  uint64_t Size;
};

struct GpuProgram {
  /// JSON. `regions` lists objects with these keys:
  ///   unit, number  as in GpuRegion
  ///   kernels       in order; compiler-pass/gpu/Bitcode.h has their keys
  ///   globals       [slot in GpuLaunch::Globals, unit, index in its Globals]
  /// `units` lists the units that went into the images. `fill`, `checksum`
  /// and `redzones` name the kernels that serve the runtime.
  const char *Manifest;
  const GpuImage *Images;
  uint64_t ImageCount;
};

/// An address that a unit's GPU code asks for by its index.
struct GpuGlobal {
  Site *Variable; ///< Null for a function or a constant.
  void *Host;
  uint64_t Size;
};

/// A translation unit that was compiled for GPUs.
struct GpuUnit {
  uint64_t Id;
  const char *Targets;       ///< As given to the compiler, between commas.
  const GpuProgram *Program; ///< Null if the link asked for no GPU.
  const GpuGlobal *Globals;
};

/// What a kernel will need, as far as its parameters tell.
struct GpuDemand {
  uint64_t Trips = UINT64_MAX; ///< Of its gang loop.
  /// Scratch memory for arrays whose sizes are not constants.
  uint64_t LaneBytes = 0;
  uint64_t GangBytes = 0;
};

/// Given the kernel's own words, sets what it can of \p Demand.
using DemandFunction = void (*)(const uint64_t *Words, GpuDemand *Demand);

struct GpuRegion {
  const GpuUnit *Unit;
  uint64_t Number;
  const DemandFunction *Demands; ///< One for each kernel, or null.
};

} // namespace acctwin::abi

/// Constant. Whether the running twin should fuse multiply-adds, in code whose
/// GPU kernel does, and whose CPU kernel does if \p OnCpuToo.
extern "C" [[gnu::visibility("default")]] bool
__acctwin_twin_fuses(bool OnCpuToo);

/// Called by a constructor of each unit, before any directive.
extern "C" [[gnu::visibility("default")]] void
__acctwin_gpu_register(const acctwin::abi::GpuUnit *Unit);
