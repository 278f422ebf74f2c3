// Lays out the text report, as docs/reports.md shows it.
#include "lib/report/TextFormat.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::text {
namespace {

std::string line(std::string_view Text) { return escaped(Text) + '\n'; }

std::string at(std::string_view File, uint32_t Line) {
  return fmt::format("{}:{}", File.empty() ? "<unknown>" : File, Line);
}

std::string context(uint64_t Launch, const Rank &Own) {
  std::string Text;
  if (Own.HasPeers)
    Text += fmt::format(" (rank {})", Own.Index);
  if (Launch)
    Text += fmt::format(" (launch {})", Launch);
  return Text;
}

std::string valueLines(const Evidence &Values,
                       std::span<const ValueLine> Lines) {
  std::string Text;
  for (const ValueLine &Value : Lines)
    Text +=
        line("  " + valueLine(Value, Values.ExpectedSide, Values.ActualSide));
  if (!Lines.empty() && Values.Values.Count > Lines.size())
    Text += line(fmt::format("  and {} more; reportall prints every value",
                             Values.Values.Count - Lines.size()));
  return Text;
}

uint64_t sum(const CountByReason &Counts) {
  uint64_t Sum = 0;
  for (const auto &[Reason, Count] : Counts)
    Sum += Count;
  return Sum;
}

std::string join(const std::vector<std::string> &Items) {
  std::string Text;
  for (const std::string &Item : Items)
    Text += (Text.empty() ? "" : ", ") + Item;
  return Text;
}

/// " (disabled: 2, not chosen by options: 1)"
std::string reasons(const CountByReason &Counts) {
  std::vector<std::string> Items;
  for (const auto &[Reason, Count] : Counts)
    Items.push_back(fmt::format("{}: {}", Reason, Count));
  return Items.empty() ? "" : " (" + join(Items) + ")";
}

std::string launches(uint64_t Count) {
  return fmt::format("{} region launch{}", Count, Count == 1 ? "" : "es");
}

/// What a run with no findings did and did not look at.
std::string coverage(const Summary &Totals) {
  std::string Text = counted(Totals.Values.Compared, "value") + " compared";
  if (Totals.AutoCompare || Totals.RegionsChecked)
    Text += ", " + launches(Totals.RegionsChecked) + " checked";
  if (uint64_t Skipped = sum(Totals.RegionsSkipped))
    Text +=
        fmt::format(", {} skipped{}", Skipped, reasons(Totals.RegionsSkipped));
  if (uint64_t Skipped = sum(Totals.ArraysSkipped))
    Text += fmt::format(", {} skipped{}", counted(Skipped, "array"),
                        reasons(Totals.ArraysSkipped));
  if (auto Caveat = Totals.Lines.find(CaveatLabel);
      Caveat != Totals.Lines.end())
    Text += "; " + Caveat->second;
  return Text;
}

} // namespace

std::string escaped(std::string_view Text) {
  std::string Escaped;
  for (unsigned char Letter : Text) {
    if (Letter < ' ' || Letter == 0x7f)
      Escaped += fmt::format("\\x{:02x}", Letter);
    else
      Escaped += Letter;
  }
  return Escaped;
}

std::string counted(uint64_t Count, std::string_view Noun) {
  return fmt::format("{} {}{}", Count, Noun, Count == 1 ? "" : "s");
}

std::string valueLine(const ValueLine &Value, std::string_view ExpectedSide,
                      std::string_view ActualSide) {
  return fmt::format("{}  FAIL {}  {} {}  {} {}{}{}", Value.Element, Value.Test,
                     ExpectedSide, Value.Expected, ActualSide, Value.Actual,
                     Value.Difference.empty() ? "" : "  difference ",
                     Value.Difference);
}

std::string finding(const Finding &Found, const Evidence *Values,
                    std::span<const ValueLine> Lines, const Rank &Own) {
  std::string Text = line(
      fmt::format("{}: {}: {}{} [{}]", at(Found.Where.File, Found.Where.Line),
                  nameOf(Found.Level), Found.Text, context(Found.Launch, Own),
                  nameOf(Found.Kind)));
  std::string Effect = Values ? valueLines(*Values, Lines) : "", Cause;
  for (const std::string &Detail : Found.Details)
    Effect += line("  " + Detail);
  if (!Found.Source.empty())
    Cause = line(fmt::format("{:>6} | {}", Found.Where.Line, Found.Source));
  for (const Note &Remark : Found.Notes)
    Cause += note(Remark.Where, Remark.Text, 0, {});
  // Fifty lines of values would bury a cause that is known.
  bool IsAboutValues = Found.Kind == FindingKind::Mismatch ||
                       Found.Kind == FindingKind::NonFinite;
  return Text + (IsAboutValues ? Effect + Cause : Cause + Effect);
}

std::string stack(std::span<const StackFrame> Frames) {
  constexpr size_t MostShown = 12;
  std::string Text;
  for (size_t At = 0;
       Frames.size() > 1 && At < std::min(Frames.size(), MostShown); ++At) {
    const StackFrame &Each = Frames[At];
    Text +=
        line(fmt::format("  {} {}{}", At ? "called from" : "in", Each.Function,
                         Each.Line ? " at " + at(Each.File, Each.Line) : ""));
  }
  if (Frames.size() > MostShown)
    Text += line("  and " + counted(Frames.size() - MostShown, "more caller"));
  return Text;
}

