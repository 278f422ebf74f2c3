// A process that calls exec always signals its parent as it ends. So its parent
// is a go-between, which shares our memory and itself ends with no signal.
#include "lib/base/Command.h"
#include "lib/base/Descriptor.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// Sanitizers take a call of clone() itself for a fork.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] decltype(clone) __clone;

namespace acctwin {
namespace {

struct Request {
  std::vector<char *> Words;
  posix_spawn_file_actions_t Actions{};
  int Failure = 0;
};

int goBetween(void *Given) {
  auto &Asked = *static_cast<Request *>(Given);
  pid_t Child = 0;
  // An empty environment has nothing to preload and no debuginfod server.
  std::array<char *, 1> Environment{};
  Asked.Failure = posix_spawn(&Child, Asked.Words[0], &Asked.Actions, nullptr,
                              Asked.Words.data(), Environment.data());
  if (!Asked.Failure)
    waitpid(Child, nullptr, 0);
  return 0;
}

void run(Request &Asked) {
  std::vector<std::byte> Stack(256 << 10);
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  pid_t Between = __clone(goBetween, Stack.data() + Stack.size(),
                          CLONE_VM | CLONE_VFORK | CLONE_UNTRACED, &Asked);
  if (Between < 0)
    Asked.Failure = errno;
  else
    waitpid(Between, nullptr, __WCLONE);
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
}

} // namespace

std::optional<std::string> outputOf(std::vector<std::string> Command) {
  Descriptor Output(memfd_create("output", MFD_CLOEXEC));
  if (!Output.isOpen())
    return std::nullopt;
  Request Asked{std::vector<char *>(Command.size() + 1)};
  std::ranges::transform(Command, Asked.Words.begin(),
                         [](std::string &Word) { return Word.data(); });
  posix_spawn_file_actions_init(&Asked.Actions);
  posix_spawn_file_actions_adddup2(&Asked.Actions, Output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&Asked.Actions, STDERR_FILENO, "/dev/null",
                                   O_WRONLY, 0);
  run(Asked);
  posix_spawn_file_actions_destroy(&Asked.Actions);
  if (Asked.Failure) {
    errno = Asked.Failure;
    return std::nullopt;
  }
  std::string Text(std::max<off_t>(lseek(Output.get(), 0, SEEK_END), 0), '\0');
  if (pread(Output.get(), Text.data(), Text.size(), 0) < 0)
    return std::nullopt;
  return Text;
}

} // namespace acctwin
