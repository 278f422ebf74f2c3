// The words for kinds of finding.
#include "lib/base/Finding.h"

#include <iterator>

namespace acctwin {

std::string_view nameOf(FindingKind Kind) {
  static constexpr std::string_view Names[] = {
      "mismatch", "stale-on-device", "stale-on-host",   "uninitialized",
      "race",     "lost-write",      "not-present",     "missing-wait",
      "not-run",  "non-finite",      "golden-structure"};
  static_assert(std::size(Names) ==
                static_cast<size_t>(FindingKind::GoldenStructure) + 1);
  return Names[static_cast<size_t>(Kind)];
}

std::string_view nameOf(Severity Level) {
  return Level == Severity::Error ? "error" : "warning";
}

} // namespace acctwin
