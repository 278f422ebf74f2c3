// The one account of which bytes hold a current value.
//
// It is kept by address, for host and device memory alike, so a record outlives
// a mapping and follows a value into any buffer.
#pragma once

#include "runtime/base/Runs.h"
#include "runtime/ledger/Mark.h"

#include <map>
#include <mutex>
#include <optional>
#include <span>

namespace acctwin::runtime {

/// Says where some records' bytes are going.
struct Passage {
  enum class Kind : uint8_t {
    Copy,     ///< To other memory on the same side.
    Transfer, ///< Between host and device.
    Stay,     ///< Nowhere: they only lose their peer.
  };

  Kind How;
  Place Where;
  Address Shift = 0; ///< From the records' addresses to the new ones.
  /// What becomes of the newer values that some of the bytes are behind.
  Fate Newer = Fate::Kept;
  Severity Level = Severity::Error;
  /// If the new place is host memory: the shift from the records' addresses to
  /// where their values can be read.
  std::optional<Address> ValuesShift;
  /// And where the buffer begins that they go to.
  std::optional<Address> Buffer;
  /// For one record that stays, and stands for these addresses among its own.
  /// Its Older values, if any, are those at ValuesShift, and need no copy.
  std::shared_ptr<const DroppedResults> Only;
};

/// Thread-safe. Each call takes logarithmic time for each run or record.
class Ledger {
public:
  /// Applies \p Seen to \p Bytes, which are offsets from \p Base. Bytes that it
  /// makes wrong get the mark \p Why, if that is given.
  void apply(Event Seen, Address Base, const Runs &Bytes,
             const MarkRef &Why = nullptr);
  void apply(Event Seen, Range Bytes, const MarkRef &Why = nullptr);

  /// Enters the copies of \p Moved, which are in order of address.
  void carry(std::span<const Record> Moved, const Passage &Way);

  /// Cuts each record in \p Within that covers more than it stands for. Until
  /// then, it may be given whole.
  void sharpen(Range Within);

  /// In order, and cut to \p Within.
  std::vector<Record> records(Range Within) const;
  /// Of the first record that ends after \p Point; null if there is none.
  MarkRef firstMarkFrom(Address Point) const;
  /// Whether all of \p Within is current. Takes no lock for a repeated answer.
  bool isClear(Range Within) const;

  /// Such an answer holds for as long as this does.
  static uint64_t version() { return Version.load(std::memory_order_acquire); }

  /// Calls \p Visit with the bytes, state and mark of each of records(Within).
  /// It must not use the ledger.
  void forEach(Range Within, auto Visit) const {
    std::scoped_lock Lock(Mutex);
    for (auto It = ByEnd.upper_bound(Within.Begin);
         !Within.empty() && It != ByEnd.end() && It->second.Begin < Within.End;
         ++It)
      Visit(Within.intersect({It->second.Begin, It->first}), It->second.Now,
            It->second.Why);
  }

private:
  struct Entry {
    Address Begin;
    State Now;
    MarkRef Why;
  };
  using Table = std::map<Address, Entry>;

  Table::iterator splitAt(Address Point);
  void insert(Table::iterator Next, Range Bytes, State Now, const MarkRef &Why);
  void change(Event Seen, Range Bytes, const MarkRef &Why);

  mutable std::mutex Mutex;
  Table ByEnd;
  /// Changes whenever a current byte gets a record, in any ledger.
  static inline std::atomic<uint64_t> Version = 1;
};

/// The process's ledger, which is never destroyed.
Ledger &ledger();

} // namespace acctwin::runtime
