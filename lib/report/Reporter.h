// Counts what was checked, and decides what is printed and how the run ends.
#pragma once

#include "lib/base/Rank.h"
#include "lib/options/Options.h"
#include "lib/report/Background.h"
#include "lib/report/ErrorHistory.h"
#include "lib/report/Output.h"
#include "lib/report/Summary.h"
#include "lib/report/Suppressions.h"
#include "lib/types/Variable.h"

#include <atomic>
#include <functional>
#include <mutex>
#include <set>
#include <tuple>

namespace acctwin {

struct Evidence;
struct ValueLine;

inline constexpr int ToolFailureStatus = 2;

/// Thread-safe. lib/session/Session.h documents the calls that it forwards.
class Reporter {
public:
  /// \p Stop is called with no lock held when a finding must end the run: under
  /// `stop`, or because it came too late for finish() to count it. Throws Error
  /// if the suppressions cannot be read.
  Reporter(Options Chosen, Output Text, Output Json, Rank Own = {},
           std::function<void()> Stop = {});

  const Options &options() const { return Chosen; }

  void announceAutoCompare();
  void addDevice(std::string_view Name);
  std::vector<std::string> devices();
  void setSummaryLine(std::string_view Label, std::string_view Line);
  void rememberSource(const Place &Where, std::string_view Line);
  void rememberFile(std::string_view Name, BuiltFile File);

  // These two take no lock and allocate nothing unless they print.
  void countRegionChecked(const Place &Where, uint64_t Launch);
  void countVariable(const Variable &What, const ValueCounts &Counts);

  void countRegionSkipped(const Place &Where, uint64_t Launch,
                          std::string_view Reason);
  void countVariableSkipped(const Place &Where, std::string_view Name,
                            std::string_view Reason);

  /// Whether there is a JSON report, which wants maps and noteError().
  bool wantsFigures() const { return Json.isOpen(); }
  /// Adds a comparison to the series of the member \p Suffix of \p What.
  void noteError(const Variable &What, std::string_view Suffix,
                 double Difference, uint64_t Failed);

  /// Whether `skip=n` hides one more differing value. Takes no lock.
  bool skipsValue();

  /// Prints or counts \p Found, then applies `break` and `stop`.
  void report(const Finding &Found, const Evidence *Values = nullptr);
  /// Likewise, but leaves it to the caller to end the run. No suppression
  /// applies.
  void reportLast(const Finding &Found);
  bool isSuppressed(const Finding &Found);
  void printNote(const Place &Where, std::string_view Line, uint64_t Launch);
  void warn(std::string_view Message);
  /// A warning that goes to stderr too, and despite `silent`.
  void warnAloud(std::string_view Message);
  /// Says that the tool could not do its job, on stderr too and despite
  /// `silent`.
  void fail(std::string_view Message);
  /// The same, but findings still decide the status.
  void leaveUndone(std::string_view Message);

  /// Whether the run has a finding so far, or the tool has failed in it.
  bool hasFailed();

  /// Prints the summary and returns the exit status, which is \p OwnStatus
  /// unless that is 0.
  int finish(int OwnStatus);

  // The handlers for pthread_atfork(). A child answers for its own findings
  // only, and prints no summary if it has none. The first process answers for
  // those of all.
  void prepareFork() { Lock.lock(); }
  void resumeParent() { Lock.unlock(); }
  void resumeChild();

private:
  using Identity =
      std::tuple<std::string, uint32_t, FindingKind, Severity, std::string>;

  /// Counts \p Found if it is suppressed, and says whether it is.
  bool suppress(const Finding &Found);
  /// Returns whether the run must stop.
  bool record(const Finding &Found, const Evidence *Values);

  // These need Lock.
  void printFirst(const Finding &Found, const Evidence *Values,
                  std::span<const ValueLine> Lines, FindingTally &Tally);
  Background backgroundOf(const Finding &Found);
  FindingTally &tallyOf(const Finding &Found);
  const std::string &sourceAt(const Place &Where);
  uint64_t valuesToPrint(const FindingTally &Tally,
                         const Evidence &Values) const;
  void print(std::string_view Lines);
  void printAloud(Severity Level, std::string_view Message);
  void printFailure(std::string_view Message);
  void printSummary();

  const Options Chosen;
  const Rank Own;
  const std::function<void()> Stop;

  std::atomic<uint64_t> ValuesToSkip;
  std::atomic<uint64_t> RegionsChecked = 0;
  std::atomic<uint64_t> ArraysCompared = 0;
  std::atomic<uint64_t> ArraysDiffering = 0;
  std::atomic<uint64_t> ValuesCompared = 0;
  std::atomic<uint64_t> ValuesTolerated = 0;
  std::atomic<uint64_t> ValuesFailed = 0;

  /// Guards all that follows. Recursive, as a signal's handler may call exit()
  /// while a line is being written.
  std::recursive_mutex Lock;
  Output Text;
  Output Json;
  Summary Totals; ///< finish() copies the counters above into it.
  std::map<Identity, size_t> Seen; ///< Indices into Totals.Findings.
  std::map<std::pair<std::string, uint32_t>, std::string> Sources;
  BuiltFiles Files;
  Suppressions Accepted;
  std::set<Identity> Suppressed;
  uint64_t GoldenFindings = 0;
  ErrorHistory History;
  std::set<std::string, std::less<>> Warned;
  uint64_t PrintedInRun = 0;
  bool ToolFailed = false;
  bool Finished = false;
};

} // namespace acctwin
