// Keeps a reference copy in step with the device.
#include "runtime/track/ReferenceCopy.h"
#include "lib/compare/EqualPrefixes.h"
#include "lib/session/Session.h"
#include "runtime/device/Arena.h"
#include "runtime/device/Team.h"
#include "runtime/track/FillPattern.h"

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

} // namespace

bool keepsReferences() { return Keeping.load(std::memory_order_relaxed); }
void startKeepingReferences() {
  setShareRunner(runShares);
  Keeping = true;
}

ReferenceCopy::ReferenceCopy(Block &Of, std::optional<uint16_t> Fill)
    : Storage(Of),
      Memory(references().Memory.allocateShared(Of.size(), Of.begin())),
      Values(addressOf(Memory.get())), Blank(Fill) {
  if (!Values)
    failForMemory(Of);
  if (!Blank)
    copyLarge(Values, Of.read(whole()), Of.size());
  std::scoped_lock Lock(references().Mutex);
  references().Shifts.insert({Values, Values + Of.size() + 1},
                             Of.begin() - Values);
}

ReferenceCopy::~ReferenceCopy() {
  std::scoped_lock Lock(references().Mutex);
  references().Shifts.erase(Values);
}

void ReferenceCopy::fill() const {
  runOnSide(Side::Twin, Storage.size(),
            [&] { fillPattern(whole().shifted(Values), *Blank); });
  Blank.reset();
}

Address ReferenceCopy::overwrite(Range Part) {
  if (Part == whole())
    Blank.reset();
  return begin();
}

Address ReferenceCopy::deviceAddressOf(Address Pointer) {
  std::scoped_lock Lock(references().Mutex);
  const Address *Shift = references().Shifts.find(Pointer);
  return Shift ? Pointer + *Shift : 0;
}

bool ReferenceCopy::isOverrun() const {
  return references().Memory.isOverrun({Values, Values + Storage.size()});
}

void ReferenceCopy::makeSnapshot(Address Host) {
  if (!snapshot())
    Snapshot = SnapshotMemory::allocate(Storage.size(), Host);
  if (!snapshot())
    failForMemory(Storage);
}

Address ReferenceCopy::changeSnapshot() {
  Snapshot.IsZero = false;
  if (Snapshot.Values.use_count() > 1) {
    SnapshotMemory Shared = exchangeSnapshot({});
    makeSnapshot(Shared.begin());
    copyLarge(snapshot(), Shared.begin(), Storage.size());
  }
  return snapshot();
}

void ReferenceCopy::renewSnapshot(HostSearch &Search) {
  for (Range Run : Search.findChangedStretches(snapshot()))
    copyBytes(changeSnapshot() + Run.Begin, Search.Host + Run.Begin,
              Run.size());
  if (!Snapshot.IsZero.has_value() && Blank && Search.Part == whole())
    Snapshot.IsZero = holdsOnly(whole().shifted(snapshot()), 0);
}

Runs ReferenceCopy::followDevice(Range Part) {
  Address OnDevice = Storage.read(Part);
  if (Blank && holdsOnly(Part.shifted(OnDevice), *Blank))
    return {};
  Address Known = DeviceValues ? addressOf(DeviceValues.get()) : begin();
  if (areEqual(pointerTo(OnDevice + Part.Begin), pointerTo(Known + Part.Begin),
               Part.size()))
    return {};
  Runs Changed =
      findDifferences(OnDevice, Known, Runs(Part), *Storage.Spelling.Type);
  Changed.copy(begin(), OnDevice);
  if (DeviceValues)
    Changed.copy(Known, OnDevice);
  return Changed;
}

void ReferenceCopy::takeDivergence(const ReferenceCopy &From, Range Source,
                                   Range Part) {
  if (!From.hasDiverged())
    return;
  diverge();
  copyLarge(begin() + Part.Begin, From.begin() + Source.Begin, Part.size());
}

void ReferenceCopy::align(Range Part) {
  Address OnDevice = Storage.read(Part) + Part.Begin;
  copyLarge(overwrite(Part) + Part.Begin, OnDevice, Part.size());
  if (Part == whole()) {
    DeviceValues.reset();
  } else if (DeviceValues) {
    copyLarge(addressOf(DeviceValues.get()) + Part.Begin, OnDevice,
              Part.size());
  }
}

void ReferenceCopy::diverge() {
  if (Blank)
    fill();
  if (!DeviceValues)
    DeviceValues = allocateLike(Storage);
  copyLarge(addressOf(DeviceValues.get()), Storage.read(whole()),
            Storage.size());
}

} // namespace acctwin::runtime
