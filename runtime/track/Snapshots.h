// The memory of snapshots, which a work array keeps from one life to the next.
#pragma once

#include "runtime/track/HostSearch.h"

#include <utility>

namespace acctwin::runtime {

class SnapshotMemory {
public:
  SnapshotMemory() = default;
  /// Aligned as the address \p Like is. Its begin() is 0 if there is no room.
  SnapshotMemory(uint64_t Size, Address Like);
  SnapshotMemory(SnapshotMemory &&Other) noexcept
      : IsZero(Other.IsZero), Own(std::exchange(Other.Own, {})) {}
  SnapshotMemory &operator=(SnapshotMemory Other) noexcept {
    IsZero = Other.IsZero;
    std::swap(Own, Other.Own);
    return *this;
  }
  ~SnapshotMemory();

  Address begin() const { return Own.Begin; }

  bool IsZero = false; ///< Known to be, in full.

private:
  Range Own;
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
