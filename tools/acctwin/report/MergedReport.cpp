// Parses the JSON Lines reports that docs/reports.md describes.
#include "tools/acctwin/report/MergedReport.h"

#include "lib/base/Error.h"
#include "lib/base/Rank.h"
#include "lib/report/TextFormat.h"

#include <cmath>
#include <cstring>
#include <filesystem>
#include <fmt/core.h>
#include <fstream>
#include <nlohmann/json.hpp>

namespace acctwin::tool {
namespace {

using Json = nlohmann::json;
using Text = std::string;

constexpr int KnownFormat = 1;

/// What the first line of a run says of its job.
struct RunStart {
  Text Path;
  Text Job;
  uint64_t Ranks = 0;
  int64_t Started = 0;

  /// Why \p Other is from another job; empty if it may be from this one.
  Text contrast(const RunStart &Other) const;
};

Text RunStart::contrast(const RunStart &Other) const {
  auto Spell = [](const RunStart &Run) {
    return Run.Job.empty() ? "an unnamed job" : "job " + Run.Job;
  };
  if (Job != Other.Job)
    return fmt::format("'{}' is from {}, and '{}' from {}", Path, Spell(*this),
                       Other.Path, Spell(Other));
  if (Ranks != Other.Ranks)
    return fmt::format("'{}' is from one of {}, and '{}' from one of {}", Path,
                       text::counted(Ranks, "rank"), Other.Path, Other.Ranks);
  // A test suite's serial runs may be merged, as none stands in for another.
  if (int64_t Apart = std::abs(Started - Other.Started);
      Ranks != 1 && Apart > LongestLaunchSeconds)
    return fmt::format("'{}' and '{}' began {} minutes apart", Path, Other.Path,
                       Apart / 60);
  return {};
}

class Merger {
public:
  void readFile(const std::string &Path);
  MergedReport finish() &&;

private:
  void add(const Json &Line);
  void addRun(const Json &Line, uint64_t Rank);
  void addFinding(const Json &Line, uint64_t Rank);
  void addSummary(const Json &Line, uint64_t Rank);
  MergedFinding &findingFor(const Json &Line);
  Text withRanks(const Text &Words, const RankSet &Some) const;

