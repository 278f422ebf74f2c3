// The JSON reports of a job's ranks, read into one.
#pragma once

#include "lib/report/Background.h"
#include "lib/report/DifferenceMap.h"
#include "lib/report/ErrorHistory.h"
#include "lib/report/Summary.h"
#include "tools/acctwin/report/RankSet.h"

#include <optional>

namespace acctwin::tool {

/// One finding, in the words of the lowest rank that had it.
struct MergedFinding {
  struct Remark {
    std::string File;
    uint32_t Line;
    std::string Text;
    std::string Source;
    std::string Path;
  };

  FindingTally Tally; ///< Times counts every rank's recurrences.
  std::string Text;   ///< Names the ranks, if the job has several.
  std::string Source;
  /// Where the compiler read Tally.File; that name itself if it did not say.
  std::string Path;
  std::string Function; ///< Empty if the run did not know it.
  uint64_t Launch = 0;
  bool IsGolden = false;
  std::vector<std::string> Values; ///< A line for each.
  std::vector<std::string> Details;
  std::vector<Remark> Notes;
  /// The variable whose values differ. Tally's may be the cause of that.
  std::string Compared;
  std::optional<DifferenceMap> Map;
  RankSet Ranks;
  std::vector<StackFrame> Stack;
  Fix Cure;
};

struct MergedMessage {
  Severity Level;
  std::string Text; ///< Names the ranks, if the job has several.

  auto operator<=>(const MergedMessage &) const = default;
};

struct MergedReport {
  std::vector<MergedFinding> Findings; ///< In order of first sight.
  std::vector<MergedMessage> Messages;
  /// Each series has the points of all ranks, in no order.
  std::map<SeriesKey, ErrorSeries> Errors;
  Summary Totals;
  /// Whether part of the job is missing, unfinished or failed.
  bool Incomplete = false;
};

/// Reads the JSON Lines files at \p Paths. A rank with no report, reports
/// of different jobs, and a run that did not finish or that failed with no
/// finding to explain it, get a message of Severity::Error. Throws Error for a
/// file that is unreadable or is no report.
MergedReport readReports(const std::vector<std::string> &Paths);

/// Whether \p Path is a regular file that starts as a JSON report does.
bool isJsonReport(const std::string &Path);

} // namespace acctwin::tool
