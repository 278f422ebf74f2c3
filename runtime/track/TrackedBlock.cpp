// Turns changes of value into events of the ledger.
#include "runtime/track/TrackedBlock.h"
#include "lib/compare/Shares.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/site/Places.h"
#include "runtime/site/Step.h"
#include "runtime/track/FillPattern.h"
#include "runtime/track/Tracker.h"

namespace acctwin::runtime {

HostCopy::HostCopy(const Mapping &Mapped)
    : Base(Mapped.toHost(Mapped.Storage->begin())),
      Part(Mapped.offsetsOf(Mapped.Host)), MappedAt(Mapped.MappedAt),
      Search(Base, Part), Lifetime(findsCauses() ? Mapped.Host : Range(),
                                   PageWatch::For::Lifetime) {}

void HostCopy::forgetStores(Range Offsets) {
  MayBeBehind.tighten();
  Stores.remove(Offsets == Part ? Range{0, UINT64_MAX} : Offsets);
}

TrackedBlock::TrackedBlock(Block &Storage, Tracker &Owner,
                           std::optional<uint16_t> Fill)
    : Storage(Storage), Owner(Owner), Reference(Storage, Fill),
      FollowedLaunches(Owner.UnseenLaunches) {}

TrackedBlock::~TrackedBlock() {
  ledger().apply(Event::Write, Storage.memory());
}

HostCopy &TrackedBlock::addHostCopy(const Mapping &Mapped) {
  Range Part = Mapped.offsetsOf(Mapped.Host);
  HostCopy &Added = HostsByEnd.try_emplace(Part.End, Mapped).first->second;
  if (std::optional<KeptSnapshot> Kept = takeKeptSnapshot(Mapped.Host);
      Kept && Part == whole()) {
    Reference.exchangeSnapshot(std::move(Kept->Memory));
    Added.Search = std::move(Kept->Search);
  }
  Reference.makeSnapshot(Mapped.Host.Begin);
  Reference.renewSnapshot(Added.Search);
  UnsentMark = UnsetMark = nullptr;
  return Added;
}

void TrackedBlock::removeHostCopy(HostCopy &Removed) {
  // Memory from acc_malloc lives on, with no peer to be behind.
  if (Storage.size() != Removed.Part.size() || Storage.Exposed) {
    Runs Unset = bytesThat(isUnset, Removed.Part);
    ledger().apply(Event::Agree, Removed.Part.shifted(Storage.begin()));
    markUnset(Unset);
  } else if (Removed.IsWorkArray && !Removed.Ended) {
    Standing = nullptr;
    keepSnapshot({Reference.exchangeSnapshot({}), std::move(Removed.Search)});
  }
  HostsByEnd.erase(uint64_t(Removed.Part.End));
}

HostCopy &TrackedBlock::hostCopyOf(const Mapping &Mapped) {
  return HostsByEnd.at(Mapped.offsetsOf(Mapped.Host).End);
}

Runs TrackedBlock::hostedBytes() const {
  Runs Result;
  for (const auto &[End, Host] : HostsByEnd)
    Result.append(Host.Part);
  return Result;
}

void TrackedBlock::forEachHostCopy(Range Part, auto Visit) {
  for (auto It = HostsByEnd.upper_bound(Part.Begin);
       It != HostsByEnd.end() && It->second.Part.Begin < Part.End; ++It)
    Visit(It->second, Part.intersect(It->second.Part));
}

Runs TrackedBlock::differences(Address Left, Address Right,
                               const Runs &Within) const {
  return findDifferences(Left, Right, Within, *Storage.Spelling.Type);
}

Runs TrackedBlock::bytesThat(bool (*Test)(State), Range Part) const {
  Runs Result;
  ledger().forEach(Part.shifted(Storage.begin()),
                   [&](Range Bytes, State Now, const MarkRef &) {
                     if (Test(Now))
                       Result.append(Bytes.shifted(-Storage.begin()));
                   });
  return Result;
}

MarkRef TrackedBlock::makeMark(Origin::Kind What, const HostCopy *Host,
                               Address Base) const {
  auto From = std::make_shared<Origin>(What, Storage.Spelling, LastWriter);
  From->Home = Base;
  if (Host) {
    From->MappedAt = Host->MappedAt;
    From->LastMove = Host->LastMove;
    From->Section = Host->memory();
  }
  return std::make_shared<Mark>(Mark{std::move(From), Base});
}

const MarkRef &TrackedBlock::deviceMark(Origin::Kind What, MarkRef &Known) {
  if (!Known || Known->From->IsReported ||
      Known->From->Spelling.Type != Storage.Spelling.Type)
    Known = makeMark(
        What, HostsByEnd.size() == 1 ? &HostsByEnd.begin()->second : nullptr,
        Storage.begin());
  return Known;
}

void TrackedBlock::markUnset(const Runs &Bytes) {
  if (!Bytes.empty())
    ledger().apply(Event::Create, Storage.begin(), Bytes,
                   deviceMark(Origin::Kind::NeverSet, UnsetMark));
}

void TrackedBlock::markUnsent(const Runs &Bytes) {
  if (!Bytes.empty())
    ledger().apply(Event::PeerWrite, Storage.begin(), Bytes,
                   deviceMark(Origin::Kind::NotSent, UnsentMark));
}

bool TrackedBlock::isClear() {
  uint64_t Now = Ledger::version();
  if (ClearAt != Now && ledger().isClear(Storage.memory()))
    ClearAt = Now;
  return ClearAt == Now;
}

Runs TrackedBlock::stillLent(const Runs &Sifted) const {
  Runs Result;
  if (Standing && Standing->lends())
    for (Range Part : Sifted)
      for (Range Run : Standing->leftUnset(Part))
        Result.append(Run);
  return Result;
}

void TrackedBlock::enterStores(HostCopy &Host, Range Part) {
  if (Host.Stores.empty())
    return;
  markUnsent(Host.Stores.runs(Part));
  Host.forgetStores(Part);
}

void TrackedBlock::enterHostWrites(Range Part) {
  forEachHostCopy(Part, [&](HostCopy &Host, Range Common) {
    if (Host.Ended || Host.IsHome)
      return;
    if (!Host.Stores.empty())
      recall();
    // A store that was reported may have been of a stale value, and keeps its
    // mark. Only this thread can survive a read of freed memory.
    for (Range Run : Host.Stores.runs(Common))
      copyBytes(Reference.changeSnapshot() + Run.Begin, Host.Base + Run.Begin,
                Run.size());
    enterStores(Host, Common);
    Runs Changed = Host.Search.findChanges(Reference.snapshot(), Common,
                                           *Storage.Spelling.Type);
    if (Changed.empty())
      return;
    recall();
    Changed.copy(Reference.changeSnapshot(), Host.Base);
    if (!ledger().isClear(Common.shifted(Host.Base)))
      ledger().apply(Event::Write, Host.Base, Changed);
    markUnsent(Changed);
  });
}

void TrackedBlock::follow(Range Part) {
  if (Standing && Standing->lends())
    recall();
  if (findStrays(*this, Part))
    return;
  Runs Changed = Reference.followDevice(Part);
  if (Changed.empty())
    return;
  recall();
  forEachHostCopy(Part, [](HostCopy &Host, Range) { Host.IsSettled = false; });
  if (ledger().isClear(Part.shifted(Storage.begin())))
    return;
  ledger().apply(Event::Write, Storage.begin(), Changed);
  Runs Filled = bytesThat(isUnset, Part);
  Filled.remove(findFillPattern(Storage, Filled));
  ledger().apply(Event::Write, Storage.begin(), Filled);
}

bool TrackedBlock::mayHaveUnseenWrites() const {
  return Storage.Exposed || FollowedLaunches != Owner.UnseenLaunches;
}

// Where both sides have changed a value in an unknown order, the device's
// stands.
void TrackedBlock::catchUp() {
  Stopwatch Timer(Phase::Upkeep);
  enterHostWrites(whole());
  if (mayHaveUnseenWrites())
    follow(whole());
  FollowedLaunches = Owner.UnseenLaunches;
  WasGivenToLibrary = false;
}

void TrackedBlock::forgetResults(const HostCopy &Host, Range Part) {
  // The records that say Behind are only kept from an earlier search, perhaps
  // of another device.
  if (!ledger().isClear(Part.shifted(Host.Base)))
    ledger().apply(Event::Agree, Part.shifted(Host.Base));
}

Runs TrackedBlock::findResults(HostCopy &Host, Range Part) {
  forgetResults(Host, Part);
  if (!Host.MayBeBehind)
    return {};
  Runs Candidates(Part);
  // Where a standing loan's block is still unset, the two are equal.
  if (!Standing)
    Candidates.remove(
        bytesThat([](State Now) { return Now != State::Stale; }, Part));
  return differences(Reference.begin(), Reference.snapshot(), Candidates);
}

const MarkRef &TrackedBlock::behindMark(HostCopy &Host) {
  if (!Host.BehindMark)
    Host.BehindMark = makeMark(Origin::Kind::NotFetched, &Host, Host.Base);
  return Host.BehindMark;
}

void TrackedBlock::enterResults(HostCopy &Host, Range Part) {
  Runs Newer = findResults(Host, Part);
  if (Newer.empty())
    return;
  ledger().sharpen(Newer.extent().shifted(Host.Base));
  ledger().apply(Event::PeerWrite, Host.Base, Newer, behindMark(Host));
}

void TrackedBlock::settle(HostCopy &Host, Range Part) {
  if (Host.MayBeBehind) {
    enterHostWrites(Part);
    // Each read of a GPU's memory is a copy, so it is read once and whole.
    if (Owner.Device.Hardware->isReadInPlace() && mayHaveUnseenWrites())
      follow(Part);
    else if (WasGivenToLibrary || FollowedLaunches != Owner.UnseenLaunches)
      catchUp();
  }
  enterResults(Host, Part);
}

std::vector<Record> TrackedBlock::deviceRecords(Range Part) {
  if (ledger().isClear(Part.shifted(Storage.begin())))
    return {};
  Runs Equal = bytesThat([](State Now) { return Now == State::Behind; }, Part);
  Equal.remove(
      differences(Storage.read(Equal.extent()), Reference.snapshot(), Equal));
  ledger().apply(Event::Agree, Storage.begin(), Equal);
  return ledger().records(Part.shifted(Storage.begin()));
}

void TrackedBlock::noteResults(const Place &Writer) {
  if (!findsCauses())
    return;
  LastWriter = Writer;
  for (auto &[End, Host] : HostsByEnd) {
    Host.BehindMark = nullptr;
    Host.IsSettled = false;
    Host.MayBeBehind.tighten();
    if (Reference.hasDiverged() || Host.Ended)
      Host.MayBeBehind = {};
    else if (!Host.MayBeBehind)
      Host.MayBeBehind = PageWatch(Host.memory());
  }
}

void TrackedBlock::noteUnseenResults(const Place &Writer) {
  HadUnseenResults = true;
  noteResults(Writer);
}

void TrackedBlock::noteMoved(HostCopy &Host, Range Part) {
  if (!Host.IsHome)
    copyInShares(pointerTo(Reference.changeSnapshot() + Part.Begin),
                 pointerTo(Host.Base + Part.Begin), Part.size());
  Host.IsWorkArray = false;
  Host.LastMove = Step::current().Where;
  Host.BehindMark = nullptr;
  Host.forgetStores(Part);
  if (Part != Host.Part)
    return;
  Host.MayBeBehind = {};
  Host.Outlived.reset();
  HadUnseenResults = false;
  if (IsMeantForLibrary)
    Owner.watchAtNextLibraryCall(Storage);
}

} // namespace acctwin::runtime
