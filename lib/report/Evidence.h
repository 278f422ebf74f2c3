// Puts the values behind a finding into words.
#pragma once

#include "lib/compare/Comparison.h"
#include "lib/types/Variable.h"

namespace acctwin {

struct DifferenceMap;

/// One offending value, as text.
struct ValueLine {
  std::string Element;   ///< "next[3][17]"
  std::string_view Test; ///< The word after FAIL: "REL".
  std::string Expected;
  std::string Actual;
  std::string Difference; ///< In the unit of Test; empty if there is none.
};

/// The offending values of one member of a variable. A view. Its methods need
/// the default floating-point environment.
struct Evidence {
  const Variable &What;
  const Member &Field;
  const MemberResult &Result;
  const Offenders &Values; ///< One of Result's.
  std::string_view ExpectedSide;
  std::string_view ActualSide;
  const DifferenceMap *Map = nullptr; ///< Only for the JSON report.

  uint64_t valuesCompared() const { return What.Count * Field.Count; }
  /// A `mismatch` or `non-finite` finding.
  Finding finding() const;
  ValueLine describe(const Sample &Offender) const;
};

} // namespace acctwin
