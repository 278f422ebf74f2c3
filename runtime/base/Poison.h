// Stand-ins for pointers to host memory that is not on the device.
#pragma once

#include "runtime/base/Address.h"

#include <optional>

namespace acctwin::runtime {

/// An address that faults when it is used. Pointers into one object keep their
/// order and distance, so copying and comparing them is harmless. Thread-safe.
Address poison(Address Host);

/// The host address that \p Pointer stands for, if it is poisoned. Safe in a
/// signal handler.
std::optional<Address> unpoison(Address Pointer);

/// Whether both sides may use \p Pointer as it is: it is null or no real
/// address, is poisoned already, or points to code or constants.
bool needsNoCopy(Address Pointer);

} // namespace acctwin::runtime
