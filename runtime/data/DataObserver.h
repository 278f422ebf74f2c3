// Hears of everything that happens to the data of one device.
#pragma once

#include "runtime/data/Mapping.h"

#include <optional>

namespace acctwin::runtime {

/// What a new mapping's copy starts with.
enum class Contents : uint8_t { Unwritten, Zero, FromHost, Adopted };

/// One end of a copy between addresses that the program gave.
struct CopyEnd {
  Block *Storage; ///< Null for host memory.
  Address Begin;
};

/// Calls come under the device's lock, when the work is asked for; queued work
/// may not be done yet. Ranges are host addresses. This class ignores them all.
class DataObserver {
public:
  virtual ~DataObserver() = default;

  /// The copy has been made and filled, or sent.
  virtual void mapped(const Mapping &, Contents) {}
  virtual void unmapping(const Mapping &) {}

  virtual void sending(const Mapping &, Range) {}
  virtual void sent(const Mapping &, Range) {}
  virtual void fetching(const Mapping &, Range) {}
  virtual void fetched(const Mapping &, Range) {}
  /// The device's copy of a pointer was attached or detached.
  virtual void pointerSet(const Mapping &, Range) {}
  /// What two mappings have in common was copied from one to the other.
  virtual void gathered(const Mapping & /*To*/, const Mapping & /*From*/) {}
  virtual void copied(CopyEnd /*To*/, CopyEnd /*From*/, uint64_t /*Size*/) {}

  /// \p Waiter, which is Step::NoQueue for the host, waits for the queue
  /// \p Awaited, or for all if that is empty. Needs no lock.
  virtual void waited(std::optional<int64_t> /*Awaited*/, int64_t /*Waiter*/) {}
};

} // namespace acctwin::runtime
