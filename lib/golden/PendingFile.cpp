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
    int File =
        open(Name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (File >= 0 || errno != EEXIST)
      return Descriptor(File);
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
    File = Descriptor(open(Path.c_str(), O_WRONLY | O_CLOEXEC));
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
  // Start the disk early, so that commit() has little to wait for.
  if (Replaces && Written - Flushed >= FlushInterval) {
    sync_file_range(File.get(), static_cast<off_t>(Flushed),
                    static_cast<off_t>(Written - Flushed),
                    SYNC_FILE_RANGE_WRITE);
    Flushed = Written;
  }
}

std::string PendingFile::keepForeignFile() const {
  struct stat Earlier;
  if (stat(Target.c_str(), &Earlier) != 0 || Earlier.st_size == 0 ||
      isGoldenFile(Target))
    return {};
  std::string Kept = Target + ".old";
  if (!createUnused(Kept).isOpen() ||
      std::rename(Target.c_str(), Kept.c_str()) != 0)
    fail();
  return Kept;
}

std::string PendingFile::commit() {
  // A power cut must not leave the name on data that never reached the disk.
  // With no earlier file there is nothing to lose, and no need to wait.
  if (Replaces && fdatasync(File.get()) != 0 && errno != EINVAL)
    fail();
  // A network file system may report a full disk only now.
  if (close(File.release()) != 0 && errno != EINTR)
    fail();
  if (Partial.empty())
    return {};
  std::string Kept = keepForeignFile();
  if (std::rename(Partial.c_str(), Target.c_str()) != 0)
    fail();
  return Kept;
}

} // namespace acctwin::golden
