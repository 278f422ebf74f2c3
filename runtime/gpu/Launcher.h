// Launches kernels on one GPU.
#pragma once

#include "acctwin/abi/GpuLaunch.h"
#include "runtime/device/Device.h"
#include "runtime/gpu/KernelArguments.h"

namespace acctwin::runtime {

/// Thread-safe. One kernel runs at a time, since all share the buffers.
///
/// An ordinary launch is one call and one wait: its arguments are parameters,
/// and it says in pinned memory that it ran.
class Launcher {
public:
  Launcher(const Gpu &Hardware, const std::string &Name, GpuMemory &Memory,
           uint64_t MostScratch)
      : Hardware(Hardware), Name(Name), Memory(Memory),
        MostScratch(MostScratch) {}

  void runRegion(const KernelCall &Call);
  /// Runs one of the kernels that serve the runtime, in at most \p Blocks.
  void runService(const GpuKernel &Kernel, uint64_t Blocks,
                  std::array<uint64_t, 3> Words);
  /// How many times a region's kernel has run.
  uint64_t regionCount() const { return RegionCount; }

private:
  /// One launch of a region, which may take several kernels.
  struct Job {
    const KernelCall &Call;
    const GpuRegionCode &Code;
    uint32_t WarpSize;
    std::vector<Address> Globals;
    abi::GpuLaunch Launch{};
  };

  Job startJob(const KernelCall &Call);
  std::vector<Address> findGlobals(RunningRegion &Region,
                                   const GpuRegionCode &Code);
  void resetState(uint64_t FrameSize);
  bool start(const GpuKernel &Kernel, abi::GpuLaunch Launch,
             std::span<const uint64_t> Words,
             const std::function<std::string()> &Failure);
  void runKernel(const Job &Running, size_t Index, abi::GpuLaunch Launch,
                 std::span<const uint64_t> Words);
  void finish(const RunningRegion &Region);
  void runSteps(Job &Running, std::span<const uint64_t> Words);
  void checkAllocations(const RunningRegion &Region, int64_t Before) const;

  const Gpu &Hardware;
  const std::string &Name;
  GpuMemory &Memory;
  uint64_t MostScratch;
  std::mutex Mutex;
  /// The programs that are prepared, and the size of their warps.
  std::map<const abi::GpuProgram *, uint32_t> WarpSizes;
  std::map<const GpuRegionCode *, Packet> Packets;
  GpuMemory::Buffer Control, Frame, Scratch, Output;
  GpuMemory::PinnedBuffer Status;
  Address StateOnDevice = 0;
  abi::GpuState State{};      ///< What the next kernel is to find,
  abi::GpuState KnownState{}; ///< and what the device has.
  std::atomic<uint64_t> RegionCount = 0;
};

} // namespace acctwin::runtime
