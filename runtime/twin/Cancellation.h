// Allows for the rounding of an update that cancels nearly all of an array.
#pragma once

#include "lib/compare/Tolerance.h"
#include "runtime/launch/Launch.h"

namespace acctwin::runtime {

/// After `r[i] -= alpha * q[i]` in a solver that has converged, all of `r` may
/// be rounding error, and the norm of the result no longer tells its size. So
/// where the device may fuse, a variable that a region adds to is measured
/// beforehand.
class Cancellation {
public:
  /// Call it before the twin runs.
  explicit Cancellation(const Launch &Region);

  Allowance of(const Block &Storage) const;

private:
  std::vector<std::pair<const Block *, double>> Limits;
};

} // namespace acctwin::runtime
