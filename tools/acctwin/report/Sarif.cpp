// The merged report as SARIF 2.1.0.
#include "tools/acctwin/OutputFile.h"
#include "tools/acctwin/report/Forms.h"

#include <filesystem>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace acctwin::tool {
namespace {

using Json = nlohmann::ordered_json;

/// Relative for a file under the working directory, since CI systems match
/// results to a checkout by relative paths.
std::string uriOf(const std::string &File) {
  std::filesystem::path Path = pathFromHere(File);
  std::string Uri = Path.is_absolute() ? "file://" : "";
  for (unsigned char Letter : Path.native()) {
    if (std::isalnum(Letter) ||
        std::string_view("/-._~").find(static_cast<char>(Letter)) != Uri.npos)
      Uri += static_cast<char>(Letter);
    else
      Uri += fmt::format("%{:02X}", Letter);
  }
  return Uri;
}

/// A single brace would open a placeholder (section 3.11.5).
Json message(std::string_view Text) {
  std::string Doubled;
  for (char Letter : Text)
    Doubled.append(Letter == '{' || Letter == '}' ? 2 : 1, Letter);
  return {{"text", Doubled}};
}

Json location(const std::string &File, uint32_t Line) {
  Json Physical = {{"artifactLocation", {{"uri", uriOf(File)}}}};
  if (Line)
    Physical["region"]["startLine"] = Line;
  return {{"physicalLocation", Physical}};
}

Json stack(std::span<const StackFrame> Frames) {
  Json List = Json::array();
  for (const StackFrame &Each : Frames) {
    Json Place = Each.Line ? location(Each.File, Each.Line) : Json::object();
    Place["logicalLocations"].push_back({{"name", Each.Function}});
    List.push_back({{"location", Place}});
  }
  return {{"frames", List}};
}

Json fix(const Fix &Cure) {
  std::map<std::string, Json> Replacements;
  for (const Edit &Each : Cure.Edits)
    Replacements[Each.File.Path].push_back(
        {{"deletedRegion",
          {{"startLine", Each.Begin.Line},
           {"startColumn", Each.Begin.Column},
           {"endLine", Each.End.Line},
           {"endColumn", Each.End.Column}}},
         {"insertedContent", {{"text", Each.Text}}}});
  Json Changes = Json::array();
  for (const auto &[Path, List] : Replacements)
    Changes.push_back(
        {{"artifactLocation", {{"uri", uriOf(Path)}}}, {"replacements", List}});
  return {{"description", message(Cure.Text)}, {"artifactChanges", Changes}};
}

Json result(const MergedFinding &Found) {
  const FindingTally &Tally = Found.Tally;
  std::string Text = Found.Text;
  for (const std::string &Detail : Found.Details)
    Text += "\n" + Detail;
  Json Related = Json::array();
  for (const MergedFinding::Remark &Note : Found.Notes) {
    Json Place = location(Note.Path, Note.Line);
    Place["id"] = Related.size();
    Place["message"] = message(Note.Text);
    Related.push_back(std::move(Place));
  }
  Json Result = {{"ruleId", nameOf(Tally.Kind)},
                 {"level", nameOf(Tally.Level)},
                 {"message", message(Text)},
                 {"locations", Json::array({location(Found.Path, Tally.Line)})},
                 {"relatedLocations", Related},
                 {"occurrenceCount", std::max<uint64_t>(Tally.Times, 1)}};
  if (Found.Stack.size() > 1)
    Result["stacks"] = Json::array({stack(Found.Stack)});
  if (!Found.Cure.Edits.empty())
    Result["fixes"] = Json::array({fix(Found.Cure)});
  return Result;
}

} // namespace

std::string sarifReport(const MergedReport &Merged) {
  Json Results = Json::array(), Rules = Json::array(), Notices = Json::array();
  std::set<FindingKind> Kinds;
  for (const MergedFinding &Found : Merged.Findings) {
    Results.push_back(result(Found));
    if (Kinds.insert(Found.Tally.Kind).second)
      Rules.push_back({{"id", nameOf(Found.Tally.Kind)}});
  }
  for (const auto &[Level, Text] : Merged.Messages)
    Notices.push_back({{"level", nameOf(Level)}, {"message", message(Text)}});
  // With no results, only this tells a clean run from one that checked nothing.
  Notices.push_back(
      {{"level", "note"}, {"message", message(verdictText(Merged))}});

  Json Run;
  Run["tool"]["driver"] = {
      {"name", "acctwin"}, {"version", ACCTWIN_VERSION}, {"rules", Rules}};
  Run["invocations"].push_back({{"executionSuccessful", !Merged.Incomplete},
                                {"toolExecutionNotifications", Notices}});
  Run["columnKind"] = "unicodeCodePoints";
  Run["results"] = Results;
  Json Log = {{"version", "2.1.0"}, {"runs", Json::array({Run})}};
  return Log.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace acctwin::tool
