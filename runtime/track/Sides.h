// Compares the CPU device's values with their reference copies by checksums,
// which the thread of each side takes in its own cache.
#pragma once

#include "runtime/track/TrackedBlock.h"

#include <span>

namespace acctwin::runtime {

struct BothSides {
  TrackedBlock *Of;
  const Runs *Offsets;
  bool AreEqual = false;
};

/// Sets AreEqual for each. Where it does so, a standing loan has been sifted.
/// Does nothing unless areSidesApart().
void compareApart(std::span<BothSides> Blocks, uint64_t Bytes);

} // namespace acctwin::runtime
