// Knows a descriptor by its file's device and inode.
#include "lib/base/Descriptor.h"

#include <cerrno>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <utility>

namespace acctwin {

/// Above the numbers that programs and scripts choose for themselves.
static constexpr int PreferredNumber = 300;

static std::optional<FileIdentity> identityAt(int Folder, const char *Path,
                                              int Flags) {
  // Asking for no size or time keeps a network file system from flushing.
  struct statx Status;
  if (statx(Folder, Path, Flags | AT_STATX_DONT_SYNC, STATX_INO, &Status) != 0)
    return std::nullopt;
  return FileIdentity{makedev(Status.stx_dev_major, Status.stx_dev_minor),
                      Status.stx_ino};
}

std::optional<FileIdentity> identityOf(int Number) {
  return identityAt(Number, "", AT_EMPTY_PATH);
}

std::optional<FileIdentity> identityOf(const std::string &Path) {
  return identityAt(AT_FDCWD, Path.c_str(), 0);
}

bool isSameFile(const std::string &One, const std::string &Other) {
  std::error_code Ignored;
  return std::filesystem::is_regular_file(One, Ignored) &&
         identityOf(One) == identityOf(Other);
}

Descriptor::Descriptor(int Opened) { adopt(Opened); }

Descriptor::Descriptor(const std::string &GivenPath, int GivenFlags)
    : Flags((GivenFlags & ~(O_CREAT | O_EXCL | O_TRUNC)) | O_CLOEXEC) {
  std::error_code Ignored;
  Path = std::filesystem::absolute(GivenPath, Ignored);
  adopt(open(GivenPath.c_str(), GivenFlags | O_CLOEXEC, 0666));
}

void Descriptor::adopt(int Opened) {
  if (Opened < 0)
    return;
  Number = fcntl(Opened, F_DUPFD_CLOEXEC, PreferredNumber);
  // `ulimit -n` may be lower than that.
  if (Number < 0)
    Number = fcntl(Opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  File = identityOf(Opened).value_or(FileIdentity());
  ::close(Opened);
}

int Descriptor::get() {
  if (!isOpen() || identityOf(Number) == File)
    return Number;
  Number = -1;
  errno = EBADF;
  if (!Path.empty() && identityOf(Path) == File)
    adopt(open(Path.c_str(), Flags));
  return Number;
}

bool Descriptor::close() {
  int Closing = std::exchange(Number, -1);
  return Closing < 0 || identityOf(Closing) != File || ::close(Closing) == 0 ||
         errno == EINTR;
}

void Descriptor::swap(Descriptor &Other) noexcept {
  std::swap(Number, Other.Number);
  std::swap(File, Other.File);
  std::swap(Path, Other.Path);
  std::swap(Flags, Other.Flags);
}

} // namespace acctwin
