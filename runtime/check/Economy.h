// Chooses, from a region's earlier launches, the cheapest way to run its twin
// and its kernel. docs/runtime.md gives the rules.
#pragma once

#include "runtime/twin/Twin.h"

#include <chrono>

namespace acctwin::runtime {

/// Lives for one launch, under the device's lock.
class Economy {
public:
  /// Comes before any twin. \p KeepsApart says that the reference will not take
  /// the device's values.
  Economy(Launch &Region, Twin &Run, bool KeepsApart);

  /// Runs the plain twin. Where the order of the two cannot matter and it pays,
  /// runs the kernel at the same time and returns true.
  bool runTwinAndPerhapsKernel(bool WasTraced);

  /// Whether the run is long enough that work on whole arrays is to be spared.
  bool isSparing() const { return IsSparing; }
  /// Whether the launch is one of those that are compared in full even so.
  bool isThorough() const;
  /// Says that some value was outside its tolerance, or that a trace found a
  /// fault.
  void noteFailure() { Past.HasFailed = true; }

private:
  struct Record {
    uint64_t Launches = 0;

    bool HasFailed = false;
    /// In the last launch: what it might have written, and what it did.
    uint64_t WritableBytes = UINT64_MAX, WrittenBytes = 0;
    /// The same, summed over launches that listened, and what that cost.
    uint64_t AllWritable = 0, AllWritten = 0, CostOfListening = 0;
    /// To keep inputs for a twin that writes little, in a recent launch.
    uint64_t CopiedLately = 0;
    std::chrono::nanoseconds SerialTime{};
  };

  bool mayKeepEarlierCopies() const;
  bool isCheapToKeep() const;
  bool mayOverlap() const;
  uint64_t chooseThreads(bool MayOverlap) const;
  void runTwin(Twin::Manner How);
  void runBesideKernel(Twin::Manner How);

  Launch &Region;
  Twin &Run;
  Record &Past;
  bool MaySpare;
  bool IsSparing;
};

} // namespace acctwin::runtime
