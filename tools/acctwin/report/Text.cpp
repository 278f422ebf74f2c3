// The merged report in the words of a run's own.
#include "lib/report/TextFormat.h"
#include "tools/acctwin/report/Forms.h"

namespace acctwin::tool {

/// "No findings" would mislead when part of the job was not checked.
static bool hasVerdict(const MergedReport &Merged) {
  return Merged.Totals.Errors || !Merged.Incomplete;
}

std::string findingText(const MergedFinding &Merged) {
  const FindingTally &Tally = Merged.Tally;
  Finding Found{.Where = {Tally.File, Tally.Line},
                .Kind = Tally.Kind,
                .Text = Merged.Text,
                .Launch = Merged.Launch,
                .Level = Tally.Level,
                .Details = Merged.Values,
                .Source = Merged.Source};
  Found.Details.insert(Found.Details.end(), Merged.Details.begin(),
                       Merged.Details.end());
  for (const MergedFinding::Remark &Note : Merged.Notes)
    Found.Notes.push_back({{Note.File, Note.Line}, Note.Text});
  return text::finding(Found, nullptr, {}, {}) + text::stack(Merged.Stack);
}

std::string verdictText(const MergedReport &Merged) {
  if (!hasVerdict(Merged))
    return "acctwin: the check is incomplete";
  std::string Line = text::verdict(Merged.Totals, {});
  Line.pop_back();
  return Line;
}

std::string textReport(const MergedReport &Merged) {
  std::string Text;
  for (const MergedFinding &Found : Merged.Findings)
    if (!Found.Tally.IsGrouped)
      Text += findingText(Found);
  Text += text::groups(Merged.Totals);
  for (const MergedMessage &Message : Merged.Messages)
    Text += text::message(Message.Level, Message.Text, {});
  if (hasVerdict(Merged))
    Text += text::unusedSuppressions(Merged.Totals, {}) +
            text::verdict(Merged.Totals, {}) + text::totals(Merged.Totals);
  return Text;
}

} // namespace acctwin::tool
