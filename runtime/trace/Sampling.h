// Chooses the launches to trace. The choice depends on counts and never on
// time, so it is the same on every run. Budgets are in accesses and iterations.
#pragma once

#include "runtime/trace/Input.h"
#include "runtime/twin/Twin.h"

namespace acctwin::runtime {

class Tracer;

/// Lives for one launch, under the device's lock. A budget of 0 is no trace.
class Sampler {
public:
  explicit Sampler(const Launch &Region);
  /// Counts the launch for the summary.
  ~Sampler();

  /// Before the twin runs. \p NeedsFootprint says that queues are in use, and
  /// that nothing tells what this launch touches.
  uint64_t firstBudget(bool NeedsFootprint);
  /// Once the twin has run new code, for a sample that may come to it.
  uint64_t budgetForEarlyCode() const;
  /// Once the twin has run on \p Blocks, for what was new in it.
  uint64_t budgetForNews(Twin &Run, const Inputs &Blocks);
  /// After that, for a fault that the traces so far could only suspect.
  uint64_t budgetForDoubts();
  /// Once a value has differed.
  uint64_t budgetForMismatch();

  void count(const Tracer &Done, uint64_t Budget);
  bool isWhole() const { return IsWhole; }
  bool hasTraced() const { return HasTraced; }

  struct Record;

private:
  bool hasNewArguments();
  uint64_t budgetForGaps(Twin &Run, const Inputs &Blocks, const Input &Block);
  uint64_t deepBudget() const;

  const Launch &Region;
  Record &Past;
  uint64_t LargestBudget = 0;
  bool HasTraced = false;
  bool IsWhole = false;
  bool HasDoubts = false;
};

} // namespace acctwin::runtime
