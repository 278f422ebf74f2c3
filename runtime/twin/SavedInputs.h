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

  /// Keeps the reference copy of \p Storage as it is now.
  void add(const BlockRef &Storage);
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

  /// Calls \p Visit on each block, with the offsets that have changed since.
  /// Those that are lent may be among them.
  void
  forEachChange(const std::function<void(const BlockRef &, Runs)> &Visit) const;

  /// False too if \p Storage was not kept.
  bool isUnchanged(const Block &Storage) const;

private:
  struct Saved {
    BlockRef Storage;
    Range Memory;    ///< The reference copy, and its redzones.
    uint64_t Offset; ///< In the buffer of whole blocks, or else of pieces.
    /// Set while only these pieces of the block are kept.
    const Loan *Lent = nullptr;
    Runs Pieces;
  };
  struct Buffers;

  Saved &append(const BlockRef &Storage);
  Address keepWhole(Saved &Kept);
  void complete(Saved &Kept);
  void forEachPiece(const Saved &Kept, auto Visit) const;

  Buffers &Own;
  std::vector<Saved> Blocks;
  std::unordered_map<const Block *, size_t> Indices; ///< Into Blocks.
  uint64_t WholeBytes = 0;
  uint64_t PieceBytes = 0;
};

} // namespace acctwin::runtime
