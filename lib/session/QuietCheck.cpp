// A comparison under the options, with no evidence kept.
#include "lib/session/QuietCheck.h"
#include "lib/report/Reporter.h"
#include "lib/session/Session.h"
#include "lib/session/ValueCheck.h"

namespace acctwin {

QuietCheck::QuietCheck(const Variable &What)
    : ElementSize(What.Type->size()),
      Engine(*What.Type, {.Tolerances = tolerancesOf(What, options(), true),
                          .Simd = options().Simd}) {}

bool QuietCheck::passes(const void *Expected, const void *Actual,
                        uint64_t Count) {
  if (Engine.needsScale())
    return false;
  // With no patching, nothing is written.
  Engine.compareWhole(Expected, const_cast<void *>(Actual), Count,
                      EqualPrefixes(Expected, Actual, Count, ElementSize));
  return std::ranges::none_of(Engine.results(), [](const MemberResult &Each) {
    return Each.Failed.Count + Each.NonFinite.Count != 0;
  });
}

uint64_t QuietCheck::tolerated() const {
  uint64_t Sum = 0;
  for (const MemberResult &Each : Engine.results())
    Sum += Each.Tolerated;
  return Sum;
}

bool QuietCheck::sufficesForDifferences() {
  return !options().PatchAll && !sessionReporter().wantsFigures();
}

void QuietCheck::count(const Variable &What, const ValueCounts &Counts) {
  countPassed(What, Counts, sessionReporter());
}

} // namespace acctwin
