// Which addresses belong to the loaded program and its libraries.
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

} // namespace acctwin::runtime
