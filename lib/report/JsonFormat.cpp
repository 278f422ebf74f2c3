// Lays out the JSON Lines report, as docs/reports.md describes it.
#include "lib/report/JsonFormat.h"
#include "lib/report/DifferenceMap.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

namespace acctwin::jsonl {
namespace {

using Json = nlohmann::ordered_json;

constexpr int FormatVersion = 1;

Json record(std::string_view Type, const Rank &Own) {
  return {{"type", Type}, {"rank", Own.Index}};
}

std::string line(const Json &Record) {
  return Record.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

void addEvidence(Json &Record, const Evidence &Values,
                 std::span<const ValueLine> Lines) {
  Record["compared_variable"] =
      std::string(Values.What.Name) + Values.Field.Suffix;
  Record["element_type"] = traitsOf(Values.Field.Kind).Name;
  Record["compared"] = Values.valuesCompared();
  Record["failed"] = Values.Values.Count;
  Record["expected_side"] = Values.ExpectedSide;
  Record["actual_side"] = Values.ActualSide;
  Json &List = Record["values"] = Json::array();
  for (const ValueLine &Value : Lines)
    List.push_back({{"element", Value.Element},
                    {"test", Value.Test},
                    {"expected", Value.Expected},
                    {"actual", Value.Actual},
                    {"difference", Value.Difference}});
}

Json describe(const DifferenceMap &Map) {
  Json Axes = Json::array();
  for (const DifferenceMap::Axis &Each : Map.Axes)
    Axes.push_back({{"dimension", Each.Dimension},
                    {"edges", Each.Edges},
                    {"first_failed", Each.FirstFailed},
                    {"last_failed", Each.LastFailed}});
  return {{"axes", Axes},
          {"depth", Map.Depth},
          {"folded", Map.Folded},
          {"failed", Map.Failed}};
}

Json describe(const Fix &Cure) {
  Json Edits = Json::array();
  for (const Edit &Each : Cure.Edits)
    Edits.push_back({{"path", Each.File.Path},
                     {"digest", fmt::format("{:016x}", Each.File.Digest)},
                     {"offset", Each.Offset},
                     {"length", Each.Length},
                     {"begin", {Each.Begin.Line, Each.Begin.Column}},
                     {"end", {Each.End.Line, Each.End.Column}},
                     {"text", Each.Text}});
  return {
      {"message", Cure.Text}, {"outdated", Cure.IsOutdated}, {"edits", Edits}};
}

Json describe(Json Record, const Finding &Found, const Evidence *Values,
              std::span<const ValueLine> Lines) {
  Record["severity"] = nameOf(Found.Level);
  Record["kind"] = nameOf(Found.Kind);
  Record["file"] = Found.Where.File;
  Record["line"] = Found.Where.Line;
  Record["function"] = Found.Where.Function;
  Record["source"] = Found.Source;
  Record["variable"] = Found.Variable;
  Record["launch"] = Found.Launch;
  Record["message"] = Found.Text;
  if (Values)
    addEvidence(Record, *Values, Lines);
  Record["details"] = Found.Details;
  Json &Notes = Record["notes"] = Json::array();
  for (const Note &Remark : Found.Notes)
    Notes.push_back({{"file", Remark.Where.File},
                     {"line", Remark.Where.Line},
                     {"message", Remark.Text}});
  return Record;
}

} // namespace

std::string run(const Rank &Own) {
  Json Record = record("run", Own);
  Record["format"] = FormatVersion;
  Record["version"] = ACCTWIN_VERSION;
  Record["pid"] = getpid();
  Record["ranks"] = Own.Count;
  Record["job"] = Own.Job;
  Record["started"] = startTime();
  return line(Record);
}

std::string finding(const Finding &Found, const Evidence *Values,
                    std::span<const ValueLine> Lines, const Background &Known,
                    const Rank &Own) {
  Json Record = describe(record("finding", Own), Found, Values, Lines);
  if (!Known.Path.empty())
    Record["path"] = Known.Path;
  for (size_t Index = 0; Index < Known.Notes.size(); ++Index) {
    Record["notes"][Index]["source"] = Known.Notes[Index].Source;
    if (!Known.Notes[Index].Path.empty())
      Record["notes"][Index]["path"] = Known.Notes[Index].Path;
  }
  Json &Stack = Record["stack"] = Json::array();
  for (const StackFrame &Each : Known.Stack)
    Stack.push_back({{"function", Each.Function},
                     {"file", Each.File},
                     {"line", Each.Line}});
  Record["fix"] = describe(Known.Cure);
  if (Found.IsGolden)
    Record["golden"] = true;
  if (Values && Values->Map)
    Record["map"] = describe(*Values->Map);
  return line(Record);
}

std::string recurrence(const Finding &Found, const Evidence &Values,
                       std::span<const ValueLine> Lines, const Rank &Own) {
  return line(describe(record("recurrence", Own), Found, &Values, Lines));
}

std::string errors(const ErrorHistory::Entry &Series, const Rank &Own) {
  const auto &[File, Line, Variable] = Series.first;
  Json Record = record("errors", Own);
  Record["file"] = File;
  Record["line"] = Line;
  Record["variable"] = Variable;
  Record["unit"] = Series.second.OfLaunches ? "launch" : "call";
  Record["comparisons"] = Series.second.Comparisons;
  Record["stride"] = Series.second.Stride;
  Json &Points = Record["points"] = Json::array();
  for (const ErrorPoint &Point : Series.second.Points)
    Points.push_back({Point.Launch, Point.Difference, Point.Failed});
  return line(Record);
}

std::string message(Severity Level, std::string_view Text, const Rank &Own) {
  Json Record = record("message", Own);
  Record["severity"] = nameOf(Level);
  Record["message"] = Text;
  return line(Record);
}

std::string summary(const Summary &Totals, int ExitStatus, const Rank &Own) {
  Json Record = record("summary", Own);
  Record["status"] = ExitStatus;
  if (Totals.IsForked)
    Record["forked"] = true;
  Record["findings"] = Totals.Errors + Totals.ForkedErrors;
  Record["warnings"] = Totals.Findings.size() - Totals.Errors;
  Record["devices"] = Totals.Devices;
  Record["regions_checked"] = Totals.RegionsChecked;
  Record["regions_skipped"] = Totals.RegionsSkipped;
  Record["arrays_compared"] = Totals.ArraysCompared;
  Record["arrays_differing"] = Totals.ArraysDiffering;
  Record["arrays_skipped"] = Totals.ArraysSkipped;
  Record["values_compared"] = Totals.Values.Compared;
  Record["values_tolerated"] = Totals.Values.Tolerated;
  Record["values_failed"] = Totals.Values.Failed;
  Record["details"] = Totals.Lines;
  Record["suppressed"] = Totals.Suppressed;
  Json &Lines = Record["suppressions"] = Json::array();
  for (const SuppressionUse &Use : Totals.Suppressions)
    Lines.push_back(
        {{"place", Use.Where}, {"text", Use.Text}, {"times", Use.Times}});
  Json &Occurrences = Record["occurrences"] = Json::array();
  for (const FindingTally &Tally : Totals.Findings)
    Occurrences.push_back({{"severity", nameOf(Tally.Level)},
                           {"kind", nameOf(Tally.Kind)},
                           {"file", Tally.File},
                           {"line", Tally.Line},
                           {"variable", Tally.Variable},
                           {"times", Tally.Times}});
  return line(Record);
}

std::string validUtf8(std::string_view Text) { return Json::parse(line(Text)); }

} // namespace acctwin::jsonl
