// What was known of a block as a launch began.
#pragma once

#include "runtime/base/Runs.h"
#include "runtime/data/Block.h"
#include "runtime/ledger/Mark.h"

#include <deque>

namespace acctwin::runtime {

/// Runs are offsets in the block.
struct Input {
  BlockRef Storage;
  Range Reference;
  Runs Stale;     ///< The host has changed them.
  Runs Unwritten; ///< Nothing has given them a value.
  /// The wrong values that came from the host, by their device addresses.
  std::vector<Record> Carried;
};

/// Grows as a twin comes to more blocks.
using Inputs = std::deque<Input>;

} // namespace acctwin::runtime
