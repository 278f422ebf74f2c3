// Turns the reads, writes and copies of host code into events and findings.
#include "runtime/host/HostAccess.h"
#include "lib/session/Session.h"
#include "runtime/track/HostMemory.h"
#include "runtime/track/WrongValues.h"

namespace acctwin::runtime {

bool checkHostQueues(const Statement &Access, Range Memory) {
  for (Tracker *Each = Tracker::first(); Each; Each = Each->Next)
    if (Each->Order.checkHost(Access, Memory))
      return true;
  return false;
}

bool checkRead(const Statement &Access, std::span<const Record> Wrong,
               Range Memory, Reach Side, const Tracker *Locked) {
  if (Wrong.empty())
    return false;
  // A suppressed read leaves the bytes wrong, for other statements to meet.
  struct Suppressed {
    const char *File;
    uint32_t Line;
    std::shared_ptr<const Origin> From;
    bool operator==(const Suppressed &) const = default;
  };
  static thread_local std::array<Suppressed, 16> ByLine;
  Suppressed &Last = ByLine[Access.Line % ByLine.size()];
  if (Last.From && std::ranges::all_of(Wrong, [&](const Record &Each) {
        return Each.Why &&
               Last == Suppressed{Access.File, Access.Line, Each.Why->From};
      }))
    return true;
  bool OnHost = Side == Reach::HostOnly;
  auto Found = findWrongUse(
      Wrong, Memory,
      {OnHost ? ValueUse::By::Host : ValueUse::By::DeviceLibrary,
       placeOf(Access), Access.Text, (Access.Flags & Statement::Copies) != 0});
  if (!Found)
    return false;
  const Record &Used = *Found->second;
  if (isSuppressed(Found->first)) {
    Last = {Access.File, Access.Line, Used.Why->From};
    report(Found->first);
    return true;
  }
  if (Remedy &Cure = Found->first.Cure; Cure.What == Remedy::Kind::Fetch)
    Cure.IsMixed = wouldFetchLoseValues(Used.Why->From->Section, Locked);
  Used.Why->From->IsReported = true;
  if (OnHost)
    forgiveHost(Used, Locked);
  report(Found->first);
  return Found->first.Level == Severity::Error;
}

bool visitDeviceMemory(const Statement &Access, Address Pointer,
                       const std::function<void(TrackedBlock &)> &Visit) {
  // Addresses that were found to be the host's, with no block exposed since.
  struct HostMemory {
    uint64_t Exposures;
    Range Memory;
  };
  static thread_local std::array<HostMemory, 8> ByPage;
  uint64_t Exposures = Tracker::exposureCount();
  Address Page = Pointer >> abi::PageShift;
  HostMemory &Known = ByPage[Page % ByPage.size()];
  if (!Exposures ||
      (Known.Exposures == Exposures && Known.Memory.contains(Pointer)))
    return false;
  Range Whole{Page << abi::PageShift, (Page + 1) << abi::PageShift};
  bool SharesPage = false;
  for (Tracker *Each = Tracker::first(); Each; Each = Each->Next) {
    std::scoped_lock Lock(Each->Device.Mutex);
    if (const RetiredBlock *Gone = Each->findRetired(Pointer)) {
      report(useOfRetired(*Gone, placeOf(Access)));
      return true;
    }
    if (BlockRef Storage = Each->Device.Memory.findOwn(Pointer);
        Storage && Storage->memory().contains(Pointer)) {
      Visit(Each->track(*Storage));
      return true;
    }
    SharesPage |= Each->hasMemoryIn(Whole);
  }
  if (!SharesPage)
    Known = {Exposures, Whole};
  return false;
}

static void accessDevice(const Statement &Access, TrackedBlock &Tracked,
                         Range Memory, Reach Allowed) {
  Block &Storage = Tracked.Storage;
  Memory = Memory.intersect(Storage.memory());
  Range Part = Memory.shifted(-Storage.begin());
  Place Where = placeOf(Access);
  if (Allowed == Reach::HostOnly) {
    Finding Found = hostUseOfDeviceAddress(Storage, Memory.Begin, Where);
    if (!Tracked.Owner.Device.Hardware->isReadInPlace())
      reportFatal(Found);
    return report(Found);
  }
  bool IsEarly = Tracked.Owner.Order.checkLibrary(Access, Storage, Part);
  Tracked.enterHostWrites(Part);
  if (Access.Flags & Statement::Writes) {
    ledger().apply(Event::Write, Memory);
    Tracked.WasGivenToLibrary = true;
    Tracked.noteUnseenResults(Where);
  } else if (!IsEarly && !ledger().isClear(Memory)) {
    Part = Tracked.widened(Part);
    Tracked.follow(Part);
    checkRead(Access, Tracked.deviceRecords(Part), Memory, Reach::DeviceToo);
  }
}

static bool checkDeviceAddress(const Statement &Access, Range Memory,
                               Reach Allowed) {
  return Tracker::exposureCount() &&
         visitDeviceMemory(Access, Memory.Begin, [&](TrackedBlock &Tracked) {
           accessDevice(Access, Tracked, Memory, Allowed);
         });
}

void checkHostAccess(const Statement &Access, Range Memory, Reach Allowed) {
  if (!PageWatch::mayCover(Memory) ||
      checkDeviceAddress(Access, Memory, Allowed))
    return;
  bool IsEarly = checkHostQueues(Access, Memory);
  if (Access.Flags & Statement::Writes)
    noteHostStore(Memory);
  else if (!IsEarly)
    checkRead(Access, hostRecords(Memory), Memory, Reach::HostOnly);
}

void notePossibleStore(const Statement &Access, Range Memory) {
  if (!PageWatch::mayCover(Memory))
    return;
  bool IsOnDevice =
      visitDeviceMemory(Access, Memory.Begin, [&](TrackedBlock &Tracked) {
        Memory = Memory.intersect(Tracked.Storage.memory());
        Tracked.enterHostWrites(Memory.shifted(-Tracked.Storage.begin()));
        ledger().apply(Event::MayWrite, Memory);
        Tracked.WasGivenToLibrary = true;
        Tracked.noteUnseenResults(placeOf(Access));
      });
  if (!IsOnDevice)
    noteHostMayStore(Memory);
}

void checkValueUse(const Statement &Access, Range Memory,
                   const Tracker &Locked) {
  if (!checkHostQueues(Access, Memory))
    checkRead(Access, hostRecords(Memory, &Locked), Memory, Reach::HostOnly,
              &Locked);
}

Parcel pack(const Statement &Copy, Range Source) {
  Statement Read = withFlags(Copy, Statement::Copies);
  if (!PageWatch::mayCover(Source) ||
      checkDeviceAddress(Read, Source, Reach::HostOnly) ||
      checkHostQueues(Read, Source))
    return {Source};
  return {Source, hostRecords(Source)};
}

void unpack(const Statement &Copy, Parcel Moved, Address To, CopyIs When) {
  Address Shift = To - Moved.Source.Begin;
  Statement Write = withFlags(Copy, Statement::Copies | Statement::Writes);
  if (Moved.Records.empty())
    return checkHostAccess(Write, Moved.Source.shifted(Shift));
  // An old value that comes back to its own place is no news for the device.
  Runs Stored(Moved.Source), Returning;
  std::erase_if(Moved.Records, [&](const Record &Each) {
    const Mark &Why = *Each.Why;
    bool Returns = Why.From->What == Origin::Kind::NotFetched &&
                   Why.Newer == Fate::Kept &&
                   Why.Base + Shift == Why.From->Home &&
                   isMappedOnHost(Each.Bytes.Begin + Shift);
    if (Returns)
      Returning.append(Each.Bytes);
    return Returns;
  });
  Stored.remove(Returning);
  for (Range Run : Stored)
    checkHostAccess(Write, Run.shifted(Shift));
  ledger().carry(Moved.Records,
                 {.How = Passage::Kind::Copy,
                  .Where = placeOf(Copy),
                  .Shift = Shift,
                  .ValuesShift = When == CopyIs::Done ? Shift : 0,
                  .Buffer = To});
}

} // namespace acctwin::runtime