std::string recurrence(const Finding &Found, const Evidence &Values,
                       std::span<const ValueLine> Lines, const Rank &Own) {
  return note(Found.Where, "again, " + Found.Text, Found.Launch, Own) +
         valueLines(Values, Lines);
}

std::string note(const Place &Where, std::string_view Text, uint64_t Launch,
                 const Rank &Own) {
  return line(fmt::format("{}: note: {}{}", at(Where.File, Where.Line), Text,
                          context(Launch, Own)));
}

std::string message(Severity Level, std::string_view Text, const Rank &Own) {
  return line(
      fmt::format("acctwin: {}: {}{}", nameOf(Level), Text, context(0, Own)));
}

std::string verdict(const Summary &Totals, const Rank &Own) {
  std::string Text;
  uint64_t Errors = Totals.Errors + Totals.ForkedErrors;
  if (Errors)
    Text = counted(Errors, "finding");
  else if (Totals.Values.Compared)
    Text = "no findings";
  else
    Text = "nothing was checked";
  std::vector<std::string> Others;
  if (uint64_t Warnings = Totals.Findings.size() - Totals.Errors)
    Others.push_back(counted(Warnings, "warning"));
  if (Totals.Suppressed)
    Others.push_back(fmt::format("{} suppressed", Totals.Suppressed));
  if (!Others.empty())
    Text += " (" + join(Others) + ")";
  if (!Totals.Devices.empty())
    Text += " on " + join(Totals.Devices);
  if (!Errors)
    Text += ": " + coverage(Totals);
  else if (Totals.ForkedErrors)
    Text += fmt::format(", {} in forked processes", Totals.ForkedErrors);
  return line("acctwin: " + Text + context(0, Own));
}

std::string groups(const Summary &Totals) {
  constexpr size_t MostRows = 10, MostNames = 6;
  struct Group {
    const FindingTally *First;
    uint64_t Findings = 0;
    std::vector<std::string> Names;
  };
  std::vector<Group> Groups; // In order of first sight.
  uint64_t Findings = 0;
  for (const FindingTally &Tally : Totals.Findings) {
    if (!Tally.IsGrouped)
      continue;
    auto Same = std::ranges::find_if(Groups, [&](const Group &Each) {
      return Each.First->File == Tally.File && Each.First->Kind == Tally.Kind;
    });
    Group &Into = Same == Groups.end() ? Groups.emplace_back(&Tally) : *Same;
    ++Findings;
    ++Into.Findings;
    if (Into.Names.size() <= MostNames &&
        !std::ranges::count(Into.Names, "'" + Tally.Variable + "'"))
      Into.Names.push_back(
          Into.Names.size() < MostNames ? "'" + Tally.Variable + "'" : "...");
  }
  if (Groups.empty())
    return "";
  std::string Text = line(fmt::format(
      "acctwin: {} against the golden file may follow from those above; "
      "'reportall' or an HTML page shows each",
      counted(Findings, "later finding")));
  for (const Group &Each :
       std::span(Groups).first(std::min(Groups.size(), MostRows)))
    Text += line(fmt::format(
        "  {}: {} {}, first at line {}: {}", Each.First->File, Each.Findings,
        nameOf(Each.First->Kind), Each.First->Line, join(Each.Names)));
  if (Groups.size() > MostRows)
    Text += line("  and " + counted(Groups.size() - MostRows, "more group"));
  return Text;
}

std::string unusedSuppressions(const Summary &Totals, const Rank &Own) {
  std::string Text;
  for (const SuppressionUse &Use : Totals.Suppressions)
    if (!Use.Times)
      Text += line(fmt::format("{}: note: unused suppression: {}{}", Use.Where,
                               Use.Text, context(0, Own)));
  return Text;
}

std::string totals(const Summary &Totals) {
  std::string Text;
  auto Add = [&](std::string_view Label, const std::string &Row) {
    Text += line(fmt::format("  {}: {}", Label, Row));
  };
  if (!Totals.Devices.empty())
    Add("device", join(Totals.Devices));
  uint64_t Skipped = sum(Totals.RegionsSkipped);
  if (Totals.AutoCompare || Totals.RegionsChecked || Skipped)
    Add("regions",
        fmt::format("{} checked, {} skipped{}", Totals.RegionsChecked, Skipped,
                    reasons(Totals.RegionsSkipped)));
  Add("arrays",
      fmt::format("{} compared, {} skipped{}", Totals.ArraysCompared,
                  sum(Totals.ArraysSkipped), reasons(Totals.ArraysSkipped)));
  Add("values", fmt::format("{} compared, {} tolerated, {} failed",
                            Totals.Values.Compared, Totals.Values.Tolerated,
                            Totals.Values.Failed));
  for (const auto &[Label, Row] : Totals.Lines)
    Add(Label, Row);
  for (const SuppressionUse &Use : Totals.Suppressions)
    if (Use.Times)
      Add("suppressed", fmt::format("{} ({}), {}", Use.Text, Use.Where,
                                    counted(Use.Times, "time")));
  for (const FindingTally &Tally : Totals.Findings)
    if (Tally.Times > 1 && !Tally.IsGrouped)
      Add("recurred",
          fmt::format("{}{} at {}, {} times", nameOf(Tally.Kind),
                      Tally.Variable.empty() ? "" : " of " + Tally.Variable,
                      at(Tally.File, Tally.Line), Tally.Times));
  return Text;
}

} // namespace acctwin::text
