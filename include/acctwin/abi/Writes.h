// How a plain twin tells the runtime where it writes. It may tell of more than
// it writes, and it tells before it writes.
#pragma once
#include <cstdint>

namespace acctwin::abi {

/// A write of at most one card's bytes to the address A is told by storing 1 in
/// card (A >> CardShift) % CardCount.
inline constexpr unsigned CardShift = 6;
inline constexpr std::uint64_t CardCount = 1 << 22;

/// The writes of one statement in a nest of loops.
struct Sweep {
  static constexpr unsigned MostLevels = 4;
  struct Level {
    std::int64_t Stride; ///< In bytes.
    std::uint64_t Trips;
  };

  std::uint64_t First; ///< The address of the first write.
  std::uint64_t Size;  ///< Of each write.
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): generated code fills it in.
  Level Levels[MostLevels];
};

} // namespace acctwin::abi

#pragma GCC visibility push(default)
extern "C" {

unsigned char *__acctwin_twin_cards();
/// Only the first \p Levels of the sweep's are set.
void __acctwin_twin_writes(const acctwin::abi::Sweep *Writes,
                           std::uint64_t Levels);
void __acctwin_twin_writes_anywhere();
}
#pragma GCC visibility pop
