// The GPU code of the executable and of each shared library.
#pragma once

#include "acctwin/abi/Gpu.h"
#include "acctwin/abi/GpuLaunch.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace acctwin::runtime {

/// What an iteration of a gang loop takes.
enum class Share : uint8_t { Lane, Worker, Gang };

struct KernelWord {
  abi::GpuWord Kind;
  uint32_t Argument;
  uint64_t Offset;
  uint64_t Size;
};

/// compiler-pass/gpu/Bitcode.h says what each means.
struct GpuKernel {
  std::string Name;
  std::vector<KernelWord> Words;
  uint32_t MostLanes = abi::DefaultGpuLanes;
  bool HasWorkerLoops = false;
  /// If it is set, the program cannot tell how many gangs there are.
  std::optional<Share> IterationTakes;
  bool Reduces = false;
  bool NeedsScratch = false; ///< More than the results of scalar reductions.
  uint64_t LaneBytes = 0;
  uint64_t GangBytes = 0;
  bool IsForked = false;
};

struct GpuRegionCode {
  struct Global {
    uint64_t Slot;
    uint64_t Unit;
    uint64_t Index;
  };
  /// They run in order, unless the first has a frame and says which runs next.
  std::vector<GpuKernel> Kernels;
  std::vector<Global> Globals;
  std::optional<uint64_t> FrameSize;
};

/// An abi::GpuProgram, parsed. Never destroyed.
struct GpuProgramCode {
  explicit GpuProgramCode(const abi::GpuProgram &Linked);

  /// Their names, between commas.
  std::string targets() const;
  std::vector<const char *> kernelNames() const;

  const abi::GpuProgram &Linked;
  /// By unit and number.
  std::map<std::pair<uint64_t, uint64_t>, GpuRegionCode> Regions;
  std::vector<uint64_t> Units;
  GpuKernel Fill;
  GpuKernel Checksum;
  GpuKernel Redzones;
};

// These are thread-safe.

/// In the order in which they were loaded.
std::vector<const abi::GpuUnit *> listGpuUnits();
/// Null if no loaded file has it.
const abi::GpuUnit *findGpuUnit(uint64_t Id);
const GpuProgramCode &codeOf(const abi::GpuProgram &Linked);

} // namespace acctwin::runtime
