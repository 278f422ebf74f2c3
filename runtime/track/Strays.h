// Finds what kernels have written where their twins did not.
//
// Most launches of a long run are compared only where the twin wrote. The rest
// of each array is compared now and then, before its values leave the
// device or anything but a twin's kernel may change them, and at its end.
#pragma once

#include "runtime/data/Block.h"

namespace acctwin::runtime {

class TrackedBlock;

/// The launches since a block was last compared in full.
struct PartlyCompared {
  Place FirstRegion;
  uint64_t FirstLaunch;
  Place LastRegion;
  uint64_t LastLaunch;
  uint64_t Work = 0; ///< In bytes that could be compared in the same time.

  /// Says, of a difference, that any of those launches may have made it.
  Note explanation() const;
};

/// Compares \p Part of \p Tracked, if it is only partly compared, and gives its
/// reference the device's values there. Returns whether it did.
bool findStrays(TrackedBlock &Tracked, Range Part);

/// The blocks of one device that are only partly compared.
class StrayWatch {
public:
  void add(const BlockRef &Storage);
  /// Calls findStrays() on all of each block that no twin is using.
  void findAll();
  /// For when a kernel that has been reported may have written anywhere.
  void forgetAll();

private:
  void takeEach(void (*Visit)(TrackedBlock &));

  std::vector<std::weak_ptr<Block>> Blocks;
  size_t TidiedAt = 0; ///< Their number.
};

} // namespace acctwin::runtime
