// Hears of everything that happens to the data of one device.
#pragma once

#include "runtime/data/Mapping.h"

#include <functional>
#include <optional>

namespace acctwin::runtime {

/// What a new mapping's copy starts with.
enum class Contents : uint8_t { Unwritten, Zero, FromHost, Adopted };

/// Why a directive names data that is present.
enum class Naming : uint8_t { ToMap, ToUse };
/// How the program came by a device address.
enum class Exposure : uint8_t {
  Asked,    ///< Through host_data, acc_deviceptr or acc_malloc.
  Returned, ///< As the result of a routine, which it may well ignore.
};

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
  virtual void named(const Mapping &, Naming) {}
  virtual void unmapping(const Mapping &) {}
  virtual void exposed(Block &, Exposure) {}
  /// Of memory from acc_malloc.
  virtual void freeing(const BlockRef &) {}
  /// Gives up any device memory that it holds on to.
  virtual void releaseMemory() {}

  /// False calls the transfer off, since the host's memory has ended.
  virtual bool sending(const Mapping &, Range) { return true; }
  virtual bool fetching(const Mapping &, Range) { return true; }
  virtual void sent(const Mapping &, Range) {}
  virtual void fetched(const Mapping &, Range) {}
  /// The device's copy of a pointer was attached or detached.
  virtual void pointerSet(const Mapping &, Range) {}
  /// What two mappings have in common was copied from one to the other.
  virtual void gathered(const Mapping & /*To*/, const Mapping & /*From*/) {}
  /// Has \p Copy carried out.
  virtual void copy(CopyEnd /*To*/, CopyEnd /*From*/, uint64_t /*Size*/,
                    const std::function<void()> &Copy) {
    Copy();
  }

  /// \p Waiter, which is Step::NoQueue for the host, waits for the queue
  /// \p Awaited, or for all if that is empty. Needs no lock.
  virtual void waited(std::optional<int64_t> /*Awaited*/, int64_t /*Waiter*/) {}
  /// The program has the queue's stream, and so may put a library's work on it.
  /// Needs no lock.
  virtual void shareQueue(int64_t) {}
  /// `host_data` has named managed or unified memory. Needs no lock.
  virtual void offerSharedMemory(Address) {}

  /// Each adds what it knows to a `not-present` finding: about a mapping that
  /// is in the way, or about an address that is not in the device's memory.
  virtual void explain(const Mapping &, Finding &) const {}
  virtual void explain(Address, Finding &) const {}
};

} // namespace acctwin::runtime
