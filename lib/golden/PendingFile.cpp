// Writes a new golden file beside the earlier one, and then renames it.
#include "lib/golden/PendingFile.h"

#include "lib/base/Error.h"
#include "lib/golden/InputFile.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

namespace acctwin::golden {

namespace fs = std::filesystem;

static constexpr uint64_t FlushInterval = uint64_t{32} << 20;
static constexpr int MaxLinks = 40;

/// Follows links even to a file that does not exist yet.
static std::string resolve(const std::string &Path) {
  std::error_code Ignored;
  fs::path Target = fs::absolute(Path, Ignored);
  for (int Links = 0; Links < MaxLinks && fs::is_symlink(Target, Ignored);
       ++Links)
    Target = Target.parent_path() / fs::read_symlink(Target, Ignored);
  return Target.empty() ? Path : Target.string();
}

/// Creates \p Name, or else the first of NAME.2, NAME.3 and so on that is free,
/// and updates \p Name.
static Descriptor createUnused(std::string &Name) {
  std::string Stem = Name;
  for (unsigned Number = 2;; ++Number) {
    Descriptor File(Name, O_WRONLY | O_APPEND | O_CREAT | O_EXCL);
    if (File.isOpen() || errno != EEXIST)
      return File;
    Name = Stem + "." + std::to_string(Number);
  }
}

PendingFile::PendingFile(std::string GivenPath)
    : Path(std::move(GivenPath)), Target(resolve(Path)) {
  struct stat Earlier;
  bool Exists = stat(Path.c_str(), &Earlier) == 0;
  if (!Exists && errno != ENOENT)
    fail();
  if (Exists && !S_ISREG(Earlier.st_mode)) {
    File = Descriptor(Path, O_WRONLY | O_APPEND);
  } else {
    // A rename would get past the protection of a read-only file.
    if (Exists && access(Path.c_str(), W_OK) != 0)
      fail();
    Replaces = Exists && Earlier.st_size > 0;
    Partial = Target + ".partial";
    File = createUnused(Partial);
    // Some file systems have no permissions, which is no reason to give up.
    if (Exists && File.isOpen())
      fchmod(File.get(), Earlier.st_mode & 0777);
  }
  if (!File.isOpen())
    fail();
}

void PendingFile::fail() const {
  const char *Cause = std::strerror(errno);
  std::string Message = "cannot write golden file '" + Path + "': " + Cause;
  if (Replaces)
    Message += "; the earlier file is unchanged";
  if (Written > 0 && !Partial.empty())
    Message += "; the records so far are in '" + Partial + "'";
  throw Error(Message);
}

void PendingFile::write(const std::vector<std::string_view> &Parts) {
  std::vector<iovec> Rest;
  Rest.reserve(Parts.size());
  for (std::string_view Part : Parts)
    if (!Part.empty())
      Rest.push_back({const_cast<char *>(Part.data()), Part.size()});
  while (!Rest.empty()) {
    ssize_t Done =
        writev(File.get(), Rest.data(), static_cast<int>(Rest.size()));
    if (Done < 0 && errno == EINTR)
      continue;
    if (Done < 0)
      fail();
    Written += Done;
    for (iovec &Part : Rest) {
      size_t Taken = std::min<size_t>(Done, Part.iov_len);
      Part = {static_cast<char *>(Part.iov_base) + Taken, Part.iov_len - Taken};
      Done -= static_cast<ssize_t>(Taken);
    }
    std::erase_if(Rest, [](const iovec &Part) { return Part.iov_len == 0; });
  }
  // Start the disk early, so that close() has little to wait for.
  if (Replaces && Written - Flushed >= FlushInterval) {
    sync_file_range(File.get(), static_cast<off_t>(Flushed),
                    static_cast<off_t>(Written - Flushed),
                    SYNC_FILE_RANGE_WRITE);
    Flushed = Written;
  }
}

void PendingFile::close() {
  // A power cut must not leave the name on data that never reached the disk.
  // With no earlier file there is nothing to lose, and no need to wait.
  if (Replaces && fdatasync(File.get()) != 0 && errno != EINVAL)
    fail();
  // A network file system may report a full disk only now.
  if (!File.close())
    fail();
}

/// Gives \p Target the second name \p Kept, so that its own is never missing.
static bool keep(const std::string &Target, const std::string &Kept) {
  unlink(Kept.c_str());
  // Some file systems have no hard links.
  return link(Target.c_str(), Kept.c_str()) == 0 ||
         std::rename(Target.c_str(), Kept.c_str()) == 0;
}

std::string placeFile(const std::string &Partial, const std::string &Target) {
  auto Require = [&](bool Succeeded) {
    if (const char *Cause = std::strerror(errno); !Succeeded)
      throw Error("cannot write golden file '" + Target + "': " + Cause +
                  "; this run's records are in '" + Partial + "'");
  };
  std::string Kept;
  if (struct stat Earlier;
      stat(Target.c_str(), &Earlier) == 0 && Earlier.st_size > 0) {
    bool IsGolden = isGoldenFile(Target);
    Kept = Target + (IsGolden ? ".previous" : ".old");
    if (!IsGolden || !isGoldenFile(Kept))
      Require(createUnused(Kept).isOpen());
    Require(keep(Target, Kept));
  }
  Require(std::rename(Partial.c_str(), Target.c_str()) == 0);
  return Kept;
}

} // namespace acctwin::golden
