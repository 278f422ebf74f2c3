// Keeps the values that a twin started from, so that it can run again.
#pragma once

#include "runtime/base/Runs.h"
#include "runtime/data/Block.h"

#include <functional>
#include <unordered_map>

namespace acctwin::runtime {

/// Of one launch. A thread has only one in use at a time.
class SavedInputs {
public:
  /// Keeps the reference copy of \p Storage as it is now.
  void add(const BlockRef &Storage);

  /// Calls \p Rerun with the kept values in place, and then undoes all that was
  /// written to their blocks or just outside them.
  void replay(const std::function<void()> &Rerun) const;

  /// Calls \p Visit on each block, with the offsets that have changed since.
  void
  forEachChange(const std::function<void(const BlockRef &, Runs)> &Visit) const;

  /// False too if \p Storage was not kept.
  bool isUnchanged(const Block &Storage) const;

private:
  struct Saved {
    BlockRef Storage;
    Range Memory;    ///< The reference copy, and its redzones.
    uint64_t Offset; ///< In the thread's buffer.
  };

  std::vector<Saved> Blocks;
  std::unordered_map<const Block *, size_t> Indices; ///< Into Blocks.
  uint64_t Bytes = 0;
};

} // namespace acctwin::runtime
