// Finds the causes of one launch's faults, tracing it if need be.
#pragma once

#include "runtime/trace/Sampling.h"
#include "runtime/trace/Tracer.h"
#include "runtime/twin/Outputs.h"

#include <mutex>

namespace acctwin::runtime {

/// Lives for one launch, under the device's lock. Does nothing for a region
/// that was not built to find causes.
class Diagnosis {
public:
  Diagnosis(Launch &Region, Twin &Run);
  ~Diagnosis();

  /// Comes before the twin. Traces the launch, if it is among those sampled.
  void traceFirst();
  /// Turns a mismatch in \p Written into its cause, or says that there is none.
  /// \p IsMeasured says that reruns have ruled rounding out.
  void explain(Finding &Found, const Output *Written, bool IsMeasured = false);
  /// Traces the launch if it did anything new, reports the causes that changed
  /// no value, and notes what the launch wrote. Returns whether it found any
  /// cause.
  bool finish(const Invocation &Call, std::span<const Output> Outputs);
  bool hasTraced() const { return IsOn && Sampled->hasTraced(); }

private:
  void arrive(const BlockRef &Storage, const Loan &Lent);
  void trace(uint64_t Budget, bool IsRerun);
  void traceAgain(uint64_t Budget);
  void avoidKnownRace();
  void sampleNewCode();
  void checkChanges();
  bool hasErrors() const;
  void checkQueues(std::vector<Footprint> Uses) const;
  void reportCauses();
  void noteResults(const Output &Written) const;
  void noteLostWrites(const Invocation &Call) const;
  void notePrivateOutputs(const Invocation &Call);

  Launch &Region;
  Twin &Run;
  const bool IsOn;
  Inputs Blocks;
  std::vector<Finding> Causes;
  std::vector<bool> Reported;
  std::mutex Reporting;
  std::optional<Sampler> Sampled; ///< Set if IsOn.
  std::vector<PrivateOutput> PrivateOutputs;
  /// Queues are in use, and no earlier launch tells what this one touches.
  bool NeedsFootprint = false;
  /// What a whole trace saw written, if any block came with stale values.
  std::vector<std::pair<const Block *, Runs>> Rewritten;
};

} // namespace acctwin::runtime
