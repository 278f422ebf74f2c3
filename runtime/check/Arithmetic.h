// Says whether arithmetic can explain a mismatch that has no other cause.
#pragma once

#include "runtime/twin/Outputs.h"

namespace acctwin::runtime {

/// What was ruled out before a mismatch was reported.
struct RuledOut {
  bool Causes;   ///< A whole trace found none.
  bool Rounding; ///< Reruns did not move the values that far.
};

/// The text of a note. \p HasSums says that the launch has floating sums whose
/// order is open.
std::string weighArithmetic(const Launch &Region, const Output &Written,
                            const Finding &Found, RuledOut Known, bool HasSums);

} // namespace acctwin::runtime
