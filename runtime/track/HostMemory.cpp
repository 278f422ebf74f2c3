// Finds the mappings of host memory, and brings the ledger up to date for it.
#include "runtime/track/HostMemory.h"

#include <algorithm>

namespace acctwin::runtime {
namespace {

/// What this thread last found in a page, which a loop will come to again.
struct Recent {
  const Tracker *On;
  uint64_t Version;
  Range Host;
  /// Null if nothing in Host is mapped. Owning it would keep its device memory.
  TrackedBlock *Tracked;
  HostCopy *Copy;
};
thread_local std::array<Recent, 64> ByPage;

/// Owns the lock, or else says whether the caller does.
bool lock(std::unique_lock<std::mutex> &Lock, Tracker &On,
          const Tracker *Locked) {
  if (&On == Locked)
    return true;
  Lock = Locked ? std::unique_lock(On.Device.Mutex, std::try_to_lock)
                : std::unique_lock(On.Device.Mutex);
  return Lock.owns_lock();
}

/// Calls \p Visit with the block, the host copy and the offsets of each mapped
/// part of \p Memory.
void forEachMappingOn(Tracker &On, Range Memory, const Tracker *Locked,
                      auto Visit) {
  const PresentTable &Table = On.Device.Table;
  uint64_t Version = Table.version(), Page = Memory.Begin >> abi::PageShift;
  Recent &Last = ByPage[Page * 0x9E3779B97F4A7C15 >> 58];
  bool IsKnown =
      Last.On == &On && Last.Version == Version && Last.Host.contains(Memory);
  if (IsKnown && !Last.Tracked)
    return;
  if (Range Gap = IsKnown ? Range() : Table.gapAround(Memory.Begin);
      Gap.contains(Memory) && !Gap.empty()) {
    Last = {&On, Version, Gap};
    return;
  }
  std::unique_lock<std::mutex> Lock;
  if (!lock(Lock, On, Locked))
    return;
  if (IsKnown && Table.version() == Version) {
    Last.Tracked->recall();
    return Visit(*Last.Tracked, *Last.Copy, Memory.shifted(-Last.Copy->Base));
  }
  for (Range Rest = Memory;
       MappingRef Mapped = Rest.empty() ? nullptr : Table.findOverlap(Rest);
       Rest.Begin = Mapped->Host.End) {
    TrackedBlock &Tracked = trackedOf(*Mapped->Storage);
    HostCopy &Host = Tracked.hostCopyOf(*Mapped);
    Last = {&On, Table.version(), Mapped->Host, &Tracked, &Host};
    Visit(Tracked, Host, Mapped->offsetsOf(Rest.intersect(Mapped->Host)));
  }
}

void forEachMapping(Range Memory, const Tracker *Locked, auto Visit) {
  for (Tracker *Each = Tracker::first(); Each; Each = Each->Next)
    forEachMappingOn(*Each, Memory, Locked, Visit);
}

/// False only if no part of \p Part is newer on the device. It is quick for the
/// reads of a correct program.
bool mayBeBehind(TrackedBlock &Tracked, const HostCopy &Host, Range Part) {
  if (!Host.MayBeBehind || (Part.size() <= 16 && Host.Stores.has(Part.Begin) &&
                            Host.Stores.has(Part.End - 1)))
    return false;
  bool IsInPlace = Tracked.Owner.Device.Hardware->isReadInPlace();
  if (!IsInPlace && Tracked.HadUnseenResults)
    return true;
  Address Values =
      IsInPlace ? Tracked.Storage.begin() : Tracked.Reference.begin();
  return !equalBytes(Host.Base + Part.Begin, Values + Part.Begin, Part.size());
}

/// Now and then, stops watching the pages near \p Part in which nothing is
/// behind. Later stores there are found by their values, as in any other page.
void relaxAround(TrackedBlock &Tracked, HostCopy &Host, Range Part) {
  constexpr uint64_t Interval = 128, PageSize = 1U << abi::PageShift;
  if (!Host.MayBeBehind || ++Host.Accesses % Interval ||
      Tracked.HadUnseenResults || Tracked.mayHaveUnseenWrites())
    return;
  Address At = Host.Base + Part.Begin;
  for (Address Near : {At - PageSize, At, At + PageSize}) {
    Range Reach = PageWatch::reachOf(Near);
    if (!Host.memory().contains(Reach) || Host.MayBeBehind.isRelaxed(Near))
      continue;
    Runs Rest(Reach.shifted(-Host.Base));
    Rest.remove(Host.Stores.runs(Rest.extent()));
    if (std::ranges::none_of(
            Rest, [&](Range Run) { return mayBeBehind(Tracked, Host, Run); }))
      Host.MayBeBehind.relax(Near);
  }
}

void addBehind(TrackedBlock &Tracked, HostCopy &Host, Range Part,
               std::vector<Record> &Out) {
  relaxAround(Tracked, Host, Part);
  Range Whole = Tracked.widened(Part).intersect(Host.Part);
  if (!mayBeBehind(Tracked, Host, Whole))
    return;
  Tracked.settle(Host, Whole);
  ledger().forEach(Part.shifted(Host.Base),
                   [&](Range Bytes, State Now, const MarkRef &Why) {
                     if (isBehind(Now))
                       Out.push_back({Bytes, State::Behind, Why});
                   });
}

/// Adds what is left of \p Marked, and ends the rest of its record.
void addUnchanged(const Record &Marked, std::vector<Record> &Out) {
  const Mark &Why = *Marked.Why;
  if (Why.From->IsReported)
    return ledger().apply(Event::Write, Marked.Bytes);
  Runs Left(Marked.Bytes.shifted(-Why.Base));
  Address Values =
      addressOf(Why.Held->Values.get()) - (Why.Held->Memory.Begin - Why.Base);
  Runs Changed =
      findDifferences(Why.Base, Values, Left, *Why.From->Spelling.Type);
  ledger().apply(Event::Write, Why.Base, Changed);
  Left.remove(Changed);
  for (Range Run : Left)
    Out.push_back({Run.shifted(Why.Base), Marked.Now, Marked.Why});
}

void sortRecords(std::vector<Record> &Records) {
  std::ranges::sort(Records, {},
                    [](const Record &Each) { return Each.Bytes.Begin; });
}

} // namespace

std::vector<Record> checkedHostRecords(Range Memory) {
  std::vector<Record> Result;
  if (ledger().isClear(Memory))
    return Result;
  ledger().sharpen(Memory);
  for (Record &Each : ledger().records(Memory))
    if (isBehind(Each.Now))
      Result.push_back({Each.Bytes, State::Behind, std::move(Each.Why)});
    else if (Each.Why && Each.Why->Held)
      addUnchanged(Each, Result);
  return Result;
}

std::vector<Record> hostRecords(Range Memory, const Tracker *Locked) {
  std::vector<Record> Result;
  forEachMapping(Memory, Locked,
                 [&](TrackedBlock &Tracked, HostCopy &Host, Range Part) {
                   addBehind(Tracked, Host, Part, Result);
                 });
  for (Record &Each : checkedHostRecords(Memory))
    if (Each.Now != State::Behind)
      Result.push_back(std::move(Each));
  sortRecords(Result);
  return Result;
}

std::vector<Record> behindOtherDevices(Range Memory, const Tracker &Locked) {
  std::vector<Record> Result;
  for (Tracker *Each = Tracker::first(); Each; Each = Each->Next)
    if (Each != &Locked)
      forEachMappingOn(*Each, Memory, &Locked,
                       [&](TrackedBlock &Tracked, HostCopy &Host, Range Part) {
                         addBehind(Tracked, Host, Part, Result);
                       });
  sortRecords(Result);
  return Result;
}

void noteHostStore(Range Memory, const Tracker *Locked) {
  forEachMapping(Memory, Locked,
                 [](TrackedBlock &Tracked, HostCopy &Host, Range Part) {
                   if (Host.Ended)
                     return;
                   // What a library wrote earlier must not seem to come after
                   // this store.
                   if (Tracked.HadUnseenResults &&
                       Tracked.Owner.Device.Hardware->isReadInPlace())
                     Tracked.follow(Part);
                   Host.Stores.add(Part);
                   relaxAround(Tracked, Host, Part);
                 });
  if (!ledger().isClear(Memory))
    ledger().apply(Event::Write, Memory);
}

void noteHostMayStore(Range Memory) {
  forEachMapping(Memory, nullptr,
                 [](TrackedBlock &Tracked, HostCopy &Host, Range Part) {
                   if (!Host.MayBeBehind)
                     return;
                   Tracked.enterStores(Host, Part);
                   ledger().apply(Event::PeerMayWrite,
                                  Part.shifted(Tracked.Storage.begin()));
                 });
  if (!ledger().isClear(Memory))
    ledger().apply(Event::Write, Memory);
}

void forgiveHost(const Record &Reported, const Tracker *Locked) {
  if (Reported.Now == State::Behind)
    forEachMapping(Reported.Bytes, Locked,
                   [](TrackedBlock &, HostCopy &Host, Range) {
                     Host.MayBeBehind = {};
                     Host.BehindMark = nullptr;
                     ledger().apply(Event::Agree, Host.memory());
                   });
}

bool isMappedOnHost(Address Pointer) {
  bool Found = false;
  forEachMapping({Pointer, Pointer + 1}, nullptr,
                 [&](TrackedBlock &, HostCopy &, Range) { Found = true; });
  return Found;
}

Range hostObjectAround(Address Pointer) {
  Range Found;
  if (!PageWatch::mayCover({Pointer, Pointer + 1}, PageWatch::For::Lifetime))
    return Found;
  forEachMapping({Pointer, Pointer + 1}, nullptr,
                 [&](TrackedBlock &, HostCopy &Host, Range) {
                   if (!Host.Ended)
                     Found = Host.memory();
                 });
  if (!Found.empty())
    return Found;
  // The pointer may be to the current values that come before a marked one.
  MarkRef Next = ledger().firstMarkFrom(Pointer);
  return Next && Next->Held && Next->Held->Object.contains(Pointer)
             ? Next->Held->Object
             : Range();
}

Runs hostMemoryThatMayBeWrong() {
  Runs Result;
  if (!PageWatch::coversAnyAccess())
    return Result;
  for (Tracker *Each = Tracker::first(); Each; Each = Each->Next) {
    std::scoped_lock Lock(Each->Device.Mutex);
    Runs Own;
    for (const MappingRef &Mapped : Each->Device.Table.all())
      if (asItStands(*Mapped->Storage).hostCopyOf(*Mapped).MayBeBehind)
        Own.append(Mapped->Host);
    Result.add(Own);
  }
  Runs Marked;
  ledger().forEach({0, UINT64_MAX},
                   [&](Range Bytes, State, const MarkRef &Why) {
                     if (Why && Why->Held && !Why->From->IsReported)
                       Marked.append(Bytes);
                   });
  Result.add(Marked);
  return Result;
}

static void endMappings(Range Memory, const HostEnd &How) {
  forEachMapping(Memory, nullptr,
                 [&](TrackedBlock &Tracked, HostCopy &Host, Range) {
                   if (Host.Ended) {
                     Host.Ended->IsReallocated |= How.IsReallocated;
                     return;
                   }
                   Tracked.enterStores(Host, Host.Part);
                   Host.MayBeBehind = {};
                   Host.Ended = How;
                   ledger().apply(Event::Write, Host.memory());
                 });
}

void noteHostAllocation(Range Memory) {
  if (!Memory.Begin || !PageWatch::mayCover(Memory, PageWatch::For::Lifetime))
    return;
  endMappings(Memory, {.IsReallocated = true});
  if (!ledger().isClear(Memory))
    ledger().apply(Event::Write, Memory);
}

void noteHostRelease(Range Memory, const HostEnd &How) {

  endMappings(Memory, How);
  if (!ledger().isClear(Memory))
    ledger().apply(Event::Write, Memory);
}

void noteLostWrite(Range Host, const Label &Spelling, const Place &Region,
                   Address Base) {
  auto From = std::make_shared<Origin>(Origin::Kind::OwnCopy, Spelling, Region);
  Record Lost{Host, State::Stale,
              std::make_shared<Mark>(Mark{std::move(From), Base})};
  ledger().carry(
      {&Lost, 1},
      {.How = Passage::Kind::Stay, .Where = Region, .ValuesShift = 0});
}

bool wouldFetchLoseValues(Range Memory, const Tracker *Locked) {
  bool Loses = false;
  forEachMapping(Memory, Locked,
                 [&](TrackedBlock &Tracked, HostCopy &, Range Part) {
                   Tracked.enterHostWrites(Part);
                   Loses |= std::ranges::any_of(Tracked.deviceRecords(Part),
                                                isWrong, &Record::Now);
                 });
  return Loses;
}

} // namespace acctwin::runtime
