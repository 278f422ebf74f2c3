// The calls by which host code tells the runtime what it does to watched
// memory.
#include "acctwin/abi/Host.h"
#include "runtime/api/RuntimeEntry.h"
#include "runtime/device/Context.h"
#include "runtime/library/Models.h"
#include "runtime/track/HostMemory.h"

#include <cerrno>

namespace acctwin::runtime {

/// Runs \p Check, unless a kernel has called a function that has only a host
/// version, or the caller is a signal's handler, which may have interrupted
/// malloc() or the runtime.
static void onHost(auto Check) {
  if (Context::Current || InsideRuntime::now() || RuntimeScope::isInHandler())
    return;
  RuntimeEntry Entered;
  int Errno = errno;
  Check();
  errno = Errno;
}

/// A statement in a system header is given the place of the user's call.
static Statement inUsersCode(const Statement &Access) {
  return withFlags(Access.Flags & Statement::InLibrary && __acctwin_caller
                       ? *__acctwin_caller
                       : Access,
                   Access.Flags);
}

static bool hasChecks(const void *Callee) {
  Address Entry = addressOf(Callee);
  return loadPointer(Entry - Entry % abi::CheckedAlignment) ==
         abi::CheckedPrefix;
}

static const CallModel &modelAt(abi::LibrarySite &Site, const void *Callee) {
  std::atomic_ref Known(Site.State);
  if (void *None = nullptr; !Known.load(std::memory_order_acquire))
    if (auto *Made = new CallModel(modelOf(Site.Name, Callee));
        !Known.compare_exchange_strong(None, Made))
      delete Made;
  return *static_cast<CallModel *>(Known.load(std::memory_order_acquire));
}

/// The wrong values among the arguments of this thread's call.
struct PassedValue {
  Statement Call;
  uint64_t Index;
  Parcel Moved;
  std::string Values;
  /// A callee may never ask, as a variadic one does not.
  unsigned AsksLeft = abi::LibrarySite::MostArguments;
};
static std::vector<PassedValue> &passedValues() {
  static thread_local std::vector<PassedValue> Own;
  return Own;
}

} // namespace acctwin::runtime

using namespace acctwin;
using namespace acctwin::runtime;

uint32_t __acctwin_watched_pages[abi::WatchedPageCount];
__thread Statement *__acctwin_caller;
__thread uint32_t __acctwin_passing;

void __acctwin_host_access(Statement *Access, const void *At, uint64_t Size) {
  if (PageWatch::mayCover(rangeOf(At, Size)))
    onHost([&] { checkHostAccess(inUsersCode(*Access), rangeOf(At, Size)); });
}

void __acctwin_host_copy(Statement *Copy, const void *To, const void *From,
                         uint64_t Size, uint32_t *) {
  onHost([&] {
    Statement Own = inUsersCode(*Copy);
    unpack(Own, pack(Own, rangeOf(From, Size)), addressOf(To), CopyIs::ToCome);
  });
}

void __acctwin_host_pass(Statement *Call, const void *Callee, const void *From,
                         uint64_t Size, uint64_t Index) {
  onHost([&] {
    Statement Own = inUsersCode(*Call);
    if (Callee && !hasChecks(Callee))
      return checkHostAccess(Own, rangeOf(From, Size));
    Parcel Moved = pack(Own, rangeOf(From, Size));
    if (Moved.Records.empty())
      return;

    std::erase_if(passedValues(),
                  [&](const PassedValue &Old) { return Old.Index == Index; });
    passedValues().push_back({Own,
                              Index,
                              std::move(Moved),
                              {static_cast<const char *>(From), Size}});
    __acctwin_passing = passedValues().size();
  });
}

void __acctwin_host_receive(const void *To, uint64_t Size, uint64_t Index) {
  onHost([&] {
    std::erase_if(passedValues(), [&](PassedValue &Each) {
      if (Each.Index == Index &&
          Each.Values == std::string_view(static_cast<const char *>(To), Size))
        unpack(Each.Call, Each.Moved, addressOf(To), CopyIs::Done);
      return Each.Index == Index || --Each.AsksLeft == 0;
    });
    __acctwin_passing = passedValues().size();
  });
}

void __acctwin_host_allocate(const void *At, uint64_t Size) {
  onHost([&] { noteHostAllocation(rangeOf(At, Size)); });
}

void __acctwin_host_free(Statement *Call, const void *At) {
  onHost([&] {
    if (Range Known = hostObjectAround(addressOf(At)); !Known.empty())
      noteHostRelease(Known, {placeOf(inUsersCode(*Call))});
  });
}

void __acctwin_host_leave(Statement *Return, const void *At, uint64_t Size) {
  onHost([&] {
    if (PageWatch::mayCover(rangeOf(At, Size), PageWatch::For::Lifetime))
      noteHostRelease(rangeOf(At, Size), {placeOf(*Return), true});
  });
}

void *__acctwin_library_begin(abi::LibrarySite *Site, const void *Callee,
                              const uint64_t *Arguments) {
  CallEnding Ending;
  onHost([&] {
    if (const CallModel &Model = modelAt(*Site, Callee);
        Model && !hasChecks(Callee))
      Ending = Model({withFlags(inUsersCode(*Site->Where), 0),
                      Site->Name,
                      {Arguments, Site->Count},
                      Site->Pointers,
                      Site->Descriptors});
  });
  return Ending ? new CallEnding(std::move(Ending)) : nullptr;
}

void __acctwin_library_end(void *Pending, uint64_t Result) {
  endRehearsal(Rehearsal::End::Returned);
  std::unique_ptr<CallEnding> Ending(static_cast<CallEnding *>(Pending));
  onHost([&] { (*Ending)(Result); });
}
