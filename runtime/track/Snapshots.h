// The memory of snapshots, which a work array keeps from one life to the next.
#pragma once

#include "runtime/track/HostSearch.h"

namespace acctwin::runtime {

struct SnapshotMemory {
  /// Aligned as the address \p Like is. Has no Values if there is no room.
  static SnapshotMemory allocate(uint64_t Size, Address Like);
  Address begin() const { return addressOf(Values.get()); }

  /// They must not change while they have another owner.
  std::shared_ptr<std::byte> Values;
  std::optional<bool> IsZero; ///< In full. Empty until that is looked into.
};

/// Of a whole block. While it is kept, its search goes on hearing of writes, so
/// the next mapping of that host memory need not read it all.
struct KeptSnapshot {
  SnapshotMemory Memory;
  HostSearch Search;
};

// These are thread-safe.

/// Keeps \p Ended for a while, if that is likely to pay.
void keepSnapshot(KeptSnapshot Ended);
/// The one for just \p Host, if any. Drops others that would be in its way.
std::optional<KeptSnapshot> takeKeptSnapshot(Range Host);

} // namespace acctwin::runtime
