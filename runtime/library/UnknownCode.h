// Learns what code that has neither checks nor a model does to wrong values,
// by rehearsing it.
#pragma once

#include "runtime/host/LibraryCall.h"

namespace acctwin::runtime {

/// The calls at one place. Thread-safe.
class UnknownCode {
public:
  struct Traits {
    /// It may use addresses that it was given earlier, or finds in memory.
    bool FindsPointers = false;
    /// A warning says when wrong values were given to it and it could not be
    /// followed.
    bool Warns = true;
  };

  explicit UnknownCode(Traits Has) : Has(Has) {}

  /// A CallModel. It may return twice, as rehearse() does.
  CallEnding operator()(const LibraryCall &Call);

private:
  class Attempt;

  bool isDue();

  Traits Has;
  std::mutex Mutex;
  uint64_t Calls = 0; ///< Those that were given watched memory.
  uint64_t Spent = 0; ///< In a rehearsal's steps.
  /// How many more rehearsals are to watch all memory.
  std::atomic<unsigned> SearchesLeft = 2;
  /// Addresses that it has touched without being given them.
  std::vector<Address> Found;
  uint64_t WrittenArguments = 0; ///< A bit for each, if it may write there.
  bool WritesFound = false;
  std::atomic<bool> HasFound = false;
  /// It has turned out to be the program's own.
  std::atomic<bool> HasChecks = false;
};

} // namespace acctwin::runtime
