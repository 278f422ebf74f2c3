// The totals of a run.
#pragma once

#include "lib/base/Finding.h"

#include <map>

namespace acctwin {

struct ValueCounts {
  uint64_t Compared = 0;
  uint64_t Tolerated = 0;
  uint64_t Failed = 0;
};

/// One finding and all its recurrences.
struct FindingTally {
  std::string File;
  uint32_t Line = 0;
  FindingKind Kind = FindingKind::Mismatch;
  Severity Level = Severity::Error;
  std::string Variable;
  uint64_t Times = 0;
  uint64_t ValuesPrinted = 0;
  bool IsGrouped = false; ///< The text report has it only in the summary.
};

/// One line of the file of suppressions.
struct SuppressionUse {
  std::string Where; ///< "PATH:LINE"
  std::string Text;
  uint64_t Times = 0; ///< Recurrences count.
};

/// Findings against a golden file that are printed in full.
inline constexpr uint64_t MostGoldenFindings = 5;

using CountByReason = std::map<std::string, uint64_t, std::less<>>;

/// The one of Summary::Lines that even a verdict with no totals includes.
inline constexpr char CaveatLabel[] = "causes";

/// The one that says that some variables have no series in the JSON report.
inline constexpr char PlotsLabel[] = "plots";

struct Summary {
  bool AutoCompare = false;
  bool IsForked = false; ///< Whether these are a forked process's totals.
  std::vector<std::string> Devices;
  std::vector<FindingTally> Findings; ///< In order of first sight.
  uint64_t Errors = 0;                ///< Among Findings.
  uint64_t ForkedErrors = 0;          ///< Those that forked processes printed.
  uint64_t Suppressed = 0; ///< Findings, which are not among the others.
  std::vector<SuppressionUse> Suppressions;
  uint64_t RegionsChecked = 0; ///< Launches, as are the skipped.
  CountByReason RegionsSkipped;
  uint64_t ArraysCompared = 0;
  uint64_t ArraysDiffering = 0; ///< With values that were tolerated or failed.
  CountByReason ArraysSkipped;
  ValueCounts Values;
  std::map<std::string, std::string> Lines; ///< More text, by label.
};

} // namespace acctwin
