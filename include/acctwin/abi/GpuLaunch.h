// What the host and a GPU kernel tell each other. Every pointer is an address
// that the device can use.
//
// A kernel's parameters are words of 8 bytes: one that libomptarget adds, those
// of a GpuLaunch, and then the kernel's own, which its manifest lists.
#pragma once
#include <cstdint>

namespace acctwin::abi {

/// The lanes of a block if no clause shapes it, and the most that it may have.
inline constexpr uint32_t DefaultGpuLanes = 128;
inline constexpr uint32_t MostGpuLanes = 1024;
/// No GPU's warp has fewer lanes, and none has more than twice as many.
inline constexpr uint32_t NarrowestWarp = 32;
/// So that the lanes of a launch can be numbered in 32 bits.
inline constexpr uint32_t MostGpuBlocks = 1 << 21;
/// For a kernel that reduces across gangs, which keeps a result for each block.
inline constexpr uint32_t MostReducingBlocks = 4096;
/// The most bytes that a block has in GpuState::Totals.
inline constexpr uint32_t BytesOfTotals = 256;

/// The values of `num_workers` and `vector_length`, or 0 for an absent clause.
struct GangShape {
  uint64_t Workers = 0;
  uint64_t VectorLength = 0;
};

/// The lanes of a block. Each worker of a worker loop is one warp.
constexpr uint32_t lanesFor(GangShape Asked, bool HasWorkerLoops,
                            uint32_t WarpSize) {
  auto Limit = [](uint64_t Lanes) {
    return Lanes < MostGpuLanes ? Lanes : MostGpuLanes;
  };
  uint64_t Length = Limit(Asked.VectorLength), Lanes = DefaultGpuLanes;
  if (Asked.Workers)
    Lanes = Limit(Asked.Workers) *
            (HasWorkerLoops || Length < WarpSize ? WarpSize : Length);
  else if (Length > (HasWorkerLoops ? DefaultGpuLanes : 0))
    Lanes = Length;
  return (Limit(Lanes) + WarpSize - 1) / WarpSize * WarpSize;
}

/// The lanes that act together.
enum class Team : uint8_t { Gang, Worker };

/// Variables in this section have one copy for each running gang, in the GPU's
/// shared memory. They start with no value.
#define ACCTWIN_SHARED_SECTION "acctwin.shared"

/// Why a kernel stopped before its end.
// NOLINTNEXTLINE(performance-enum-size): GPUs have no narrower atomics.
enum class GpuStop : uint32_t {
  None,
  Exited,
  Aborted,
  OutOfScratch,
  UnknownCallee,
};

/// In the device's memory. Most kernels change none of it, and then it stays
/// there for the next launch.
struct GpuState {
  char *Frame; ///< The variables of a `kernels` region.
  /// What the kernel prints: GpuMessages, each aligned to 8 bytes.
  char *Output;
  uint64_t OutputSize;
  /// One of each for each block. Arrivals are 0 before and after a launch.
  uint32_t *Arrivals;
  void **Partials;
  uint64_t *Totals;        ///< The blocks' results of scalar reductions.
  uint64_t FinishedBlocks; ///< 0 before and after a launch.

  // A kernel that changes the rest sets GpuStatus::ChangedState.
  uint64_t ScratchUsed;
  uint64_t OutputUsed; ///< Above OutputSize if messages were lost.
  int64_t Allocations; ///< Calls of `malloc` less those of `free`.
  GpuStop Stop;
  int32_t ExitStatus;
  /// A `kernels` region goes on after the nest with this number, from 1, and
  /// leaves here the nest to run next, or 0 at its end.
  uint64_t Nest;
  void *const *NestArguments;

  bool operator==(const GpuState &) const = default;
};

/// In the host's pinned memory, where a GPU may have no atomics. The host
/// clears it, and lanes only store 1.
struct GpuStatus {
  uint32_t Ran;
  uint32_t ChangedState;
};

struct GpuLaunch {
  static constexpr unsigned Pointers = 4; ///< They come first.

  GpuState *State;
  GpuStatus *Status;
  void *const *Globals;
  /// For private arrays, partial results and `malloc`.
  char *Scratch;
  uint64_t ScratchSize;
  uint64_t Gangs[3];
  uint64_t Blocks; ///< At most the number of gangs; each runs several.
  uint64_t Lanes;  ///< 1, or a whole number of warps.
  uint64_t InOrder;
};

/// What one of a kernel's own words holds.
enum class GpuWord : uint8_t {
  Address, ///< An argument of the abi::RegionFunction.
  Bytes,   ///< Some of the snapshot that such an argument points to.
  Present, ///< Where the device has those bytes instead, or null.
  Table,   ///< The array of all the arguments.
};

/// What each lane knows. The GPU linker gives one to every function that needs
/// it, and it ends up in registers.
struct GpuLane {
  GpuLaunch Launch;
  /// The kernel has barriers, and a lane may stop on its way to one.
  uint64_t WatchesStops;
  // The rest starts as 0.
  uint64_t NextGang;
  uint64_t GangIndex[3];
  void *Spares;   ///< The scratch memory that the lane has freed.
  void *Partials; ///< In the first lane: the block's results so far.
};

/// Followed by the format, then by each argument: 8 bytes, or a whole string.
struct GpuMessage {
  uint64_t Size;   ///< With all that follows; 0 ends a full buffer.
  uint64_t Stream; ///< 1, 2, or the kernel's value of a FILE pointer.
};

} // namespace acctwin::abi
