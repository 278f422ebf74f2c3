// Spreads a trace over a parallel loop that is too long to trace whole.
#pragma once

#include "runtime/base/Address.h"

#include <algorithm>

namespace acctwin::runtime {

/// Chooses windows of one execution's iterations: its head, some of its middle,
/// and its tail. They follow each other with no gap if the budget allows. Costs
/// are in the tracer's units.
class Spread {
public:
  /// \p Spent is the trace's cost so far. \p Seed moves the middle windows.
  Spread(uint64_t Trips, uint64_t Budget, uint64_t Spent, uint64_t Seed)
      : Trips(Trips), Budget(Budget), SpentBefore(Spent), Seed(Seed) {}

  /// The numbers of the iterations to run next; empty once there are no more.
  Range next(uint64_t Spent);

  /// What each loop inside one iteration may spend.
  uint64_t innerBudget() const {
    return Budget / std::clamp<uint64_t>(Trips, 1, FewestIterations);
  }
  bool hasSkipped() const { return Done != Next; }

private:
  static constexpr uint64_t Windows = 8;
  /// A race takes two iterations.
  static constexpr uint64_t FewestIterations = 2 * Windows;

  uint64_t Trips;
  uint64_t Budget;
  uint64_t SpentBefore;
  uint64_t Seed;
  uint64_t Next = 0; ///< The first iteration that has not been passed.
  uint64_t Done = 0;
  uint64_t WindowsLeft = Windows - 1;
};

} // namespace acctwin::runtime
