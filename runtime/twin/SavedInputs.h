// Keeps the values that a twin started from, so that it can run again.
#pragma once

#include "runtime/track/Loan.h"

#include <functional>
#include <unordered_map>

namespace acctwin::runtime {

/// Of one launch. A thread has only one in use at a time.
class SavedInputs {
public:
  SavedInputs();

  /// Keeps the reference copy of the block on loan as it is now. \p
  /// WritesLittle says that it is worth an EarlierCopy.
  void add(const BlockRef &Storage, const Loan &Lent, bool WritesLittle);
  /// What calls of that have copied.
  uint64_t bytesCopiedFirst() const { return CopiedFirst; }
  /// Comes between the twin and the kernel, for a block that add() has not had.
  /// Keeps the device's values at \p Written, where the twin may have written.
  void addLate(const BlockRef &Storage, const Loan &Lent, const Runs &Written);
  /// Whether the kept values of \p Storage, if any, include \p Bytes.
  bool covers(const Block &Storage, const Runs &Bytes) const;
  /// Must come before anything changes the rest of such a reference copy.
  void complete(const Block &Storage);

  /// Puts the kept values back, for good.
  void restore();
  /// Calls \p Rerun with the kept values in place, and then undoes all that was
  /// written to their blocks or just outside them.
  void replay(const std::function<void()> &Rerun);
  /// The same, in less time and memory, for a \p Trace that undoes its writes.
  void replayTrace(const std::function<void()> &Trace);

  /// Calls \p Visit on each block, with the offsets that have changed since.
  /// Those that were lent may be among them, and those that were unset not.
  void
  forEachChange(const std::function<void(const BlockRef &, Runs)> &Visit) const;

  /// False too if \p Storage was not kept.
  bool isUnchanged(const Block &Storage) const;

private:
  struct Piece {
    Range Part;
    uint64_t Offset; ///< In the buffer, or the block's earlier copy.
  };
  struct Saved {
    BlockRef Storage;
    const Loan *Lent;
    bool IsLate;
    /// What can be put back. The rest of the reference copy has not changed.
    Runs Covered;
    /// Among those, stretches that had no values, and so need no copy.
    Runs Blank;
    std::vector<Piece> Pieces; ///< The others.
    std::shared_ptr<std::byte> Earlier;
  };
  struct Buffers;

  Saved &append(const BlockRef &Storage, const Loan &Lent, bool IsLate);
  void keep(Saved &Kept, const Runs &Parts, Address From);
  void complete(Saved &Kept);
  Address copyOf(const Saved &Kept, Piece Which) const;
  static void putBackUnset(const Saved &Kept);

  Buffers &Own;
  std::vector<Saved> Blocks;
  std::unordered_map<const Block *, size_t> Indices; ///< Into Blocks.
  uint64_t KeptBytes = 0;
  uint64_t CopiedFirst = 0;
};

} // namespace acctwin::runtime
