// Leaves the host's values in a reference copy from one launch to the next,
// wherever the device has none.
//
// Work arrays are filled over many launches, or never in full. To lend and take
// back the rest at each launch would cost more than the launch.
#pragma once

#include "runtime/device/Context.h"
#include "runtime/track/Sifting.h"

#include <array>
#include <memory>

namespace acctwin::runtime {

class TrackedBlock;

/// While it stands, the ledger is not told which elements launches have set.
/// Ranges are offsets in the block.
class StandingLoan {
public:
  /// Null unless \p To holds plain numbers, and its only wrong ones have held
  /// the fill pattern since it was made.
  static std::shared_ptr<StandingLoan> open(TrackedBlock &To);

  /// False if the host has no copy, so that it only keeps the account.
  bool lends() const { return Lends; }
  /// What had no value when the last launch was closed.
  Runs unset() const;
  /// Whether that holds all of \p Part.
  bool isUnset(Range Part) const;
  /// Appends to \p Out the groups of elements in \p Part that it holds whole.
  void addUnsetGroups(Range Part, Runs &Out) const;
  /// The pattern that the device has there.
  uint16_t fill() const { return Fills[0]; }
  /// Tells one such set from another, and is 0 for the empty one.
  uint64_t hash() const { return Hash; }

  /// Sees what a twin and its kernel have set in \p Part, which \p OnDevice
  /// shows. Returns whether the two sides are equal in the rest of it.
  bool sift(Range Part, Address OnDevice);
  /// The same, on this thread alone. Several threads may call it at once, for
  /// parts that have no Grain in common.
  bool siftHere(Range Part, Address OnDevice);
  static constexpr uint64_t Grain = 512;
  /// The checksums that the two sides give for \p Parts are equal if sift()
  /// would pass, on the CPU device. They may be taken at once, and do its work
  /// for all but the block's last few elements, which are left to siftTail().
  uint64_t checksum(std::span<const Range> Parts, Side Of);
  bool siftTail(const Runs &Parts);
  /// What the last sift() of \p Part left unset.
  Runs leftUnset(Range Part) const;
  /// Ends a launch, after which \p Sifted has been sifted.
  void close(const Runs &Sifted);

  /// Takes the values back, and tells the ledger all.
  void end();

  StandingLoan(TrackedBlock &To, uint64_t Fill, unsigned Size);

private:
  /// Elements have a bit each.
  using Bits = std::vector<uint64_t>;

  Range elementsIn(Range Part) const;
  Sieve sieve(Address OnDevice);
  Runs runsOf(const Bits &Chosen, Range Part) const;

  TrackedBlock &To;
  std::array<uint64_t, 64> Fills;
  unsigned Size; ///< Of an element.
  Bits Unset;
  Bits Left; ///< As Unset, but for what has been sifted since.
  bool IsReadInPlace;
  uint64_t Hash = 0;
  bool Lends = true;
};

} // namespace acctwin::runtime
