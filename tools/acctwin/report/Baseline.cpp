// The merged report as a file for the option `suppressions`.
#include "lib/report/Suppressions.h"
#include "lib/report/TextFormat.h"
#include "tools/acctwin/report/Forms.h"

#include <fmt/core.h>

namespace acctwin::tool {

std::string suppressionsReport(const MergedReport &Merged) {
  std::string Text =
      "# KIND VARIABLE PLACE, for the option suppressions=PATH\n";
  std::set<std::string> Written;
  // A baseline that is written again must keep what the runs suppressed.
  for (const SuppressionUse &Line : Merged.Totals.Suppressions)
    if (Line.Times && Written.insert(Line.Text).second)
      Text += Line.Text + "\n";
  for (const MergedFinding &Found : Merged.Findings) {
    const FindingTally &Tally = Found.Tally;
    std::string Line = suppressionFor(Tally.Kind, Tally.Variable,
                                      {Tally.File, Tally.Line, Found.Function});
    if (Written.insert(Line).second)
      Text += fmt::format("{}  # {}:{}\n", Line, text::escaped(Tally.File),
                          Tally.Line);
  }
  return Text;
}

} // namespace acctwin::tool
