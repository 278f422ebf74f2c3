// Finds what the host has changed in mapped memory, without reading all of it.
#pragma once

#include "runtime/track/PageLog.h"

namespace acctwin::runtime {

/// The searches of one mapping against its snapshot. Between them, the snapshot
/// may change only by taking the host's values.
class HostSearch {
public:
  HostSearch(Address Host, Range Part) : Host(Host), Part(Part) {}

  /// As findDifferences(), for the offsets \p Within. The caller must copy them
  /// to the snapshot. Faults on this thread if the host has freed its memory.
  Runs findChanges(Address Snapshot, Range Within, const ElementType &Type);
  /// The same for all of it, roughly, when a mapping begins. Pages that are
  /// left out need not be written, so memory that the host never used takes
  /// none.
  Runs findChangedStretches(Address Snapshot);
  /// Whether a search of overlapping memory could keep a log too.
  bool mayOverlap() const { return !Log || Log->isOnStack(); }
  /// False once it is known that every search must read everything.
  bool canLog() const { return CanLog; }

  Address Host; ///< Shifted, so that the block's offsets apply.
  Range Part;

private:
  Runs suspects();
  Runs suspectsIn(Range Within);

  static constexpr unsigned LeastPatience = 2, MostPatience = 64;
  std::unique_ptr<PageLog> Log;
  bool CanLog = true;
  uint64_t SinceRestart = 0; ///< Searches.
  /// A page's first write after a restart costs as much as a few searches of
  /// it. So the log restarts after Patience long searches, which doubles while
  /// that does not help.
  uint64_t LongSearches = 0;
  uint64_t BytesRead = 0; ///< By those.
  unsigned Patience = LeastPatience;
};

} // namespace acctwin::runtime
