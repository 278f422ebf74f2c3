// Lends a twin the host's values that the device lacks.
//
// The twin so computes what the program meant. The values stay unsent unless
// the region overwrites them.
#pragma once

#include "runtime/track/TrackedBlock.h"

namespace acctwin::runtime {

/// Lasts for one launch. Runs are offsets in the block.
class Loan {
public:
  /// Comes before the twin, once \p To has caught up.
  explicit Loan(TrackedBlock &To);
  ~Loan() { To.IsOnLoan = false; }
  Loan(const Loan &) = delete;
  Loan &operator=(const Loan &) = delete;

  /// Comes between the twin and the kernel.
  void takeBack(bool MayBeWritten);
  /// Comes after the kernel.
  void settle(bool MayBeWritten);

  /// Whether the twin must finish before the kernel starts.
  bool needsOrder() const { return !Lent.empty() || !Unsure.empty(); }
  /// The host's changes that were lent, and that the device lacks.
  Runs unsent() const;

  TrackedBlock &To;
  /// What nothing had written on the device.
  Runs Unset;
  /// The wrong values that had come from the host.
  std::vector<Record> Carried;

private:
  void noteOverwritten(const Runs &Bytes);

  Runs Lent;
  Runs Behind;
  Runs Unsure;
  Runs UnsetAndNotLent;
};

} // namespace acctwin::runtime
