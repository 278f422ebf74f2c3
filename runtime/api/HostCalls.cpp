// The calls by which host code tells the runtime what it does to watched
// memory.
#include "runtime/api/RuntimeEntry.h"
#include "runtime/device/Context.h"
#include "runtime/host/HostAccess.h"
#include "runtime/track/HostMemory.h"

#include <cerrno>

namespace acctwin::runtime {

/// Runs \p Check, unless a kernel has called a function that has only a host
/// version, or a signal handler has interrupted the runtime.
static void onHost(auto Check) {
  if (Context::Current || InsideRuntime::now())
    return;
  RuntimeEntry Entered;
  int Errno = errno;
  Check();
  errno = Errno;
}

/// A statement in a system header is given the place of the user's call.
static Statement inUsersCode(const Statement &Access) {
  Statement Own = Access.Flags & Statement::InLibrary && __acctwin_caller
                      ? *__acctwin_caller
                      : Access;
  Own.Flags = Access.Flags;
  return Own;
}

} // namespace acctwin::runtime

using namespace acctwin;
using namespace acctwin::runtime;

uint32_t __acctwin_watched_pages[abi::WatchedPageCount];
__thread Statement *__acctwin_caller;

void __acctwin_host_access(Statement *Access, const void *At, uint64_t Size) {
  onHost([&] { checkHostAccess(inUsersCode(*Access), rangeOf(At, Size)); });
}

void __acctwin_host_forget(const void *At, uint64_t Size) {
  onHost([&] {
    if (At && PageWatch::mayCover(rangeOf(At, Size)))
      noteHostRelease(rangeOf(At, Size), {.IsStack = true});
  });
}
