// Keeps a reference copy in step with the device.
#include "runtime/track/ReferenceCopy.h"
#include "lib/compare/Shares.h"
#include "lib/session/Session.h"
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

Address ReferenceCopy::deviceAddressOf(Address Pointer) {
  std::scoped_lock Lock(references().Mutex);
  const Address *Shift = references().Shifts.find(Pointer);
  return Shift ? Pointer + *Shift : 0;
}

bool ReferenceCopy::isOverrun() const {
  return references().Memory.isOverrun({Values, Values + Storage.size()});
}

Address ReferenceCopy::makeSnapshot(Address Host) {
  if (!Snapshot)
    Snapshot = references().Memory.allocate(Storage.size(), Host);
  if (!Snapshot)
    failForMemory(Storage);
  return Snapshot;
}

Runs ReferenceCopy::followDevice(Range Part) {
  Address Known = DeviceValues ? addressOf(DeviceValues.get()) : Values;
  Address OnDevice = Storage.read(Part);
  Runs Changed =
      findDifferences(OnDevice, Known, Runs(Part), *Storage.Spelling.Type);
  Changed.copy(Values, OnDevice);
  if (DeviceValues)
    Changed.copy(Known, OnDevice);
  return Changed;
}

void ReferenceCopy::takeDivergence(const ReferenceCopy &From, Range Source,
                                   Range Part) {
  if (!From.hasDiverged())
    return;
  diverge();
  copyLarge(Values + Part.Begin, From.Values + Source.Begin, Part.size());
}

void ReferenceCopy::align(Range Part) {
  Address OnDevice = Storage.read(Part) + Part.Begin;
  copyLarge(Values + Part.Begin, OnDevice, Part.size());
  if (Part == whole()) {
    DeviceValues.reset();
  } else if (DeviceValues) {
    copyLarge(addressOf(DeviceValues.get()) + Part.Begin, OnDevice,
              Part.size());
  }
}

void ReferenceCopy::diverge() {
  if (!DeviceValues)
    DeviceValues = allocateLike(Storage);
  copyLarge(addressOf(DeviceValues.get()), Storage.read(whole()),
            Storage.size());
}

} // namespace acctwin::runtime
