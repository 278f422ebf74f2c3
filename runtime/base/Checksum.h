// The checksum by which two sides compare memory without moving it. GPU code
// includes this too.
#pragma once
#include <cstdint>

namespace acctwin {

/// What is added to a word for each place that it is from the start.
inline constexpr uint64_t ChecksumStep = 0x9E3779B97F4A7C15;

/// The finaliser of SplitMix64, for a word or a vector of them.
template <class Words>
[[gnu::always_inline]] constexpr void mixBits(Words &Bits) {
  Bits = (Bits ^ Bits >> 30) * 0xBF58476D1CE4E5B9;
  Bits = (Bits ^ Bits >> 27) * 0x94D049BB133111EB;
  Bits ^= Bits >> 31;
}

/// A checksum is the sum of these, so that lanes can share the work. For each
/// place it is one-to-one, so a change to one word always shows.
constexpr uint64_t checksumTerm(uint64_t Word, uint64_t Place) {
  Word += (Place + 1) * ChecksumStep;
  mixBits(Word);
  return Word;
}

} // namespace acctwin
