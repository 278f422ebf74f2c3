// What the device and the host both know of the kernel that inspects memory.
#pragma once
#include "runtime/base/Checksum.h"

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

} // namespace acctwin::library
