// How a program carries its GPU code; see docs/gpus.md.
//
// Each object file holds target-neutral bitcode. The linker makes one image for
// each GPU from all of it, and describes the images in a GpuProgram.
#pragma once
#include "acctwin/abi/Runtime.h"

namespace acctwin::abi {

/// The section that holds each unit's GpuCodeHeader, followed by its bitcode.
inline constexpr char GpuCodeSection[] = "acctwin_gpu_code";
/// The hidden GpuProgram of an executable or shared library.
inline constexpr char GpuProgramSymbol[] = "__acctwin_gpu_program";
inline constexpr char GpuSuffix[] = ".acctwin.gpu";
/// The target that runs GPU code on the host's processor.
inline constexpr char FiberTarget[] = "fibers";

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
  ///   frame         bytes that a `kernels` region keeps between its nests
  ///   kernels       the region's own, then its nests: {name, lanes, scratch}
  ///   globals       [slot in GpuLaunch::Globals, unit, index in its Globals]
  /// `units` lists the units that went into the images. `fill` and `checksum`
  /// name the kernels that serve the runtime.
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

struct GpuRegion {
  const GpuUnit *Unit;
  uint64_t Number;
};

} // namespace acctwin::abi

/// Constant. Whether the running twin should fuse multiply-adds, in code whose
/// GPU kernel does, and whose CPU kernel does if \p OnCpuToo.
extern "C" [[gnu::visibility("default")]] bool
__acctwin_twin_fuses(bool OnCpuToo);

/// Called by a constructor of each unit, before any directive.
extern "C" [[gnu::visibility("default")]] void
__acctwin_gpu_register(const acctwin::abi::GpuUnit *Unit);
