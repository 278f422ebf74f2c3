// Keeps a slip on the command line from destroying what a command reads.
#include "tools/acctwin/OutputFile.h"

#include "lib/base/Descriptor.h"
#include "lib/base/Error.h"
#include "lib/golden/InputFile.h"
#include "tools/acctwin/report/MergedReport.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace acctwin::tool {

std::string resolvedPath(const std::string &Path) {
  std::error_code Failure;
  std::string Resolved = std::filesystem::weakly_canonical(
      std::filesystem::absolute(Path), Failure);
  return Failure ? Path : Resolved;
}

std::string pathFromHere(const std::string &Path) {
  std::filesystem::path Normal = std::filesystem::path(Path).lexically_normal();
  std::filesystem::path Below =
      Normal.lexically_relative(std::filesystem::current_path());
  return Normal.is_absolute() && !Below.empty() && *Below.begin() != ".."
             ? Below
             : Normal;
}

void requireOverwritable(const std::string &Path, const Words &Inputs) {
  auto Refuse = [&](const std::string &What) {
    throw Error("'" + Path + "' is " + What + ", and will not be overwritten");
  };
  if (golden::isGoldenFile(Path))
    Refuse("a golden file");
  if (isJsonReport(Path))
    Refuse("a JSON report");
  if (std::ranges::any_of(Inputs, std::bind_front(isSameFile, Path)))
    Refuse("a source or input of this command");
}

void writeFile(const std::string &Path,
               const std::function<void(std::FILE *)> &Write) {
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> Out(
      std::fopen(Path.c_str(), "wb"), std::fclose);
  if (Out)
    Write(Out.get());
  if (!Out || std::ferror(Out.get()) || std::fclose(Out.release()) != 0)
    throw Error("cannot write '" + Path + "': " + std::strerror(errno));
}

/// Writes a file beside \p Path, and leaves its name in \p Draft.
static bool writeDraft(const std::string &Path, std::string_view Text,
                       std::string &Draft) {
  struct stat Old;
  if (stat(Path.c_str(), &Old) != 0 || access(Path.c_str(), W_OK) != 0)
    return false;
  std::string Name = Path + ".XXXXXX";
  Descriptor Out(mkstemp(Name.data()));
  if (!Out.isOpen())
    return false;
  Draft = Name;
  while (!Text.empty()) {
    ssize_t Done = write(Out.get(), Text.data(), Text.size());
    if (Done < 0)
      return false;
    Text.remove_prefix(Done);
  }
  // Only root may give a file away.
  return (fchown(Out.get(), Old.st_uid, Old.st_gid) == 0 || errno == EPERM) &&
         fchmod(Out.get(), Old.st_mode) == 0 && fsync(Out.get()) == 0;
}

void replaceFiles(const std::map<std::string, std::string> &Contents) {
  std::map<std::string, std::string> Drafts;
  auto Fail = [&](const std::string &Path) {
    std::string Cause = std::strerror(errno);
    for (const auto &[Target, Draft] : Drafts)
      unlink(Draft.c_str());
    throw Error("cannot write '" + Path + "': " + Cause);
  };
  for (const auto &[Path, Text] : Contents)
    if (!writeDraft(Path, Text, Drafts[Path]))
      Fail(Path);
  for (const auto &[Path, Draft] : Drafts)
    if (std::rename(Draft.c_str(), Path.c_str()) != 0)
      Fail(Path);
}

} // namespace acctwin::tool
