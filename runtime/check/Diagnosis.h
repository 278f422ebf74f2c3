// Finds the causes of one launch's faults, tracing it if need be.
#pragma once

#include "runtime/trace/Input.h"
#include "runtime/twin/Outputs.h"

#include <mutex>

namespace acctwin::runtime {

class Loan;
class Twin;
struct Footprint;

/// Lives for one launch, under the device's lock. Does nothing for a region
/// that was not built to find causes.
class Diagnosis {
public:
  Diagnosis(Launch &Region, Twin &Run);
  ~Diagnosis();

  /// Comes before the twin. Traces the launch, if it is among those sampled.
  void traceFirst();
  /// Turns a mismatch in \p Written into its cause, or says that there is none.
  void explain(Finding &Found, const Output *Written);
  /// Reports the causes that changed no value, and notes what the launch wrote.
  void finish(const Invocation &Call, std::span<const Output> Outputs);

private:
  struct Saved {
    Address Reference;
    uint64_t Offset;
    uint64_t Size;
  };

  void arrive(const BlockRef &Storage, const Loan &Lent);
  void save(const Input &Block);
  void swapSaved();
  /// Returns whether the trace reached the region's end.
  bool trace(uint64_t Budget);
  void traceAgain();
  void checkQueues(std::vector<Footprint> Uses) const;
  void reportCauses();
  void noteResults(const Output &Written) const;
  void noteLostWrites(const Invocation &Call) const;

  Launch &Region;
  Twin &Run;
  const bool IsOn;
  Inputs Blocks;
  std::vector<Finding> Causes;
  std::vector<bool> Reported;
  std::mutex Reporting;
  bool IsTraced = false; ///< To its end.
  bool MayRetrace = false;
  std::vector<Saved> Earlier;
  uint64_t SavedBytes = 0;
  /// What a whole trace saw written, if any block came with stale values.
  std::vector<std::pair<const Block *, Runs>> Rewritten;
};

} // namespace acctwin::runtime
