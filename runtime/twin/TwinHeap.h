// What twins allocate. Under `manual` it outlives the launch.
#pragma once

#include "runtime/base/Address.h"

namespace acctwin::runtime::heap {

// All are thread-safe.

/// 0 if there is no room.
Address allocate(uint64_t Size);
/// Ignores memory that is not from allocate().
void release(Address Begin);
bool holds(Address Pointer);

} // namespace acctwin::runtime::heap
