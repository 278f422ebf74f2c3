// What the device and the host both know of the kernel that inspects memory.
#pragma once
#include <cstdint>

namespace acctwin::library {

inline constexpr uint64_t PageWords = 2048;
inline constexpr uint64_t PageSize = PageWords * sizeof(uint64_t);

/// The bytes on each side of an allocation.
inline constexpr uint64_t RedzoneSize = 128;

/// An allocation whose red zones are to be read.
struct Guarded {
  const uint8_t *Begin;
  const uint8_t *End;
  uint64_t IsOverrun; ///< 0 until the kernel finds a change.
};

/// A page's checksum is the sum of these, so that lanes can share the work.
/// For each place it is one-to-one, so a change to one word always shows.
constexpr uint64_t checksumTerm(uint64_t Word, uint64_t Place) {
  // The finaliser of SplitMix64.
  Word += (Place + 1) * 0x9E3779B97F4A7C15;
  Word = (Word ^ Word >> 30) * 0xBF58476D1CE4E5B9;
  Word = (Word ^ Word >> 27) * 0x94D049BB133111EB;
  return Word ^ Word >> 31;
}

} // namespace acctwin::library
