// Writes reports with system calls, which work at any stage of exit.
#include "lib/report/Output.h"
#include "lib/base/Error.h"
#include "lib/base/StartingStream.h"
#include "lib/golden/InputFile.h"
#include "lib/report/Colour.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <poll.h>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

namespace acctwin {

static std::string cannotWrite(const std::string &Path) {
  const char *Cause = std::strerror(errno);
  return "cannot write the report '" + Path + "': " + Cause;
}

static bool tryLock(int File, short Kind) {
  struct flock Whole{.l_type = Kind, .l_whence = SEEK_SET};
  return fcntl(File, F_OFD_SETLK, &Whole) == 0;
}

/// Empties \p File unless another process is writing a report to it. Each
/// writer holds a shared lock until it ends.
static bool claim(int File) {
  bool IsShared =
      !tryLock(File, F_WRLCK) && (errno == EAGAIN || errno == EACCES);
  if (!IsShared && ftruncate(File, 0) != 0)
    return false;
  // The first writer may still be emptying it.
  for (int Tries = 0; !tryLock(File, F_RDLCK) && IsShared && Tries < 1000;
       ++Tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  // A mapping keeps the lock, even if the program closes the descriptor.
  std::ignore = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, File, 0);
  return true;
}

Output::Output(const std::string &Path) {
  // Opening these anew would empty a file that the shell redirected them to.
  if (Path == "/dev/stdout" || Path == "/dev/stderr") {
    Stream = Path == "/dev/stdout" ? STDOUT_FILENO : STDERR_FILENO;
    return;
  }
  if (golden::isGoldenFile(Path))
    throw Error("cannot write the report '" + Path + "': it is a golden file");
  std::error_code Ignored;
  bool IsSpecial = std::filesystem::is_other(Path, Ignored);
  File = Descriptor(Path, (IsSpecial ? O_WRONLY : O_RDWR | O_CREAT) | O_APPEND);
  if (!File.isOpen() || (!IsSpecial && !claim(File.get())))
    throw Error(cannotWrite(Path));
  OwnedPath = Path;
}

bool Output::isStandardError() const { return Stream == STDERR_FILENO; }

static bool writeAll(int To, std::string_view Text) {
  while (!Text.empty()) {
    ssize_t Written = write(To, Text.data(), Text.size());
    if (Written >= 0) {
      Text.remove_prefix(Written);
    } else if (errno == EAGAIN) {
      pollfd Waiting{To, POLLOUT, 0};
      poll(&Waiting, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

bool Output::write(std::string_view Text, Style As) {
  if (!isOpen())
    return Text.empty();
  int ProgramErrno = errno;
  std::optional<StartingStream> Standard;
  int To = OwnedPath.empty() ? Stream : File.get();
  if (Stream == STDOUT_FILENO || Stream == STDERR_FILENO)
    To = Standard.emplace(Stream).get();
  bool IsWhole = As == Style::Lines && text::wantsColour(To)
                     ? writeAll(To, text::coloured(Text))
                     : writeAll(To, Text);
  if (!IsWhole && !OwnedPath.empty())
    Problem = cannotWrite(OwnedPath);
  errno = ProgramErrno;
  return IsWhole;
}

} // namespace acctwin
