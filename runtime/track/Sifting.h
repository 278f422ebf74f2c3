// The loops that read both sides of a block, 64 elements at a time.
//
// An element is still unset if the device holds the fill pattern there, and the
// reference the value that it was lent.
#pragma once

#include "runtime/base/EqualElements.h"
#include "runtime/base/Runs.h"

namespace acctwin::runtime {

/// The groups that have any of \p Elements.
inline Range groupsOf(Range Elements) {
  return Elements.empty()
             ? Range{}
             : Range{Elements.Begin / GroupOfElements,
                     (Elements.End + GroupOfElements - 1) / GroupOfElements};
}

/// The bits of the group at \p Index that stand for some of \p Elements.
inline uint64_t maskOf(uint64_t Index, Range Elements) {
  Range Own = Elements.intersect(
      {Index * GroupOfElements, (Index + 1) * GroupOfElements});
  return ~uint64_t(0) >> (GroupOfElements - Own.size())
                             << Own.Begin % GroupOfElements;
}

/// A block of numbers, some of which had no values.
struct Sieve {
  Address Reference, Device;
  Address Lent;  ///< 0 if the values that were lent are all zero.
  Address Fills; ///< A group of them.
  unsigned Size; ///< Of an element: 4 or 8.
  /// A word for each group, with a bit for each element: those that were unset,
  /// and those that are found to be so still.
  const uint64_t *Unset;
  uint64_t *Left;

  /// Reads all of the groups of \p Elements, and sets their bits in Left.
  /// Returns whether the two sides are equal in the others.
  bool siftGroups(Range Elements) const;
  /// The same for elements of one group, reading only those.
  bool siftPart(Range Elements) const;
  /// Reads only the device, and sets Left for \p Groups by that. Returns the
  /// checksumOf() that the reference has there if the two sides are equal.
  uint64_t expectedChecksum(Range Groups) const;
};

/// Of the bytes at \p Offsets from \p Values.
uint64_t checksumOf(Address Values, std::span<const Range> Offsets);
/// Whether this processor takes checksums about as fast as it compares.
bool areChecksumsFast();

} // namespace acctwin::runtime
