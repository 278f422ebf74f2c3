// Why some bytes are wrong: who wrote the newer value, and what became of it.
#pragma once

#include "runtime/base/Runs.h"
#include "runtime/ledger/PageWatch.h"
#include "runtime/ledger/Transitions.h"
#include "runtime/site/Label.h"

#include <atomic>
#include <memory>
#include <mutex>

namespace acctwin::runtime {

/// How a variable's bytes first went wrong. Their copies share it.
struct Origin {
  enum class Kind : uint8_t {
    NotFetched, ///< A device wrote them, and the host lacks that.
    NotSent,    ///< The host wrote them, and a device lacks that.
    NeverSet,   ///< Nothing wrote them on the device.
    OwnCopy,    ///< A region wrote only its own copy of the scalar.
  };

  Kind What;
  Label Spelling;
  Place Writer;
  Place MappedAt;
  Place LastMove;
  Range Section;    ///< The host memory that was mapped.
  Address Home = 0; ///< The Base of the first mark.
  /// One bug gives one finding, however many statements use its results.
  mutable std::atomic<bool> IsReported = false;
};

/// What became of the newer value.
enum class Fate : uint8_t {
  Kept,        ///< It is still on the side that wrote it.
  Dropped,     ///< Its mapping ended with no copy back.
  Overwritten, ///< A transfer put the older value in its place.
};

/// The addresses for which a mapping ended with newer values than the host's.
/// Work arrays end often and are seldom read, so most are found only if asked.
struct DroppedResults {
  Runs find() const {
    Runs All =
        Type ? findDifferences(addressOf(Newer.get()), addressOf(Older.get()),
                               Runs({0, Memory.size()}), *Type)
             : Runs();
    All.shift(Memory.Begin);
    All.add(Known);
    return All;
  }

  Runs Known;
  /// If Type is set, also those of Memory at which these two differ.
  const ElementType *Type = nullptr;
  Range Memory;
  std::shared_ptr<const std::byte> Newer, Older;
  uint64_t HashOfUnset = 0; ///< Of what the device never wrote.
};

/// The values of host memory when it was marked. Not every write is seen, so a
/// mark also ends where the memory is found to have changed.
struct MarkedValues {
  Range Memory;
  std::shared_ptr<const std::byte> Values;
  PageWatch Watch;
  /// The variable or buffer that they lie in, up to their end.
  Range Object;
  PageWatch Lifetime;
  /// If it is set, the mark holds only for these addresses, whatever its
  /// records cover. See Ledger::sharpen().
  mutable std::shared_ptr<const DroppedResults> Only;
  mutable std::mutex Mutex; ///< Guards that.
};

struct Mark {
  std::shared_ptr<const Origin> From;
  Address Base = 0; ///< Where the first element of From->Spelling would be.

  Fate Newer = Fate::Kept;
  Place LostAt;
  /// A warning if the loss looks deliberate, as a restart does.
  Severity Level = Severity::Error;
  Place CopiedAt; ///< The first copy to other memory, if there was one.
  Place MovedAt;  ///< The last transfer, if there was one.

  std::shared_ptr<const MarkedValues> Held; ///< Null unless a copy on the host.
};

using MarkRef = std::shared_ptr<const Mark>;

/// Bytes that are not current.
struct Record {
  Range Bytes;
  State Now;
  MarkRef Why; ///< Null only if the bytes are Unsure.
};

} // namespace acctwin::runtime
