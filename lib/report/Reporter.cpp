// Applies the options that shape the report.
#include "lib/report/Reporter.h"
#include "lib/report/ForkedFaults.h"
#include "lib/report/JsonFormat.h"
#include "lib/report/TextFormat.h"

#include <algorithm>
#include <csignal>
#include <fmt/core.h>
#include <unistd.h>

namespace acctwin {

static void countReason(CountByReason &Counts, std::string_view Reason) {
  auto Known = Counts.find(Reason);
  if (Known == Counts.end())
    Counts.emplace(Reason, 1);
  else
    ++Known->second;
}

/// How many values `stop` lets the run print; 0 ends it at the first finding.
static uint64_t stopsAfter(const Options &Chosen) {
  uint64_t Limit = Chosen.ReportLimit.value_or(0);
  return Chosen.Stop && Limit != Options::Unlimited ? Limit : 0;
}

Reporter::Reporter(Options Given, Output TextOutput, Output JsonOutput,
                   Rank OwnRank, std::function<void()> Stop)
    : Chosen(std::move(Given)), Own(std::move(OwnRank)), Stop(std::move(Stop)),
      ValuesToSkip(Chosen.Skip), Text(std::move(TextOutput)),
      Json(std::move(JsonOutput)), Accepted(Chosen.SuppressionsPath) {
  if (Json.isOpen())
    Json.write(jsonl::run(Own));
}

void Reporter::announceAutoCompare() {
  std::lock_guard Guard(Lock);
  Totals.AutoCompare = true;
}

void Reporter::addDevice(std::string_view Name) {
  std::lock_guard Guard(Lock);
  if (std::ranges::find(Totals.Devices, Name) == Totals.Devices.end())
    Totals.Devices.emplace_back(Name);
}

std::vector<std::string> Reporter::devices() {
  std::lock_guard Guard(Lock);
  return Totals.Devices;
}

void Reporter::setSummaryLine(std::string_view Label, std::string_view Line) {
  std::lock_guard Guard(Lock);
  Totals.Lines[std::string(Label)] = Line;
}

void Reporter::rememberSource(const Place &Where, std::string_view Line) {
  std::lock_guard Guard(Lock);
  Sources[{std::string(Where.File), Where.Line}] = Line;
}

void Reporter::rememberFile(std::string_view Name, BuiltFile File) {
  std::lock_guard Guard(Lock);
  Files.add(Name, std::move(File));
}

void Reporter::countRegionChecked(const Place &Where, uint64_t Launch) {
  ++RegionsChecked;
  if (Chosen.VerboseRegions)
    printNote(Where, fmt::format("checked the region in {}", Where.Function),
              Launch);
}

void Reporter::countVariable(const Variable &What, const ValueCounts &Counts) {
  ++ArraysCompared;
  ValuesCompared += Counts.Compared;
  if (Counts.Tolerated || Counts.Failed) {
    ++ArraysDiffering;
    ValuesTolerated += Counts.Tolerated;
    ValuesFailed += Counts.Failed;
  }
  if (Chosen.Verbose)
    printNote(What.Where,
              fmt::format("compared '{}': {} of {}, {} tolerated, {} failed",
                          What.Name, text::counted(Counts.Compared, "value"),
                          What.Type->name(), Counts.Tolerated, Counts.Failed),
              What.Launch);
}

void Reporter::countRegionSkipped(const Place &Where, uint64_t Launch,
                                  std::string_view Reason) {
  if (Chosen.VerboseRegions)
    printNote(
        Where,
        fmt::format("skipped the region in {}: {}", Where.Function, Reason),
        Launch);
  std::lock_guard Guard(Lock);
  countReason(Totals.RegionsSkipped, Reason);
}

void Reporter::countVariableSkipped(const Place &Where, std::string_view Name,
                                    std::string_view Reason) {
  if (Chosen.Verbose)
    printNote(Where, fmt::format("skipped '{}': {}", Name, Reason), 0);
  std::lock_guard Guard(Lock);
  countReason(Totals.ArraysSkipped, Reason);
}

void Reporter::noteError(const Variable &What, std::string_view Suffix,
                         double Difference, uint64_t Failed) {
  std::lock_guard Guard(Lock);
  if (const auto *Due = History.add(What, Suffix, Difference, Failed))
    Json.write(jsonl::errors(*Due, Own));
}

bool Reporter::skipsValue() {
  uint64_t Left = ValuesToSkip;
  while (Left && !ValuesToSkip.compare_exchange_weak(Left, Left - 1)) {
  }
  return Left != 0;
}

void Reporter::report(const Finding &Found, const Evidence *Values) {
  if (!suppress(Found) && record(Found, Values) && Stop)
    Stop();
}

void Reporter::reportLast(const Finding &Found) {
  Finding Last = Found;
  if (isSuppressed(Found))
    Last.Notes.push_back({Found.Where, "a suppression matches, but the run "
                                       "cannot go on after this finding"});
  record(Last, nullptr);
}

bool Reporter::isSuppressed(const Finding &Found) {
  if (Chosen.SuppressionsPath.empty())
    return false;
  std::lock_guard Guard(Lock);
  return Accepted.match(Found);
}

bool Reporter::suppress(const Finding &Found) {
  if (Chosen.SuppressionsPath.empty())
    return false;
  std::lock_guard Guard(Lock);
  bool IsMatched = Accepted.suppress(Found);
  if (const std::string &Problem = Accepted.callers().problem();
      !Problem.empty())
    warn("suppressions cannot match callers: " + Problem);
  if (IsMatched)
    Suppressed.emplace(Found.Where.File, Found.Where.Line, Found.Kind,
                       Found.Level, Found.Variable);
  return IsMatched;
}

Background Reporter::backgroundOf(const Finding &Found) {
  Background Known;
  // Hundreds of golden findings would each start the symbolizer.
  if (!Found.IsGolden && CallStack::leavesOutOurs())
    Known.Stack = Accepted.callers().frames();
  if (!Json.isOpen())
    return Known;
  auto Finder = [&](const Place &Where) {
    return Files.find(Where, sourceAt(Where));
  };
  auto PathOf = [&](const Place &Where) {
    const BuiltFile *File = Finder(Where);
    return File ? File->Path : "";
  };
  Known.Path = PathOf(Found.Where);
  for (const Note &Remark : Found.Notes)
    Known.Notes.push_back({sourceAt(Remark.Where), PathOf(Remark.Where)});
  Known.Cure = planFix(Found, Finder);
  return Known;
}

void Reporter::printFirst(const Finding &Found, const Evidence *Values,
                          std::span<const ValueLine> Lines,
                          FindingTally &Tally) {
  Background Known = backgroundOf(Found);
  Finding Quoted = Found;
  Quoted.Source = sourceAt(Found.Where);
  // Only the stack names the function of a host statement.
  if (Quoted.Where.Function.empty() && !Known.Stack.empty())
    Quoted.Where.Function = Known.Stack[0].Function;
  // `stop` and `report=n` together ask for a number of values.
  Tally.IsGrouped = Found.IsGolden && ++GoldenFindings > MostGoldenFindings &&
                    Chosen.ReportLimit != Options::Unlimited && !Chosen.Stop;
  if (!Tally.IsGrouped)
    print(text::finding(Quoted, Values, Lines, Own) + text::stack(Known.Stack));
  if (Json.isOpen())
    Json.write(jsonl::finding(Quoted, Values, Lines, Known, Own));
}

bool Reporter::record(const Finding &Found, const Evidence *Values) {
  std::unique_lock Guard(Lock);
  FindingTally &Tally = tallyOf(Found);
  bool First = ++Tally.Times == 1;

  std::vector<ValueLine> Lines;
  if (Values)
    for (const Sample &Offender :
         std::span(Values->Values.Samples).first(valuesToPrint(Tally, *Values)))
      Lines.push_back(Values->describe(Offender));
  Tally.ValuesPrinted += Lines.size();

  if (First) {
    printFirst(Found, Values, Lines, Tally);
  } else if (!Lines.empty()) {
    if (!Tally.IsGrouped)
      print(text::recurrence(Found, *Values, Lines, Own));
    if (Json.isOpen())
      Json.write(jsonl::recurrence(Found, *Values, Lines, Own));
  }
  if (Found.Level != Severity::Error)
    return false;

  if (First && isForked())
    ++forkedFaults().Findings;

  // A finding without values brings `stop` as near as one value does.
  PrintedInRun += Values ? Lines.size() : 1;
  bool Breaks = First && (++Totals.Errors == Chosen.BreakAt ||
                          Chosen.BreakAt == Options::Unlimited);
  bool Stops = Finished || (Chosen.Stop && PrintedInRun >= stopsAfter(Chosen));
  Guard.unlock();
  if (Breaks)
    std::raise(SIGTRAP);
  return Stops;
}

const std::string &Reporter::sourceAt(const Place &Where) {
  return Sources[{std::string(Where.File), Where.Line}];
}

FindingTally &Reporter::tallyOf(const Finding &Found) {
  std::string File(Found.Where.File);
  auto [Entry, IsNew] = Seen.try_emplace(
      Identity(File, Found.Where.Line, Found.Kind, Found.Level, Found.Variable),
      Totals.Findings.size());
  if (IsNew)
    Totals.Findings.push_back(
        {File, Found.Where.Line, Found.Kind, Found.Level, Found.Variable});
  return Totals.Findings[Entry->second];
}

uint64_t Reporter::valuesToPrint(const FindingTally &Tally,
                                 const Evidence &Values) const {
  // Only a user who asks for particular values sees those of a recurrence.
  if (Tally.Times > 1 && !Chosen.ReportLimit && !Chosen.Skip)
    return 0;
  uint64_t Room = Chosen.valuesPerFinding() - Tally.ValuesPrinted;
  if (uint64_t Limit = stopsAfter(Chosen))
    Room = std::min(Room, Limit - std::min(Limit, PrintedInRun));
  return std::min<uint64_t>(Room, Values.Values.Samples.size());
}

void Reporter::warn(std::string_view Message) {
  std::lock_guard Guard(Lock);
  if (!Warned.emplace(Message).second)
    return;
  print(text::message(Severity::Warning, Message, Own));
  Json.write(jsonl::message(Severity::Warning, Message, Own));
}

void Reporter::warnAloud(std::string_view Message) {
  std::lock_guard Guard(Lock);
  printAloud(Severity::Warning, Message);
}

void Reporter::fail(std::string_view Message) {
  std::lock_guard Guard(Lock);
  printFailure(Message);
}

bool Reporter::hasFailed() {
  std::lock_guard Guard(Lock);
  return ToolFailed || Totals.Errors || hasForkedFaults();
}

void Reporter::printAloud(Severity Level, std::string_view Message) {
  std::string Line = text::message(Level, Message, Own);
  Output(STDERR_FILENO).writeLines(Line);
  if (!Chosen.TextPath.empty() && !Text.isStandardError())
    print(Line);
  Json.write(jsonl::message(Level, Message, Own));
}

void Reporter::printFailure(std::string_view Message) {
  ToolFailed = true;
  if (isForked())
    ++forkedFaults().Failures;
  printAloud(Severity::Error, Message);
}

void Reporter::leaveUndone(std::string_view Message) {
  std::lock_guard Guard(Lock);
  bool Decides = ToolFailed || !Totals.Errors;
  printFailure(Message);
  ToolFailed = Decides;
}

void Reporter::print(std::string_view Lines) {
  if (!Chosen.Silent)
    Text.writeLines(Lines);
}

void Reporter::printNote(const Place &Where, std::string_view Line,
                         uint64_t Launch) {
  std::lock_guard Guard(Lock);
  print(text::note(Where, Line, Launch, Own));
}

void Reporter::printSummary() {
  // "No findings" would mislead when the checking itself broke down.
  bool HasErrors = Totals.Errors || Totals.ForkedErrors;
  if (ToolFailed && !HasErrors)
    return;
  print(text::groups(Totals));
  if (!Totals.IsForked)
    print(text::unusedSuppressions(Totals, Own));
  if (HasErrors || Chosen.Summary || Chosen.Timing)
    print(text::verdict(Totals, Own) + text::totals(Totals));
  else if (Totals.AutoCompare || Totals.Suppressed)
    print(text::verdict(Totals, Own));
}

int Reporter::finish(int OwnStatus) {
  std::lock_guard Guard(Lock);
  Finished = true;
  auto Status = [&] {
    if (OwnStatus)
      return OwnStatus;
    if (ToolFailed)
      return ToolFailureStatus;
    return Totals.Errors || Totals.ForkedErrors ? Chosen.ExitCode : 0;
  };
  if (Totals.IsForked && !Totals.Errors)
    return Status();
  if (hasForkedFaults()) {
    Totals.ForkedErrors = forkedFaults().Findings;
    if (forkedFaults().Failures)
      printFailure("the check could not be done in a forked process");
  }

  Totals.Suppressed = Suppressed.size();
  Totals.Suppressions = Accepted.uses();
  Totals.RegionsChecked = RegionsChecked;
  Totals.ArraysCompared = ArraysCompared;
  Totals.ArraysDiffering = ArraysDiffering;
  Totals.Values = {ValuesCompared, ValuesTolerated, ValuesFailed};
  for (const auto *Series : History.differing())
    Json.write(jsonl::errors(*Series, Own));
  if (History.isIncomplete())
    Totals.Lines[PlotsLabel] =
        "some are left out, as too many variables were compared";
  printSummary();
  if (!Text.problem().empty())
    printFailure(std::string(Text.problem()));
  if (Json.isOpen())
    Json.write(jsonl::summary(Totals, Status(), Own));
  if (!Json.problem().empty())
    printFailure(std::string(Json.problem()));
  return Status();
}

void Reporter::resumeChild() {
  Totals = {.AutoCompare = Totals.AutoCompare,
            .IsForked = true,
            .Devices = Totals.Devices};
  Seen.clear();
  Suppressed.clear();
  History = {};
  PrintedInRun = 0;
  for (auto *Counter : {&RegionsChecked, &ArraysCompared, &ArraysDiffering,
                        &ValuesCompared, &ValuesTolerated, &ValuesFailed})
    *Counter = 0;
  // The child's thread has a new id, so it cannot unlock a recursive mutex.
  std::construct_at(&Lock);
}

} // namespace acctwin
