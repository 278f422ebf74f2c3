// Which host memory has a copy on one device (OpenACC 3.3, 2.6.7).
#pragma once

#include "runtime/base/IntervalMap.h"
#include "runtime/data/Mapping.h"

#include <atomic>
#include <shared_mutex>

namespace acctwin::runtime {

/// Each call is thread-safe, and each but all() takes logarithmic time. Lookups
/// give null for no mapping.
class PresentTable {
public:
  /// Fails, changing nothing, if the mapping is empty or its host or device
  /// memory overlaps another's.
  bool insert(const MappingRef &Added);
  /// Does nothing if \p Removed is not in the table.
  void erase(const Mapping &Removed);

  /// The mapping that holds the host address \p Inside.
  MappingRef find(Address Inside) const;
  /// The lowest mapping that shares a byte with \p Host.
  MappingRef findOverlap(Range Host) const;
  /// The mapping that a pointer with this value indexes: the one that holds it,
  /// or a section such as p[10:5] that has it as its origin.
  MappingRef findTarget(Address Pointer) const;
  /// As findTarget(), or else the mapping that ends just before \p Pointer.
  MappingRef findTargetOrEnd(Address Pointer) const;
  /// The mapping whose copy holds the device address \p Inside.
  MappingRef findByDevice(Address Inside) const;

  /// All unmapped host memory around \p Point; empty if that is mapped.
  Range gapAround(Address Point) const;

  /// A lookup's result stands for as long as this does.
  uint64_t version() const { return Version; }

  /// In order of host address.
  std::vector<MappingRef> all() const;

private:
  mutable std::shared_mutex Mutex;
  IntervalMap<MappingRef> ByHost;
  IntervalMap<MappingRef> ByDevice;
  /// Sections that do not hold their origin, by origin and then by age.
  std::map<std::pair<Address, uint64_t>, MappingRef> ByOrigin;
  std::map<const Mapping *, uint64_t> Ages;
  uint64_t NextAge = 0;
  std::atomic<uint64_t> Version = 0;
};

} // namespace acctwin::runtime
