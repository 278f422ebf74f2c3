// Says whether arithmetic can explain a mismatch that has no other cause.
#pragma once

#include "runtime/twin/Outputs.h"

namespace acctwin::runtime {

/// The text of a note. \p IsTraced says that a whole trace found no cause.
std::string weighArithmetic(const Launch &Region, const Output &Written,
                            const Finding &Found, bool IsTraced);

} // namespace acctwin::runtime
