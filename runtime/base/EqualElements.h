// Compares numbers 64 at a time, with whatever vectors the caller is built for.
#pragma once

#include "runtime/base/Address.h"

#include <bit>

namespace acctwin::runtime {

inline constexpr uint64_t GroupOfElements = 64;

/// A bit for each of a group's elements that is equal in the two arrays.
template <class Number>
[[gnu::always_inline]] inline uint64_t findEqual(Address Left, Address Right) {
  using Numbers [[gnu::vector_size(GroupOfElements * sizeof(Number))]] = Number;
  using Flags [[clang::ext_vector_type(GroupOfElements)]] = bool;
  Numbers These, Those;
  std::memcpy(&These, pointerTo(Left), sizeof These);
  std::memcpy(&Those, pointerTo(Right), sizeof Those);
  return std::bit_cast<uint64_t>(
      __builtin_convertvector(These == Those, Flags));
}

/// Calls \p Visit with each run of set bits, lowest first.
inline void forEachRunOfBits(uint64_t Bits, auto Visit) {
  while (Bits) {
    uint64_t Low = std::countr_zero(Bits);
    Visit(Range{Low, Low + std::countr_one(Bits >> Low)});
    Bits &= Bits + (uint64_t(1) << Low);
  }
}

} // namespace acctwin::runtime
