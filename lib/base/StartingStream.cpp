// Notes both streams as the library loads.
#include "lib/base/StartingStream.h"

#include <array>
#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

namespace acctwin {
namespace {

std::string linkOf(int Number) {
  return "/proc/self/fd/" + std::to_string(Number);
}

struct Noted {
  explicit Noted(int Stream)
      : File(identityOf(Stream)),
        Handle(open(linkOf(Stream).c_str(), O_PATH | O_CLOEXEC)) {
    std::error_code Ignored;
    Name = std::filesystem::read_symlink(linkOf(Stream), Ignored);
  }

  std::optional<FileIdentity> File;
  /// Unlike a duplicate, this does not keep a pipe's reader waiting for us.
  Descriptor Handle;
  std::string Name; ///< For when the program has closed Handle too.
};

/// Never destroyed: the summary follows static destructors.
Noted &noted(int Stream) {
  static auto &Both =
      *new std::array{Noted(STDOUT_FILENO), Noted(STDERR_FILENO)};
  return Both.at(Stream - STDOUT_FILENO);
}

[[gnu::constructor(101)]] void noteStreams() { noted(STDERR_FILENO); }

} // namespace

StartingStream::StartingStream(int Stream) {
  Noted &Start = noted(Stream);
  if (!Start.File)
    return;
  // After `2>&1`, either number will do.
  for (int Candidate : {Stream, STDOUT_FILENO, STDERR_FILENO})
    if (identityOf(Candidate) == Start.File) {
      Number = Candidate;
      return;
    }
  for (const std::string &Path : {linkOf(Start.Handle.get()), Start.Name})
    if (Number < 0 && identityOf(Path) == Start.File) {
      Reopened = Descriptor(Path, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY);
      Number = Reopened.get();
    }
}

} // namespace acctwin
