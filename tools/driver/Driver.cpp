// Reads the command line, reports what is wrong with it, and starts Clang.
#include "tools/driver/Driver.h"
#include "tools/driver/ClangCommand.h"
#include "tools/driver/CommandLine.h"
#include "tools/driver/Gpus.h"
#include "tools/driver/OwnFlags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace acctwin::driver {
namespace {

using Command = std::vector<std::string>;

StringRef nameOf(Personality Kind) {
  if (Kind == Personality::Fortran)
    return "acctwin-fortran";
  return Kind == Personality::C ? "acctwin-cc" : "acctwin-c++";
}

const char *clangFor(Personality Kind) {
  if (Kind == Personality::Fortran)
    return ACCTWIN_LLVM_BIN "/flang";
  return Kind == Personality::C ? ACCTWIN_LLVM_BIN "/clang"
                                : ACCTWIN_LLVM_BIN "/clang++";
}

/// The folder above the one that really holds this program.
std::string findPrefix(const char *CalledAs) {
  std::string Self =
      sys::fs::getMainExecutable(CalledAs, reinterpret_cast<void *>(&run));
  return sys::path::parent_path(sys::path::parent_path(Self)).str();
}

void printWarnings(StringRef Program, const Request &Asked) {
  if (!Asked.WarningsAreOff)
    for (const std::string &Message : Asked.Chosen.Ignored)
      WithColor::warning(errs(), Program) << Message << '\n';
  // Not even -w hides this: the user would believe that a GPU was checked.
  if (Asked.Chosen.LacksGpu && Asked.Chosen.Gpus.empty())
    WithColor::warning(errs(), Program)
        << "no GPU was found here, so regions will run on the CPU device\n";
}

/// Moves the arguments of \p Words to an @file if they are too long to pass.
/// The file is in memory and ends with Clang, so nothing need remove it.
Error fitToSystemLimit(Command &Words) {
  SmallVector<StringRef> Views(Words.begin(), Words.end());
  if (sys::commandLineFitsWithinSystemLimits(Words.front(), Views))
    return Error::success();
  int File = memfd_create("arguments", 0);
  if (File < 0)
    return createStringError("cannot pass on a long command line: " +
                             errnoAsErrorCode().message());
  raw_fd_ostream Out(File, /*shouldClose=*/false);
  for (const std::string &Word : drop_begin(Words)) {
    // Quoting alone would not protect a single quote or a line end.
    for (char Letter : Word)
      Out << (isAlnum(Letter) || !isASCII(Letter) ? "" : "\\") << Letter;
    Out << '\n';
  }
  Words.resize(1);
  Words.push_back("@/proc/self/fd/" + std::to_string(File));
  return Error::success();
}

Error cannotRun(const Command &Words, const std::string &Reason) {
  return createStringError("cannot run '" + Words.front() + "': " + Reason +
                           "; is Clang 22 installed?");
}

/// Returns only on failure.
Error becomeClang(Command &Words) {
  std::vector<char *> Pointers;
  for (std::string &Word : Words)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  execv(Pointers.front(), Pointers.data());
  return cannotRun(Words, errnoAsErrorCode().message());
}

/// Answers --help or --version. Clang's part comes first, since build systems
/// take the first version that they see for the compiler's.
Expected<int> describe(const Request &Asked, const Command &Words) {
  SmallVector<StringRef> Views(Words.begin(), Words.end());
  std::string Reason;
  int Status = sys::ExecuteAndWait(Words.front(), Views, {}, {}, 0, 0, &Reason);
  if (Status < 0)
    return cannotRun(Words, Reason);
  if (Asked.ShowsHelp)
    printOwnFlags(outs());
  else
    outs() << "acctwin " ACCTWIN_VERSION "\n";
  return Status;
}

Expected<int> compile(Personality Kind, ArrayRef<const char *> Typed) {
  Expected<Request> Asked = readCommandLine(Kind, Typed.drop_front());
  if (!Asked)
    return Asked.takeError();
  if (Error Failure = resolveGpus(Asked->Chosen))
    return Failure;
  Expected<Command> Words =
      buildClangArguments(*Asked, findPrefix(Typed.front()));
  if (!Words)
    return Words.takeError();
  printWarnings(nameOf(Kind), *Asked);

  Words->insert(Words->begin(), clangFor(Kind));
  if (Error Failure = fitToSystemLimit(*Words))
    return Failure;
  // Libtool learns that a compiler of an unknown name takes -fpic and -Wl, only
  // from a maker's name in the first lines of -V.
  if (Asked->ShowsVersion && is_contained(Typed, StringRef("-V")))
    (outs() << "acctwin, for code written for NVIDIA's or the Portland Group's "
               "compilers\n")
        .flush();
  if (Asked->ShowsHelp || Asked->ShowsVersion)
    return describe(*Asked, *Words);
  return becomeClang(*Words);
}

} // namespace

int run(Personality Kind, int Count, char **Words) {
  if (!StringRef(std::getenv("NO_COLOR")).empty())
    errs().enable_colors(false);
  Expected<int> Status = compile(Kind, ArrayRef<const char *>(Words, Count));
  if (Status)
    return *Status;
  WithColor::error(errs(), nameOf(Kind))
      << toString(Status.takeError()) << '\n';
  return 1;
}

} // namespace acctwin::driver
