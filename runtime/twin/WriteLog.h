// Gathers what a twin tells of where it writes; see abi/Writes.h.
#pragma once

#include "acctwin/abi/Writes.h"
#include "runtime/base/Runs.h"

#include <atomic>
#include <span>

namespace acctwin::runtime {

/// Of one run of a twin. A thread that launches has only one at a time.
class WriteLog {
public:
  /// It gives up, and says that anything may be written, beyond \p MostCost.
  explicit WriteLog(uint64_t MostCost = UINT64_MAX);

  /// What one of the twin's threads has told.
  struct Page {
    std::vector<Range> Listed;
    uint64_t Pieces = 0;
  };

  // These are thread-safe.
  unsigned char *cards();
  void add(const abi::Sweep &Writes, uint64_t Levels, Page &To);
  void addAnywhere() { IsAnywhere.store(true, std::memory_order_relaxed); }
  /// For a twin that nothing listens to.
  static unsigned char *spareCards();

  /// Comes once the twin has ended, for each of its threads.
  void take(Page &Told);
  /// The work of listening, in bytes that could be compared in that time.
  uint64_t cost() const { return All.Pieces * CostOfPiece; }
  /// Comes last. For each of \p Memories, the offsets that may have been
  /// written.
  std::vector<Runs> within(std::span<const Range> Memories);

private:
  void addRun(Range Run, Page &To);
  void addEach(Range Run, std::span<const abi::Sweep::Level> Levels, Page &To,
               bool AsCards);
  void markCards(Range Run);
  Runs readCards(Range Memory) const;
  void clearCards(Range Memory);

  static constexpr uint64_t CostOfPiece = 64;
  uint64_t MostPieces;
  unsigned char *Cards;
  std::atomic<bool> HasCards = false;
  std::atomic<bool> IsAnywhere = false;
  Page All;
};

} // namespace acctwin::runtime
