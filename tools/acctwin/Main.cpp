// `acctwin`: chooses the command, and turns its errors into status 2.
#include "lib/base/Error.h"
#include "lib/report/Reporter.h"
#include "lib/report/TextFormat.h"
#include "tools/acctwin/Commands.h"

#include <algorithm>
#include <cstdio>
#include <unistd.h>

using namespace acctwin;
using namespace acctwin::tool;

namespace {

struct Command {
  std::string_view Name;
  int (*Run)(const Words &);
  const char *Usage;
};

constexpr Command Commands[] = {
    {"info", info, R"(acctwin info
  Lists this machine's devices and drivers, and the files that GPU builds need.
)"},
    {"list", list, R"(acctwin list FILE
  Prints where a golden file came from, and its records.
)"},
    {"show", show,
     R"(acctwin show FILE RECORD [--format=text|csv|npy] [-o PATH] [--salvage]
  Prints a record's values. RECORD is a number from `list`, a name, or NAME#N
  for the Nth record of that name. A PATH that ends in .csv or .npy chooses the
  format. --salvage reads a whole record from a file that is damaged later on.
)"},
    {"diff", diff, R"(acctwin diff EXPECTED ACTUAL [--progress] [OPTION...]
  Compares two golden files. Options are those of ACCTWIN_COMPARE, such as
  rel=5 or --rel=5. Exits 0 if the files agree and 1 if not. A long run shows
  its progress on a terminal, and with --progress anywhere.
acctwin diff --suggest FILE FILE...
  Prints the tolerances that let trusted runs pass against one another.
)"},
    {"report", mergeReports,
     R"(acctwin report [--html OUT] [--junit OUT] [--sarif OUT] [--suppressions OUT] JSON...
  Merges the reports that the option json=PATH wrote, with one finding for each
  place. The flags also write a web page, JUnit XML, SARIF, or a file for the
  option suppressions=PATH that accepts these findings; an OUT of - is standard
  output. Exits 1 with findings, and 2 if a rank's report is missing, unfinished
  or from another job.
)"},
    {"fix", fix, R"(acctwin fix [--write] JSON...
  Prints, as a unified diff, the edits that cure the findings in the reports
  that the option json=PATH wrote. --write also applies them. Exits 0 if there
  were edits, and 1 if none.
)"},
    {"options", printOptions, R"(acctwin options [--markdown]
  Lists the options of ACCTWIN_COMPARE.
)"},
};

bool asksForHelp(const std::string &Word) {
  return Word == "--help" || Word == "-h";
}

void printUsage(std::FILE *Out) {
  std::fputs("Usage:\n", Out);
  for (const Command &Each : Commands)
    std::fputs(Each.Usage, Out);
  std::fputs("acctwin --version\n", Out);
}

int run(const std::string &Name, const Words &Arguments) {
  if (asksForHelp(Name) || Name == "help") {
    printUsage(stdout);
    return 0;
  }
  if (Name == "--version" || std::ranges::count(Arguments, "--version")) {
    std::puts("acctwin " ACCTWIN_VERSION);
    return 0;
  }
  const Command *Chosen = std::ranges::find(Commands, Name, &Command::Name);
  if (Chosen == std::end(Commands))
    throw Error("unknown command '" + Name + "'; see `acctwin --help`");
  if (std::ranges::none_of(Arguments, asksForHelp))
    return Chosen->Run(Arguments);
  std::fputs(Chosen->Usage, stdout);
  return 0;
}

} // namespace

int main(int Count, char **Arguments) {
  if (Count < 2) {
    printUsage(stderr);
    return ToolFailureStatus;
  }
  try {
    int Status = run(Arguments[1], {Arguments + 2, Arguments + Count});
    if (std::fflush(stdout) != 0 || std::ferror(stdout))
      throw Error("cannot write to standard output");
    return Status;
  } catch (const std::exception &Failure) {
    std::fflush(stdout);
    Output(STDERR_FILENO)
        .writeLines(text::message(Severity::Error, Failure.what(), {}));
    return ToolFailureStatus;
  }
}
