// Keeps a reference copy in step with the device and the host.
#include "runtime/track/ReferenceCopy.h"
#include "lib/compare/Shares.h"
#include "lib/session/Session.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/device/Arena.h"
#include "runtime/device/Gangs.h"

#include <algorithm>
#include <atomic>
#include <fmt/core.h>

namespace acctwin::runtime {
namespace {

std::atomic<bool> Keeping = false;

struct References {
  /// Unlike the device's redzones, so that a read outside a section gives the
  /// two sides different values.
  Arena Memory{0x4141};
  std::mutex Mutex;
  /// What to add to an address in a reference to get the device's.
  IntervalMap<Address> Shifts;
};

References &references() {
  static auto &All = *new References;
  return All;
}

[[noreturn]] void failForMemory(const Block &Of) {
  failTool(fmt::format("out of host memory for the reference copy of {}, which "
                       "has {} bytes",
                       Of.Spelling.quote(Of.memory()), Of.size()));
}

std::unique_ptr<std::byte[]> allocateLike(const Block &Of) {
  std::unique_ptr<std::byte[]> Result(new (std::nothrow) std::byte[Of.size()]);
  if (!Result)
    failForMemory(Of);
  return Result;
}

void copyLarge(Address To, Address From, uint64_t Size) {
  copyInShares(pointerTo(To), pointerTo(From), Size);
}

} // namespace

bool keepsReferences() { return Keeping.load(std::memory_order_relaxed); }
void startKeepingReferences() {
  setShareRunner(runShares);
  Keeping = true;
}

ReferenceCopy::ReferenceCopy(Block &Of)
    : Storage(Of), Values(references().Memory.allocate(Of.size(), Of.begin())) {
  if (!Values)
    failForMemory(Of);
  copyLarge(Values, Of.read(whole()), Of.size());
  std::scoped_lock Lock(references().Mutex);
  references().Shifts.insert({Values, Values + Of.size() + 1},
                             Of.begin() - Values);
}

ReferenceCopy::~ReferenceCopy() {
  std::scoped_lock Lock(references().Mutex);
  references().Shifts.erase(Values);
  references().Memory.release({Values, Values + Storage.size()});
  if (Snapshot)
    references().Memory.release({Snapshot, Snapshot + Storage.size()});
}

ReferenceCopy &ReferenceCopy::of(Block &Of) {
  if (!Of.Notes) {
    Stopwatch Timer(Phase::Upkeep);
    Of.Notes = std::make_unique<ReferenceCopy>(Of);
  }
  return referenceOf(Of);
}

Address ReferenceCopy::deviceAddressOf(Address Pointer) {
  std::scoped_lock Lock(references().Mutex);
  const Address *Shift = references().Shifts.find(Pointer);
  return Shift ? Pointer + *Shift : 0;
}

bool ReferenceCopy::isOverrun() const {
  return references().Memory.isOverrun({Values, Values + Storage.size()});
}

Runs ReferenceCopy::differences(Address Left, Address Right,
                                const Runs &Within) const {
  return findDifferences(Left, Right, Within, *Storage.Spelling.Type);
}

void ReferenceCopy::watch(Address Host, Range Part) {
  Stopwatch Timer(Phase::Upkeep);
  if (!Snapshot)
    Snapshot = references().Memory.allocate(Storage.size(), Host);
  if (!Snapshot)
    failForMemory(Storage);
  Hosts.emplace_back(Host - Part.Begin, Part);
  takeSnapshot(Snapshot + Part.Begin, Host, Part.size());
}

void ReferenceCopy::unwatch(Address Host) {
  std::erase_if(Hosts, [&](const HostSearch &Item) {
    if (Item.Host + Item.Part.Begin != Host)
      return false;
    Unsent.remove(Item.Part);
    Unwritten.remove(Item.Part);
    return true;
  });
}

void ReferenceCopy::markUnwritten(Range Part) { Unwritten.add(Runs(Part)); }

void ReferenceCopy::findHostChanges(Range Part) {
  for (HostSearch &Item : Hosts) {
    Range Common = Item.Part.intersect(Part);
    if (Common.empty())
      continue;
    Runs Changed = Item.findChanges(Snapshot, Common, *Storage.Spelling.Type);
    Changed.copy(snapshot(), Item.Host);
    Unsent.add(Changed);
  }
}

void ReferenceCopy::forgetHostChanges(Range Part) {
  for (const HostSearch &Item : Hosts)
    if (Range Common = Item.Part.intersect(Part); !Common.empty())
      copyLarge(Snapshot + Common.Begin, Item.Host + Common.Begin,
                Common.size());
  Unsent.remove(Part);
  Unwritten.remove(Part);
}

void ReferenceCopy::noteWritten(Range Part) {
  Stopwatch Timer(Phase::Upkeep);
  align(Part);
  forgetHostChanges(Part);
}

void ReferenceCopy::noteFetched(Range Part) {
  Stopwatch Timer(Phase::Upkeep);
  followDevice(Part);
  forgetHostChanges(Part);
}

void ReferenceCopy::takeOver(ReferenceCopy &From, Range Source, Range Part) {
  From.findHostChanges(Source);
  noteWritten(Part);
  auto Moved = [&](const Runs &All) {
    Runs Result;
    for (Range Run : All)
      if (Run = Run.intersect(Source); !Run.empty())
        Result.append({Run.Begin - Source.Begin + Part.Begin,
                       Run.End - Source.Begin + Part.Begin});
    return Result;
  };
  Unsent.add(Moved(From.Unsent));
  Unwritten.add(Moved(From.Unwritten));
  if (!From.hasDiverged())
    return;
  diverge();
  copyLarge(Values + Part.Begin, From.Values + Source.Begin, Part.size());
  Accumulated = {std::max(Accumulated.Absolute, From.Accumulated.Absolute),
                 std::max(Accumulated.Relative, From.Accumulated.Relative),
                 std::max(Accumulated.Norm, From.Accumulated.Norm)};
}

void ReferenceCopy::followDevice(Range Part) {
  Address Known = Shadow ? addressOf(Shadow.get()) : Values;
  Address OnDevice = Storage.read(Part);
  Runs Changed = differences(OnDevice, Known, Runs(Part));
  Changed.copy(Values, OnDevice);
  if (Shadow)
    Changed.copy(Known, OnDevice);
  for (const HostSearch &Item : Hosts) {
    Runs Mapped(Item.Part);
    Mapped.keep(Changed);
    Mapped.copy(snapshot(), Item.Host);
  }
  Unsent.remove(Changed);
  Unwritten.remove(Changed);
  // A narrow value may well equal the fill pattern that it replaced.
  auto IsNarrow = [](const Leaf &Field) { return Field.Size < 4; };
  if (!Changed.empty() && !Unwritten.empty() &&
      std::ranges::any_of(Storage.Spelling.Type->leaves(), IsNarrow))
    Unwritten.remove(Part);
}

void ReferenceCopy::catchUp(uint64_t UnseenWrites) {
  Stopwatch Timer(Phase::Upkeep);
  if (Storage.Exposed || SeenWrites != UnseenWrites)
    followDevice(whole());
  SeenWrites = UnseenWrites;
}

void ReferenceCopy::lendHostValues() {
  Stopwatch Timer(Phase::Upkeep);
  Lending = true;
  findHostChanges(whole());
  Lent = Unwritten;
  Lent.add(Unsent);
  LentUnwritten = !Unwritten.empty();
  Lent.copy(Values, snapshot());
}

void ReferenceCopy::forgetOverwritten(const Runs &Bytes) {
  Lent.remove(Bytes);
  Unsent.remove(Bytes);
  Unwritten.remove(Bytes);
}

void ReferenceCopy::takeBackHostValues(bool MayBeWritten) {
  if (MayBeWritten)
    forgetOverwritten(differences(Values, snapshot(), Lent));
  Lent.copy(Values, Storage.read(Lent.extent()));
}

void ReferenceCopy::settleHostValues(bool MayBeWritten) {
  // A twin that stored the very value that it was lent left no trace, but the
  // kernel's store did.
  if (MayBeWritten) {
    Runs Stored = differences(Storage.read(Lent.extent()), Values, Lent);
    Stored.copy(Values, snapshot());
    forgetOverwritten(Stored);
  }
  Lent = {};
  Lending = false;
}

Runs ReferenceCopy::staleOnDevice() const {
  return differences(snapshot(), Storage.read(Unsent.extent()), Unsent);
}

Runs ReferenceCopy::newerThanHost(Range Part) const {
  Runs Written(Snapshot ? Part : Range());
  Written.remove(Unsent.within(Part));
  Written.remove(Unwritten.within(Part));
  return differences(Values, snapshot(), Written);
}

void ReferenceCopy::absorbHostChanges(Range Part) {
  findHostChanges(Part);
  Runs Taken(Part);
  Taken.keep(Unsent);
  Taken.copy(Values, snapshot());
  Unsent.remove(Taken);
  Unwritten.remove(Taken);
}

void ReferenceCopy::align(Range Part) {
  Address OnDevice = Storage.read(Part) + Part.Begin;
  copyLarge(Values + Part.Begin, OnDevice, Part.size());
  if (Part == whole()) {
    Shadow.reset();
    Accumulated = {};
  } else if (Shadow) {
    copyLarge(addressOf(Shadow.get()) + Part.Begin, OnDevice, Part.size());
  }
}

void ReferenceCopy::diverge() {
  if (!Shadow)
    Shadow = allocateLike(Storage);
  copyLarge(addressOf(Shadow.get()), Storage.read(whole()), Storage.size());
}

} // namespace acctwin::runtime
