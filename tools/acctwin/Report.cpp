// `acctwin report`: merges a job's reports, and writes them in each form asked.
#include "lib/base/Error.h"
#include "lib/report/Reporter.h"
#include "tools/acctwin/CommandLine.h"
#include "tools/acctwin/OutputFile.h"
#include "tools/acctwin/report/Forms.h"

#include <fmt/core.h>
#include <unistd.h>

namespace acctwin::tool {
namespace {

struct Form {
  std::string_view Flag;
  std::string (*Make)(const MergedReport &);
};

constexpr Form Forms[] = {{"--html", htmlReport},
                          {"--junit", junitReport},
                          {"--sarif", sarifReport},
                          {"--suppressions", suppressionsReport}};

/// The reports, and the sources that their findings name.
Words inputsOf(const MergedReport &Merged, Words Reports) {
  for (const MergedFinding &Found : Merged.Findings) {
    Reports.push_back(Found.Path);
    for (const MergedFinding::Remark &Note : Found.Notes)
      Reports.push_back(Note.Path);
  }
  return Reports;
}

void save(const std::string &Path, std::string_view Contents) {
  if (Path != "-")
    return writeFile(Path, [&](std::FILE *Out) {
      std::fwrite(Contents.data(), 1, Contents.size(), Out);
    });
  if (!Output(STDOUT_FILENO).write(Contents))
    throw Error("cannot write to standard output");
}

} // namespace

int mergeReports(const Words &Arguments) {
  CommandLine Given(Arguments);
  std::map<std::string, const Form *> Wanted;
  std::set<std::string> Destinations;
  for (const Form &Each : Forms) {
    std::optional<std::string> Path = Given.takeValue(Each.Flag);
    if (!Path)
      continue;
    if (isJsonReport(*Path))
      throw Error(fmt::format("'{0} {1}' would overwrite a JSON report; give "
                              "the file to write first: {0} OUT {1}",
                              Each.Flag, *Path));
    bool IsStream = *Path == "-" || *Path == "/dev/stdout";
    if (!Destinations.insert(IsStream ? "-" : resolvedPath(*Path)).second)
      throw Error(fmt::format("two forms would be written to '{}'", *Path));
    Wanted.emplace(IsStream ? "-" : *Path, &Each);
  }
  Words Reports = Given.operands(1, SIZE_MAX,
                                 "acctwin report [--html OUT] [--junit OUT] "
                                 "[--sarif OUT] [--suppressions OUT] JSON...");
  MergedReport Merged = readReports(Reports);

  Words Inputs = inputsOf(Merged, Reports);
  for (const auto &[Path, Chosen] : Wanted)
    if (Path != "-")
      requireOverwritable(Path, Inputs);
  for (const auto &[Path, Chosen] : Wanted)
    save(Path, Chosen->Make(Merged));
  if (!Wanted.contains("-") &&
      !Output(STDOUT_FILENO).writeLines(textReport(Merged)))
    throw Error("cannot write to standard output");
  if (Merged.Incomplete)
    return ToolFailureStatus;
  return Merged.Totals.Errors ? 1 : 0;
}

} // namespace acctwin::tool