  MergedReport Merged;
  std::map<MergedMessage, RankSet> Messages;
  /// By rank. A later line replaces an earlier one.
  std::map<std::pair<SeriesKey, uint64_t>, ErrorSeries> Errors;
  RankSet Ranks;
  uint64_t JobSize = 0; ///< The largest that a report states.
  std::map<std::tuple<Text, uint32_t, FindingKind, Severity, Text>, size_t>
      Seen;
  std::optional<RunStart> FirstRun;
  Text Mixture; ///< The first sign that the reports are not one job's.
  // These are for the file being read.
  Text CurrentPath;
  std::map<uint64_t, int64_t> Unfinished; ///< Runs less summaries, by rank.
  RankSet Explained; ///< The ranks that have reported an error.
};

Severity severityOf(const Json &Line) {
  return Line.at("severity").get<Text>() == "warning" ? Severity::Warning
                                                      : Severity::Error;
}

FindingKind kindOf(const Json &Line) {
  Text Name = Line.at("kind");
  for (int Kind = 0; Kind <= static_cast<int>(FindingKind::GoldenStructure);
       ++Kind)
    if (nameOf(static_cast<FindingKind>(Kind)) == Name)
      return static_cast<FindingKind>(Kind);
  throw Error("unknown kind '" + Name +
              "'; a newer acctwin may have written it");
}

void addCounts(CountByReason &Sum, const Json &Counts) {
  for (const auto &[Reason, Count] : Counts.get<CountByReason>())
    Sum[Reason] += Count;
}

std::vector<Text> valueLinesOf(const Json &Line) {
  std::vector<Text> Lines;
  for (const Json &Value : Line.value("values", Json::array()))
    Lines.push_back(text::valueLine(
        {Value.at("element"), Value.at("test").get_ref<const Text &>(),
         Value.at("expected"), Value.at("actual"), Value.at("difference")},
        Line.at("expected_side").get<Text>(),
        Line.at("actual_side").get<Text>()));
  if (uint64_t Failed = Line.value("failed", uint64_t{0});
      !Lines.empty() && Failed > Lines.size())
    Lines.push_back(fmt::format("and {} more", Failed - Lines.size()));
  return Lines;
}

DifferenceMap mapOf(const Json &Object) {
  DifferenceMap Map{
      {}, Object.at("failed"), Object.at("depth"), Object.at("folded")};
  double Cells = 1;
  for (const Json &Axis : Object.at("axes")) {
    Map.Axes.push_back({Axis.at("dimension"), Axis.at("edges"),
                        Axis.at("first_failed"), Axis.at("last_failed")});
    const std::vector<int64_t> &Edges = Map.Axes.back().Edges;
    if (Edges.size() < 2 ||
        std::ranges::adjacent_find(Edges, std::greater_equal()) != Edges.end())
      throw Error("a map's edges do not ascend");
    Cells *= static_cast<double>(Map.Axes.back().cells());
  }
  if (Map.Axes.empty() || Map.Axes.size() > 3 ||
      Cells != static_cast<double>(Map.Failed.size()))
    throw Error("a map's cells do not fit its axes");
  return Map;
}

ErrorSeries seriesOf(const Json &Line) {
  ErrorSeries Series{Line.at("unit") == "launch", Line.at("comparisons"),
                     Line.at("stride")};
  for (const Json &Point : Line.at("points"))
    Series.Points.push_back(
        {Point.at(0),
         Point.at(1).is_null() ? HUGE_VAL : Point.at(1).get<double>(),
         Point.at(2)});
  return Series;
}

/// A report may be read on another machine than the one that built.
Text pathOf(const Json &Place) {
  std::error_code Ignored;
  Text Path = Place.value("path", "");
  return std::filesystem::exists(Path, Ignored) ? Path
                                                : Place.at("file").get<Text>();
}

Fix fixOf(const Json &Object) {
  auto PositionOf = [](const Json &Pair) {
    return Edit::Position{Pair.at(0), Pair.at(1)};
  };
  Fix Cure{Object.at("message"), {}, Object.at("outdated")};
  for (const Json &Each : Object.at("edits"))
    Cure.Edits.push_back(
        {{Each.at("path"),
          std::stoull(Each.at("digest").get<Text>(), nullptr, 16)},
         Each.at("offset"),
         Each.at("length"),
         PositionOf(Each.at("begin")),
         PositionOf(Each.at("end")),
         Each.at("text")});
  return Cure;
}

MergedFinding &Merger::findingFor(const Json &Line) {
  FindingTally Tally{Line.at("file"), Line.at("line"), kindOf(Line),
                     severityOf(Line), Line.at("variable")};
  auto [Entry, IsNew] = Seen.try_emplace(
      {Tally.File, Tally.Line, Tally.Kind, Tally.Level, Tally.Variable},
      Merged.Findings.size());
  if (IsNew)
    Merged.Findings.push_back({std::move(Tally)});
  return Merged.Findings[Entry->second];
}

void Merger::addFinding(const Json &Line, uint64_t Rank) {
  MergedFinding &Found = findingFor(Line);
  bool IsLowest = Found.Ranks.empty() || Rank < *Found.Ranks.begin();
  Found.Ranks.insert(Rank);
  if (Found.Tally.Level == Severity::Error)
    Explained.insert(Rank);
  if (!IsLowest)
    return;
  Found.Text = Line.at("message");
  Found.Launch = Line.at("launch");
  Found.Function = Line.value("function", "");
  Found.IsGolden = Line.value("golden", false);
  Found.Source = Line.value("source", "");
  Found.Values = valueLinesOf(Line);
  Found.Details = Line.at("details");
  Found.Notes.clear();
  for (const Json &Note : Line.at("notes"))
    Found.Notes.push_back({Note.at("file"), Note.at("line"), Note.at("message"),
                           Note.value("source", ""), pathOf(Note)});
  Found.Path = pathOf(Line);
  Found.Stack.clear();
  for (const Json &Frame : Line.value("stack", Json::array()))
    Found.Stack.push_back(
        {Frame.at("function"), Frame.at("file"), Frame.at("line")});
  Found.Cure = Line.contains("fix")
                   ? fixOf(Line.at("fix"))
                   : Fix{"the report is from an earlier release"};
  Found.Compared = Line.value("compared_variable", "");
  Found.Map = Line.contains("map") ? std::optional(mapOf(Line.at("map")))
                                   : std::nullopt;
}

void Merger::addRun(const Json &Line, uint64_t Rank) {
  if (int Format = Line.at("format"); Format > KnownFormat)
    throw Error(fmt::format("format {} is newer than this release", Format));
  RunStart Run{CurrentPath, Line.value("job", ""),
               Line.value("ranks", uint64_t{0}),
               Line.value("started", int64_t{0})};
  // A program that a rank starts adds its run to the rank's file, at any time.
  if (++Unfinished[Rank] > 1 && FirstRun)
    Run.Started = FirstRun->Started;
  Ranks.insert(Rank);
  JobSize = std::max(JobSize, Run.Ranks);
  if (!FirstRun)
    FirstRun = Run;
  if (Mixture.empty())
    Mixture = FirstRun->contrast(Run);
}

void Merger::addSummary(const Json &Line, uint64_t Rank) {
  if (!Line.value("forked", false))
    --Unfinished[Rank];
  Summary &Sum = Merged.Totals;
  for (Text Device : Line.at("devices"))
    if (!std::ranges::count(Sum.Devices, Device))
      Sum.Devices.push_back(std::move(Device));
  Sum.RegionsChecked += Line.at("regions_checked").get<uint64_t>();
  Sum.ArraysCompared += Line.at("arrays_compared").get<uint64_t>();
  Sum.Values.Compared += Line.at("values_compared").get<uint64_t>();
  Sum.Values.Tolerated += Line.at("values_tolerated").get<uint64_t>();
  Sum.Values.Failed += Line.at("values_failed").get<uint64_t>();
  Sum.Suppressed += Line.value("suppressed", uint64_t{0});
  for (const Json &Use : Line.value("suppressions", Json::array())) {
    auto Known = std::ranges::find(
        Sum.Suppressions, Use.at("place").get<Text>(), &SuppressionUse::Where);
    if (Known == Sum.Suppressions.end())
      Sum.Suppressions.push_back(
          {Use.at("place"), Use.at("text"), Use.at("times")});
    else
      Known->Times += Use.at("times").get<uint64_t>();
  }
  addCounts(Sum.RegionsSkipped, Line.at("regions_skipped"));
  addCounts(Sum.ArraysSkipped, Line.at("arrays_skipped"));
  for (const char *Label : {CaveatLabel, PlotsLabel})
    if (Line.at("details").contains(Label))
      Sum.Lines.emplace(Label, Line.at("details").at(Label));
  for (const Json &Tally : Line.at("occurrences")) {
    MergedFinding &Found = findingFor(Tally);
    if (!Found.Ranks.contains(Rank))
      throw Error("the summary counts a finding that the file lacks");
    Found.Tally.Times += Tally.at("times").get<uint64_t>();
  }
  if (int Status = Line.at("status"); Status && !Explained.contains(Rank))
    Messages[{Severity::Error,
              fmt::format("the program ended with status {}", Status)}]
        .insert(Rank);
}

void Merger::add(const Json &Line) {
  Text Type = Line.at("type");
  uint64_t Rank = Line.at("rank");
  if (Type == "run") {
    addRun(Line, Rank);
  } else if (!Unfinished.contains(Rank)) {
    throw Error("the line that starts this rank's run is missing");
  } else if (Type == "finding") {
    addFinding(Line, Rank);
  } else if (Type == "errors") {
    Errors[{{Line.at("file"), Line.at("line"), Line.at("variable")}, Rank}] =
        seriesOf(Line);
  } else if (Type == "summary") {
    addSummary(Line, Rank);
  } else if (Type == "message") {
    Messages[{severityOf(Line), Line.at("message")}].insert(Rank);
    if (severityOf(Line) == Severity::Error)
      Explained.insert(Rank);
  }
}

void Merger::readFile(const std::string &Path) {
  CurrentPath = Path;
  Unfinished.clear();
  Explained.clear();
  std::ifstream In(Path, std::ios::binary);
  Text Line;
  for (uint64_t Number = 1; std::getline(In, Line); ++Number) {
    if (Line.find_first_not_of(" \t\r") == Text::npos)
      continue;
    Json Parsed = Json::parse(Line, nullptr, /*allow_exceptions=*/false);
    // A crash may leave half a line at the end.
    if (Parsed.is_discarded() && In.eof() && !Unfinished.empty()) {
      Messages[{Severity::Error, "'" + Path + "' ends within a line"}];
      break;
    }
    try {
      if (!Parsed.is_object())
        throw Error("not a JSON object");
      add(Parsed);
    } catch (const std::exception &Failure) {
      throw Error(fmt::format("{}:{}: not a report from json=PATH: {}", Path,
                              Number, Failure.what()));
    }
  }
  if (!In.eof())
    throw Error("cannot read '" + Path + "': " + std::strerror(errno));
  if (Unfinished.empty())
    throw Error("'" + Path + "' is empty");
  for (auto [Rank, Runs] : Unfinished)
    if (Runs > 0)
      Messages[{Severity::Error, "the run did not finish, so it may have "
                                 "had more findings"}]
          .insert(Rank);
}

Text Merger::withRanks(const Text &Words, const RankSet &Some) const {
  bool IsParallel = JobSize > 1 || *Ranks.rbegin() > 0;
  return IsParallel && !Some.empty() ? Words + " (" + spellRanks(Some) + ")"
                                     : Words;
}

MergedReport Merger::finish() && {
  uint64_t GoldenFindings = 0;
  for (MergedFinding &Found : Merged.Findings) {
    Found.Tally.IsGrouped =
        Found.IsGolden && ++GoldenFindings > MostGoldenFindings;
    Found.Text = withRanks(Found.Text, Found.Ranks);
    if (Found.Ranks.size() > 1)
      Found.Details.push_back(
          fmt::format("these figures are from rank {}", *Found.Ranks.begin()));
    Merged.Totals.Findings.push_back(Found.Tally);
    Merged.Totals.Errors += Found.Tally.Level == Severity::Error;
  }
  if (Text Missing = spellMissingRanks(Ranks, JobSize); !Missing.empty())
    Messages[{Severity::Error, "no report of " + Missing}];
  if (!Mixture.empty())
    Messages[{Severity::Error,
              "the reports are from different jobs: " + Mixture}];
  else if (JobSize == 0)
    Messages[{Severity::Warning,
              fmt::format("the launcher did not say how many ranks there were, "
                          "so any after rank {} would not be missed; set "
                          "ACCTWIN_RANKS for the job",
                          *Ranks.rbegin())}];
  for (const auto &[Message, Some] : Messages) {
    Merged.Messages.push_back({Message.Level, withRanks(Message.Text, Some)});
    Merged.Incomplete |= Message.Level == Severity::Error;
  }
  for (const auto &[Key, Series] : Errors) {
    ErrorSeries &All = Merged.Errors[Key.first];
    All.OfLaunches = Series.OfLaunches;
    All.Stride = std::max(All.Stride, Series.Stride);
    All.Points.insert(All.Points.end(), Series.Points.begin(),
                      Series.Points.end());
  }
  Merged.Totals.Lines["reports"] = spellRanks(Ranks);
  return std::move(Merged);
}

} // namespace

MergedReport readReports(const std::vector<std::string> &Paths) {
  Merger Reports;
  std::set<std::string> Done;
  for (const std::string &Path : Paths)
    if (Done.insert(Path).second)
      Reports.readFile(Path);
  return std::move(Reports).finish();
}

bool isJsonReport(const std::string &Path) {
  std::error_code Ignored;
  if (!std::filesystem::is_regular_file(Path, Ignored))
    return false;
  Text Start(4096, ' ');
  std::ifstream(Path).read(Start.data(), std::ssize(Start));
  Json First = Json::parse(Start.substr(0, Start.find('\n', Start.find('{'))),
                           nullptr, /*allow_exceptions=*/false);
  return First.is_object() && First.contains("type") && First.contains("rank");
}

} // namespace acctwin::tool
