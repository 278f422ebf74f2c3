// Reads through a window with pread. A mapping would kill the program with
// SIGBUS if the file shrank.
#include "lib/golden/InputFile.h"

#include "lib/base/Error.h"
#include "lib/golden/Frame.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace acctwin::golden {

static constexpr size_t ReadAhead = size_t{8} << 10;

[[noreturn]] static void refuse(const std::string &Path, const char *Cause) {
  throw Error("cannot read golden file '" + Path + "': " + Cause);
}

InputFile::InputFile(std::string GivenPath)
    : Path(std::move(GivenPath)),
      // Without O_NONBLOCK, opening a named pipe would wait for a writer.
      File(Path, O_RDONLY | O_NONBLOCK) {
  struct stat Status;
  if (!File.isOpen() || fstat(File.get(), &Status) != 0)
    refuse(Path, std::strerror(errno));
  if (!S_ISREG(Status.st_mode))
    refuse(Path, S_ISDIR(Status.st_mode) ? "it is a directory"
                                         : "it is not a regular file");
  Size = Status.st_size;
}

std::string_view InputFile::read(uint64_t Offset, size_t Length) {
  return fetch(Offset, Length, ReadAhead);
}

std::string_view InputFile::peek(uint64_t Offset, size_t Length) {
  return fetch(Offset, Length, 0);
}

std::string_view InputFile::fetch(uint64_t Offset, size_t Length,
                                  size_t AtLeast) {
  if (Offset >= Size)
    return {};
  Length = std::min<uint64_t>(Length, Size - Offset);
  if (Offset >= WindowOffset && Offset + Length <= WindowOffset + Window.size())
    return Window.substr(Offset - WindowOffset, Length);

  size_t Wanted = std::max(Length, AtLeast);
  Window = {};
  if (Buffer.size() < Wanted)
    Buffer.resize(Wanted);
  char *Start = Buffer.data();
  size_t Done = 0;
  while (Done < Length) {
    ssize_t Got = pread(File.get(), Start + Done, Wanted - Done,
                        static_cast<off_t>(Offset + Done));
    if (Got == 0)
      refuse(Path, "it was truncated while in use");
    if (Got < 0 && errno != EINTR)
      refuse(Path, std::strerror(errno));
    Done += std::max<ssize_t>(Got, 0);
  }
  Window = {Start, Done};
  WindowOffset = Offset;
  return Window.substr(0, Length);
}

bool isGoldenFile(const std::string &Path) {
  // Merely opening a pipe or a device may disturb it.
  struct stat Status;
  if (stat(Path.c_str(), &Status) != 0 || !S_ISREG(Status.st_mode))
    return false;
  try {
    return InputFile(Path).peek(0, Magic.size()) == Magic;
  } catch (const Error &) {
    return false;
  }
}

} // namespace acctwin::golden
