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
  /// Comes before the twin, once \p To has caught up. If \p MayStand, it
  /// leaves what it can to a StandingLoan.
  Loan(TrackedBlock &To, bool MayStand);
  ~Loan();
  Loan(const Loan &) = delete;
  Loan &operator=(const Loan &) = delete;

  /// Comes between the twin and the kernel.
  void takeBack(bool MayBeWritten);
  /// Undoes that, for another run of the twin.
  void lendAgain();
  /// Comes after the kernel.
  void settle(bool MayBeWritten);

  /// Whether the twin must finish before the kernel starts.
  bool needsOrder() const { return !Lent.empty() || !Unsure.empty(); }
  bool hasStandingValues() const { return Standing && Standing->lends(); }
  /// The host's changes that were lent, and that the device lacks.
  Runs unsent() const;

  /// Whether the host has values that it has not sent, or sent wrong ones.
  bool hasDoubtfulValues() const { return HadDoubtfulValues; }
  /// What nothing had written on the device.
  const Runs &unset() const;
  bool hasUnset() const { return Standing || !Unset.empty(); }
  bool isUnset(Range Part) const {
    return Standing ? Standing->isUnset(Part) : Unset.contains(Part);
  }
  /// Long stretches of \p Parts that are all unset, and that clear() can
  /// restore. Ask before takeBack(), or of a standing loan.
  Runs blankWithin(const Runs &Parts) const;
  /// Gives the reference's \p Blank what it had when the twin began.
  void clear(const Runs &Blank) const;
  bool isClear(const Runs &Blank) const;
  /// Tells one such set from another, and is 0 for the empty one.
  uint64_t hashOfUnset() const;

  TrackedBlock &To;
  /// What the standing loan has sifted in this launch.
  Runs Sifted;
  /// The wrong values that had come from the host.
  std::vector<Record> Carried;

private:
  void noteOverwritten(const Runs &Bytes);

  std::shared_ptr<StandingLoan> Standing;
  mutable Runs Unset;
  bool HadDoubtfulValues = false;
  Runs Lent;
  Runs Behind;
  Runs Unsure;
  Runs UnsetAndNotLent;
};

} // namespace acctwin::runtime
