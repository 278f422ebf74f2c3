// Chooses how to learn what the calls at one place do.
#pragma once

#include "runtime/host/LibraryCall.h"

namespace acctwin::runtime {

/// \p Name is the symbol at \p Callee, or empty if the callee may vary.
CallModel modelOf(std::string_view Name, const void *Callee);

} // namespace acctwin::runtime
