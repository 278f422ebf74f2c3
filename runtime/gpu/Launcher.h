// Launches kernels on one GPU.
#pragma once

#include "acctwin/abi/GpuLaunch.h"
#include "runtime/device/Device.h"
#include "runtime/gpu/GpuMemory.h"

#include <set>

namespace acctwin::runtime {

/// Thread-safe. One kernel runs at a time, since all share the buffers.
class Launcher {
public:
  Launcher(const Gpu &Hardware, const std::string &Name, GpuMemory &Memory,
           uint64_t MostScratch)
      : Hardware(Hardware), Name(Name), Memory(Memory),
        MostScratch(MostScratch) {}

  void runRegion(const KernelCall &Call);
  /// Runs one of the kernels that serve the runtime, which takes \p Values.
  void runService(const GpuKernel &Kernel, uint64_t Gangs,
                  std::array<uint64_t, 3> Values);

private:
  /// What goes to the device before a launch: the abi::GpuLaunch, then what it
  /// points to.
  struct Packet {
    abi::GpuLaunch Header{};
    std::vector<std::byte> Bytes;
    Address OnDevice = 0;
    std::string Failure;
  };

  const GpuRegionCode &findCode(const RunningRegion &Region);
  std::vector<Address> findGlobals(RunningRegion &Region,
                                   const GpuRegionCode &Code);
  Packet startPacket(uint64_t Size);
  Packet pack(const RunningRegion &Region, const std::vector<Address> &Globals);
  Grid gridFor(const RunningRegion &Region, Grid Asked) const;
  bool run(Packet &Sent, const GpuKernel &Kernel, const Grid &Gangs);
  void finish(const RunningRegion &Region, const abi::GpuLaunch &Result,
              bool Ran);
  void runSteps(const KernelCall &Call, const GpuRegionCode &Code,
                Packet &Sent);

  const Gpu &Hardware;
  const std::string &Name;
  GpuMemory &Memory;
  uint64_t MostScratch;
  std::mutex Mutex;
  std::set<const abi::GpuProgram *> Prepared;
  GpuMemory::Buffer Control, Frame, Scratch, Output, Tree;
  Address Arrivals = 0;
};

} // namespace acctwin::runtime
