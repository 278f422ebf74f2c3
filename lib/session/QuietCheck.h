// Holds pieces of a variable to the tolerances for a device, and reports
// nothing.
#pragma once

#include "lib/compare/Comparison.h"
#include "lib/report/Summary.h"
#include "lib/types/Variable.h"

namespace acctwin {

class QuietCheck {
public:
  explicit QuietCheck(const Variable &What);

  /// False too if that depends on more than these \p Count elements.
  bool passes(const void *Expected, const void *Actual, uint64_t Count);
  /// Among the values that have passed.
  uint64_t tolerated() const;

  /// False if the options want more done with tolerated values than to count
  /// them.
  static bool sufficesForDifferences();
  /// Takes the place of checkDevice(), for a variable that has passed.
  static void count(const Variable &What, const ValueCounts &Counts);

private:
  uint64_t ElementSize;
  Comparison Engine;
};

} // namespace acctwin
