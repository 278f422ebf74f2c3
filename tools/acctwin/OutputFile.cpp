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

namespace acctwin::tool {

std::string resolvedPath(const std::string &Path) {
  std::error_code Failure;
  std::string Resolved = std::filesystem::weakly_canonical(
      std::filesystem::absolute(Path), Failure);
  return Failure ? Path : Resolved;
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

} // namespace acctwin::tool
