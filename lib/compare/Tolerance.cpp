// The default tolerances. docs/tolerances.md gives the reasons for the numbers.
#include "lib/compare/Tolerance.h"

namespace acctwin {

static double relativeLimit(ScalarKind Part) {
  switch (Part) {
  case ScalarKind::F16:
    return 4e-3;
  case ScalarKind::BF16:
    return 3e-2;
  case ScalarKind::F32:
    return 1e-5;
  case ScalarKind::F64:
    return 1e-11;
  case ScalarKind::F80:
    return 1e-14;
  default:
    return 1e-29;
  }
}

Tolerance defaultTolerance(ScalarKind Kind) {
  const ScalarTraits &Traits = traitsOf(Kind);
  if (!Traits.isFloating())
    return {.IsDefault = true};
  // Denormals have too few digits for a relative limit.
  return {.Relative = relativeLimit(Traits.Part), .Ulps = 4, .IsDefault = true};
}

} // namespace acctwin
