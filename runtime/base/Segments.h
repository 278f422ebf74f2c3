// What kind of memory an address is in.
#pragma once

#include "runtime/base/Address.h"

namespace acctwin::runtime {

enum class Segment : uint8_t {
  None,     ///< The heap, a stack, or nothing.
  Constant, ///< Code, or data that cannot be written.
  Variables,
};

Segment segmentOf(Address Pointer);

/// The whole segment of constant data, and no code, that holds \p Pointer.
/// Empty if there is none.
Range constantDataAround(Address Pointer);

/// Whether the page of \p Pointer may be written. It counts as a write.
bool isWritable(Address Pointer);

} // namespace acctwin::runtime
