// Chooses between the kernel's log of writes and reading every byte.
#include "runtime/track/HostSearch.h"
#include "lib/compare/EqualPrefixes.h"
#include "lib/session/Session.h"

#include <cerrno>
#include <sys/mman.h>
#include <unistd.h>

namespace acctwin::runtime {

/// Reading less than this is as quick as asking the kernel.
constexpr uint64_t LongSearch = 16 << 10;
/// Reading this much takes as long as it does to restart a log.
constexpr uint64_t CostOfRestart = 256 << 10;
/// What the restarts that come in any case may add to each search.
constexpr uint64_t ShareOfRestart = 1 << 10;

static bool isMapped(Address Begin, uint64_t Size) {
  uint64_t Into = Begin % getpagesize();
  return !msync(pointerTo(Begin - Into), Size + Into, MS_ASYNC);
}

/// Leaves out the bytes of \p Within that other threads quickly find equal.
static void narrow(Address Host, Address Snapshot, Range Within, Runs &Rest) {
  if (Within.size() < 4 * Shares::LeastBytes ||
      !isMapped(Host + Within.Begin, Within.size())) {
    if (!equalBytes(Host + Within.Begin, Snapshot + Within.Begin,
                    Within.size()))
      Rest.append(Within);
    return;
  }
  EqualPrefixes Equal(pointerTo(Host + Within.Begin),
                      pointerTo(Snapshot + Within.Begin), Within.size(), 1);
  for (size_t Share = 0; Share < Equal.shares().size(); ++Share)
    Rest.append({Within.Begin + Equal.end(Share),
                 Within.Begin + Equal.shares().end(Share)});
}

Runs HostSearch::suspects() {
  Runs Result(Part);
  if (Log) {
    Runs Unwritten;
    for (Range Run : Log->unwritten())
      Unwritten.append({Run.Begin - Host, Run.End - Host});
    Result.remove(Unwritten);
  }
  if (Result.byteCount() < LongSearch) {
    LongSearches = BytesRead = 0;
    Patience = LeastPatience;
  } else {
    ++LongSearches;
    BytesRead += Result.byteCount();
  }
  // The restart that comes in any case finds writes that no log can see.
  if ((LongSearches < Patience || BytesRead < Patience * CostOfRestart) &&
      ++SinceRestart < (Part.size() + CostOfRestart) / ShareOfRestart)
    return Result;

  SinceRestart = LongSearches = BytesRead = 0;
  Patience = std::min(2 * Patience, MostPatience);
  if (!Log)
    Log = PageLog::open({Host + Part.Begin, Host + Part.End});
  if (!Log || !Log->restart()) {
    Log.reset();
    CanLog = false;
  }
  return Runs(Part);
}

Runs HostSearch::suspectsIn(Range Within) {
  return Within != Part || Part.size() < LongSearch || !CanLog ||
                 options().ScanHost
             ? Runs(Within)
             : suspects();
}

Runs HostSearch::findChanges(Address Snapshot, Range Within,
                             const ElementType &Type) {
  int Errno = errno;
  Runs Rest;
  for (Range Run : suspectsIn(Within))
    narrow(Host, Snapshot, Run, Rest);
  errno = Errno;
  if (Rest.empty())
    return {};

  // Pages and shares may end inside a scalar, which must be given whole.
  constexpr uint64_t LargestScalar = 32;
  Runs Wider;
  for (Range Run : Rest)
    Wider.append(
        Within.intersect({Run.Begin - std::min(Run.Begin, LargestScalar),
                          Run.End + LargestScalar}));
  return findDifferences(Host, Snapshot, Wider, Type);
}

// On this thread, where a section that is longer than its memory is a finding.
Runs HostSearch::findChangedStretches(Address Snapshot) {
  constexpr uint64_t Step = 64 << 10;
  int Errno = errno;
  if (Log)
    Log->forgetScan();
  Runs Changed;
  for (Range Run : Log ? suspectsIn(Part) : Runs(Part))
    for (uint64_t At = Run.Begin; At < Run.End; At += Step)
      if (Range Own = Run.intersect({At, At + Step});
          !equalBytes(Snapshot + At, Host + At, Own.size()))
        Changed.append(Own);
  errno = Errno;
  return Changed;
}

} // namespace acctwin::runtime
