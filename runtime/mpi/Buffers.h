// The memory that one call of MPI reads and writes at this rank.
#pragma once

#include "runtime/mpi/Routines.h"

namespace acctwin::runtime {

struct MpiBuffer {
  enum class Use : uint8_t {
    Sent,
    Reduced,
    Written,
    Received, ///< The message may be shorter than the buffer.
  };

  Use How;
  Address First; ///< The true lower bound of the first item.
  int64_t Count;
  int64_t Extent;
  std::shared_ptr<const Runs> Item;

  bool isWritten() const { return How == Use::Written || How == Use::Received; }
  /// Tells the ledger, and reports what is wrong.
  void access(const Statement &Call) const;
  /// The same, at the start of a request.
  void post(const Statement &Call) const;

private:
  /// Calls \p Visit on the bytes of the items from \p Begin up to \p End.
  void forEachRun(int64_t Begin, int64_t End, auto Visit) const;
};

/// Reads come first. Leaves out memory that is not watched, unless the request
/// is persistent.
std::vector<MpiBuffer> buffersOf(const MpiArguments &Given);

} // namespace acctwin::runtime
