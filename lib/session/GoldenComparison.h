// Checks one run against its golden file.
#pragma once

#include "lib/golden/Matcher.h"
#include "lib/golden/Structure.h"
#include "lib/session/GoldenCheck.h"

#include <unordered_set>

namespace acctwin {

/// Reports to the session. Not thread-safe. Every call throws Error if the file
/// is damaged.
class GoldenComparison {
public:
  /// \p ThisRun is shown beside the file's origin at the first finding.
  GoldenComparison(std::string Path, golden::Origin ThisRun);

  const golden::Origin &origin() const { return Source.origin(); }

  /// Checks the elements at \p Data, which \p Actual and \p What both describe.
  /// \p Made is as for checkGolden(), and may be null.
  CheckOutcome check(const golden::Record &Actual, const Variable &What,
                     void *Data, const Changes *Made);

  /// Reports the records that the run never reached.
  void finish();

private:
  CheckOutcome compareValues(const golden::Record &Expected,
                             const golden::Record &Actual,
                             const ElementType &Type, void *Data);
  CheckOutcome requireUnchanged(const Variable &What, const void *Before,
                                void *Data);
  bool isWanted(const golden::Record &Expected) const;
  void explain(Finding &Found, golden::RecordKind Kind);
  void reportStructure(Finding Found, golden::RecordKind Kind);

  golden::Reader Source;
  golden::Matcher Records;
  golden::Origin ThisRun;
  golden::SideNames Names{"the golden file", "this run"};
  std::unordered_set<std::string> RegionSeries; ///< That this run checked.
  bool CheckedAny = false;
  bool ShowedOrigin = false;
  bool RegionDiffered = false;
};

} // namespace acctwin
