// What was known of a block as a launch began.
#pragma once

#include "runtime/track/Loan.h"

#include <deque>

namespace acctwin::runtime {

/// Runs are offsets in the block.
struct Input {
  BlockRef Storage;
  Range Reference;
  Runs Stale; ///< The host has changed them.
  const Loan *Lent;
};

/// Grows as a twin comes to more blocks.
using Inputs = std::deque<Input>;

} // namespace acctwin::runtime
