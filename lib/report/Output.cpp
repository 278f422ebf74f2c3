// Writes reports with system calls, which work at any stage of exit.
#include "lib/report/Output.h"
#include "lib/base/Error.h"
#include "lib/golden/InputFile.h"
#include "lib/report/Colour.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <utility>

namespace acctwin {

static std::string cannotWrite(const std::string &Path) {
  const char *Cause = std::strerror(errno);
  return "cannot write the report '" + Path + "': " + Cause;
}

Output::Output(const std::string &Path) {
  // Opening these anew would empty a file that the shell redirected them to.
  if (Path == "/dev/stdout" || Path == "/dev/stderr") {
    Descriptor = Path == "/dev/stdout" ? STDOUT_FILENO : STDERR_FILENO;
    return;
  }
  if (golden::isGoldenFile(Path))
    throw Error("cannot write the report '" + Path + "': it is a golden file");
  Descriptor = open(Path.c_str(),
                    O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
  if (Descriptor < 0)
    throw Error(cannotWrite(Path));
  OwnedPath = Path;
}

Output::Output(Output &&Other) noexcept
    : Descriptor(std::exchange(Other.Descriptor, -1)),
      OwnedPath(std::exchange(Other.OwnedPath, {})),
      Problem(std::move(Other.Problem)) {}

Output::~Output() {
  if (!OwnedPath.empty())
    close(Descriptor);
}

bool Output::isStandardError() const { return Descriptor == STDERR_FILENO; }

bool Output::write(std::string_view Text) {
  int ProgramErrno = errno;
  while (isOpen() && !Text.empty()) {
    ssize_t Written = ::write(Descriptor, Text.data(), Text.size());
    if (Written >= 0) {
      Text.remove_prefix(Written);
    } else if (errno == EAGAIN) {
      pollfd Waiting{Descriptor, POLLOUT, 0};
      poll(&Waiting, 1, -1);
    } else if (errno != EINTR) {
      if (!OwnedPath.empty())
        Problem = cannotWrite(OwnedPath);
      break;
    }
  }
  errno = ProgramErrno;
  return Text.empty();
}

bool Output::writeLines(std::string_view Lines) {
  int ProgramErrno = errno;
  bool IsColoured = text::wantsColour(Descriptor);
  errno = ProgramErrno;
  return IsColoured ? write(text::coloured(Lines)) : write(Lines);
}

} // namespace acctwin
