// Reads a GPU's memory for a comparison, moving as little of it as it can.
#pragma once

#include "runtime/gpu/Launcher.h"

namespace acctwin::runtime {

/// Thread-safe. Its kernels answer in pinned memory, so each is one launch and
/// no copy.
class Inspector {
public:
  Inspector(const Gpu &Hardware, GpuMemory &Memory, Launcher &Kernels)
      : Hardware(Hardware), Memory(Memory), Kernels(Kernels) {}

  /// Says that the red zones of \p Allocation hold UnwrittenPattern.
  void guard(Range Allocation);
  void forget(Range Allocation);
  /// One kernel reads the red zones of all allocations, and its answers hold
  /// until a region's kernel or a library has run.
  bool isOverrun(Range Allocation);

  /// As Device::copyChangesToHost().
  void fetchChanges(Address To, Address From, uint64_t Size, Address Likely);

private:
  struct Verdict {
    Address End;
    uint64_t AsOf; ///< Launcher::regionCount().
    bool IsOverrun = false;
  };

  void readRedzones(std::map<Address, Verdict>::iterator Wanted);
  /// Each of \p Parts is offsets from \p To and \p From.
  void fetch(Address To, Address From, std::span<const Range> Parts);

  const Gpu &Hardware;
  GpuMemory &Memory;
  Launcher &Kernels;
  std::mutex Mutex;
  std::map<Address, Verdict> Verdicts;
  GpuMemory::PinnedBuffer Answers, Staging;
  uint64_t BytesChecksummed = 0;
  uint64_t BytesSpared = 0;
};

} // namespace acctwin::runtime
