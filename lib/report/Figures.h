// Gathers from one comparison what the JSON report needs for its figures.
#pragma once

#include "lib/report/DifferenceMap.h"
#include "lib/types/Variable.h"

#include <map>
#include <optional>

namespace acctwin {

class Figures {
public:
  /// \p What must outlive the object.
  explicit Figures(const Variable &What)
      : What(What), Largest(What.Type->members().size()) {}

  /// Sees the next \p Count elements, before any patch.
  void measure(const void *Expected, const void *Actual, uint64_t Count);
  /// \p Index is as in Sample.
  void addFailure(uint32_t MemberIndex, uint64_t Index);

  double largestDifference(uint32_t MemberIndex) const {
    return Largest[MemberIndex];
  }
  /// Empty for a single element, or a member with no failure.
  std::optional<DifferenceMap> takeMap(uint32_t MemberIndex);

private:
  const Variable &What;
  std::vector<double> Largest;
  std::map<uint32_t, MapMaker> Maps;
};

} // namespace acctwin
