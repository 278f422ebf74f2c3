// `acctwin fix`: prints or applies the edits that the reports carry.
#include "lib/base/Error.h"
#include "lib/golden/Digest.h"
#include "lib/report/Output.h"
#include "lib/report/TextFormat.h"
#include "tools/acctwin/CommandLine.h"
#include "tools/acctwin/OutputFile.h"
#include "tools/acctwin/report/MergedReport.h"
#include "tools/acctwin/report/Patch.h"

#include <algorithm>
#include <fmt/core.h>
#include <unistd.h>

namespace acctwin::tool {
namespace {

void tell(const MergedFinding &Found, const std::string &Text) {
  Output(STDERR_FILENO)
      .writeLines(
          text::note({Found.Tally.File, Found.Tally.Line}, Text, 0, {}));
}

class Plan {
public:
  void consider(const MergedFinding &Found);

  std::map<std::string, Patch> Files;

private:
  Patch &patchOf(const BuiltFile &Built);

  std::vector<std::vector<Edit>> Taken;
  std::set<std::string> Variables;
};

Patch &Plan::patchOf(const BuiltFile &Built) {
  std::string Path = resolvedPath(Built.Path);
  if (!Files.contains(Path)) {
    std::optional<std::string> Text = contentsOf(Path);
    if (!Text)
      throw Error("cannot read the source '" + Built.Path + "'");
    Files.emplace(Path, std::move(*Text));
  }
  Patch &Found = Files.at(Path);
  if (golden::digestOf(Found.before()) != Built.Digest)
    throw Error(
        "'" + Built.Path +
        "' has changed since the program was built; build and run it again");
  return Found;
}

void Plan::consider(const MergedFinding &Found) {
  const Fix &Cure = Found.Cure;
  if (Cure.IsOutdated)
    throw Error(Cure.Text + "; build and run it again");
  std::string Name(nameOf(Found.Tally.Kind));
  if (!Found.Tally.Variable.empty())
    Name += " of '" + Found.Tally.Variable + "'";
  if (Cure.Edits.empty())
    return tell(Found, fmt::format("no edit for the {}: {}", Name, Cure.Text));
  if (std::ranges::count(Taken, Cure.Edits))
    return;
  // A later fault of the same data may be only a consequence of the first.
  if (Variables.contains(Found.Tally.Variable) ||
      std::ranges::any_of(Cure.Edits, [&](const Edit &Each) {
        return patchOf(Each.File).touches(Each);
      }))
    return tell(
        Found,
        fmt::format("the {} waits for an earlier edit; build and run again",
                    Name));
  for (const Edit &Each : Cure.Edits)
    patchOf(Each.File).add(Each);
  Taken.push_back(Cure.Edits);
  Variables.insert(Found.Tally.Variable);
  tell(Found, fmt::format("for the {}, {}", Name, Cure.Text));
}

} // namespace

int fix(const Words &Arguments) {
  CommandLine Given(Arguments);
  bool Writes = Given.takeSwitch("--write");
  MergedReport Merged =
      readReports(Given.operands(1, SIZE_MAX, "acctwin fix [--write] JSON..."));
  Plan Edits;
  for (const MergedFinding &Found : Merged.Findings)
    if (!Found.IsGolden)
      Edits.consider(Found);
  std::erase_if(Edits.Files,
                [](const auto &Each) { return Each.second.empty(); });

  std::map<std::string, std::string> Changed;
  std::string Diff;
  for (const auto &[Path, Changes] : Edits.Files) {
    Changed[Path] = Changes.after();
    Diff += Changes.unifiedDiff(pathFromHere(Path));
  }
  if (Writes)
    replaceFiles(Changed);
  if (!Output(STDOUT_FILENO).write(Diff))
    throw Error("cannot write to standard output");
  return Changed.empty() ? 1 : 0;
}

} // namespace acctwin::tool
