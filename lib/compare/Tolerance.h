// How far a floating value may be from the expected one.
#pragma once

#include "lib/types/ScalarKind.h"

namespace acctwin {

/// A value passes if it meets any one limit. All zero means exact.
struct Tolerance {
  double Absolute = 0;
  double Relative = 0; ///< Times the expected value's magnitude.
  double Norm = 0;     ///< Times the expected array's largest finite magnitude.
  uint64_t Ulps = 0;
  /// The user gave none, so a value that fails may still prove to be rounding.
  bool IsDefault = false;

  bool operator==(const Tolerance &) const = default;
};

/// The tolerance of host against device when the user gives none.
Tolerance defaultTolerance(ScalarKind Kind);

} // namespace acctwin
