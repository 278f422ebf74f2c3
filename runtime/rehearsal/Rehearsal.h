// Learns which bytes some unchecked code reads and writes, by a trial run.
//
// A copy of the process runs the code first, with the bytes' pages protected,
// and steps through each instruction that touches one. The copy has no effect
// outside itself, so the program never meets a trap, and whatever goes wrong in
// the copy only leaves less known.
#pragma once

#include "runtime/base/Runs.h"

#include <optional>

namespace acctwin::runtime {

struct SeenAccess {
  enum class Kind : uint8_t {
    Read,
    Move, ///< A read that only passes the bytes on.
    Write,
    MayWrite,
  };

  Range Bytes;
  Kind What;
};

struct Rehearsal {
  enum class End : uint8_t {
    Unknown, ///< It came to something that a copy cannot do, or ran too long.
    Returned,
    Checked, ///< It came to code that reports its own accesses.
    Input,   ///< It would have read from a pipe, a socket or a terminal.
  };

  End How = End::Unknown;
  /// In order, and only those of the watched bytes.
  std::vector<SeenAccess> Accesses;
  /// Pages of which only the first few accesses were seen.
  Runs Skimmed;
  /// In steps, each of which takes a few microseconds.
  uint64_t Cost = 0;
};

/// Returns twice. First comes the copy, which gets nothing, and must run the
/// code and then call endRehearsal(). \p Watched are addresses.
std::optional<Rehearsal> rehearse(const Runs &Watched);

/// Ends the process if it is such a copy.
void endRehearsal(Rehearsal::End How);

} // namespace acctwin::runtime
