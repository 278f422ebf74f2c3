// Memory for code that may run off the end of its arrays.
#pragma once

#include "runtime/base/Address.h"

#include <array>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

namespace acctwin::runtime {

/// Repeats \p Pattern over \p Memory, in step with even addresses.
void fillPattern(Range Memory, uint16_t Pattern);

/// Each allocation lies between two redzones, away from the C heap and from the
/// arena's own records, and a long overrun ends at a guard page. Thread-safe.
class Arena {
public:
  /// Bytes on each side. Also the greatest alignment that is kept.
  static constexpr uint64_t Redzone = 128;

  explicit Arena(uint16_t RedzonePattern);
  ~Arena();

  /// Memory that is aligned as the address \p Like is, or 0 if there is none.
  Address allocate(uint64_t Size, Address Like);
  void release(Range Memory);
  /// The same, released with its last owner. Null if there is none.
  std::shared_ptr<std::byte> allocateShared(uint64_t Size, Address Like);
  /// Whether a redzone of the allocation \p Memory has changed.
  bool isOverrun(Range Memory) const;

private:
  Address takeSmall(uint64_t SlotSize);
  Address takeLarge(uint64_t SlotSize);

  alignas(2) std::array<unsigned char, Redzone + 2> Intact;
  std::mutex Mutex;
  /// By the logarithm of the slot's size.
  std::array<std::vector<Address>, 20> FreeSlots;
  std::vector<Range> Slabs;
  /// Large slots that are kept for reuse, oldest first.
  std::deque<Range> Spares;
  uint64_t SpareBytes = 0;
};

} // namespace acctwin::runtime
