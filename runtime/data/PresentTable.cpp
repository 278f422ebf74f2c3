// Keeps the present table's three indices in step.
#include "runtime/data/PresentTable.h"

#include <mutex>

namespace acctwin::runtime {

static MappingRef orNull(const MappingRef *Found) {
  return Found ? *Found : nullptr;
}

bool PresentTable::insert(const MappingRef &Added) {
  Range Copy{Added->Device, Added->Device + Added->Host.size()};
  std::unique_lock Lock(Mutex);
  if (ByDevice.findOverlap(Copy) || !ByHost.insert(Added->Host, Added))
    return false;
  ++Version;
  ByDevice.insert(Copy, Added);
  if (!Added->Host.contains(Added->Origin)) {
    Ages[Added.get()] = NextAge;
    ByOrigin[{Added->Origin, NextAge++}] = Added;
  }
  return true;
}

void PresentTable::erase(const Mapping &Removed) {
  MappingRef Last; // Released after the lock.
  std::unique_lock Lock(Mutex);
  Last = orNull(ByHost.find(Removed.Host.Begin));
  if (Last.get() != &Removed)
    return;
  ++Version;
  ByHost.erase(Removed.Host.Begin);
  ByDevice.erase(Removed.Device);
  if (auto Age = Ages.extract(&Removed))
    ByOrigin.erase({Removed.Origin, Age.mapped()});
}

MappingRef PresentTable::find(Address Inside) const {
  std::shared_lock Lock(Mutex);
  return orNull(ByHost.find(Inside));
}

MappingRef PresentTable::findOverlap(Range Host) const {
  std::shared_lock Lock(Mutex);
  return orNull(ByHost.findOverlap(Host));
}

Range PresentTable::gapAround(Address Point) const {
  std::shared_lock Lock(Mutex);
  return ByHost.gapAround(Point);
}

MappingRef PresentTable::findTarget(Address Pointer) const {
  std::shared_lock Lock(Mutex);
  const MappingRef *Holding = ByHost.find(Pointer);
  if (Holding && (*Holding)->Origin == Pointer)
    return *Holding;
  // A pointer that was shifted out of its own array may land in another.
  auto After = ByOrigin.upper_bound({Pointer, UINT64_MAX});
  if (After != ByOrigin.begin() && std::prev(After)->first.first == Pointer)
    return std::prev(After)->second;
  return orNull(Holding);
}

MappingRef PresentTable::findTargetOrEnd(Address Pointer) const {
  MappingRef Found = findTarget(Pointer);
  return Found || !Pointer ? Found : find(Pointer - 1);
}

MappingRef PresentTable::findByDevice(Address Inside) const {
  std::shared_lock Lock(Mutex);
  return orNull(ByDevice.find(Inside));
}

std::vector<MappingRef> PresentTable::all() const {
  std::vector<MappingRef> Result;
  std::shared_lock Lock(Mutex);
  ByHost.forEach([&](const MappingRef &Item) { Result.push_back(Item); });
  return Result;
}

} // namespace acctwin::runtime
