// `acctwin report`: merges a job's reports, and writes them in each form asked.
#include "lib/base/Error.h"
#include "lib/report/Reporter.h"
#include "tools/acctwin/CommandLine.h"
#include "tools/acctwin/report/Forms.h"

#include <fmt/core.h>
#include <unistd.h>

namespace acctwin::tool {
namespace {

struct Form {
  std::string_view Flag;
  std::string (*Make)(const MergedReport &);
};

constexpr Form Forms[] = {
    {"--html", htmlReport}, {"--junit", junitReport}, {"--sarif", sarifReport}};

void save(const std::string &Path, std::string_view Contents) {
  Output File = Path == "-" ? Output(STDOUT_FILENO) : Output(Path);
  if (!File.write(Contents))
    throw Error(File.problem().empty() ? "cannot write to standard output"
                                       : File.problem());
}

} // namespace

int mergeReports(const Words &Arguments) {
  CommandLine Given(Arguments);
  std::map<std::string, const Form *> Wanted;
  for (const Form &Each : Forms) {
    std::optional<std::string> Path = Given.takeValue(Each.Flag);
    if (!Path)
      continue;
    if (isJsonReport(*Path))
      throw Error(fmt::format("'{0} {1}' would overwrite a JSON report; give "
                              "the file to write first: {0} OUT {1}",
                              Each.Flag, *Path));
    if (!Wanted.emplace(*Path == "/dev/stdout" ? "-" : *Path, &Each).second)
      throw Error(fmt::format("two forms would be written to '{}'", *Path));
  }
  MergedReport Merged = readReports(Given.operands(
      1, SIZE_MAX,
      "acctwin report [--html OUT] [--junit OUT] [--sarif OUT] JSON..."));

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
