// Records what a launch wrote in the golden file, or checks it against that.
#pragma once

#include "runtime/twin/Outputs.h"

namespace acctwin::runtime {

/// Does nothing without the option `regions`. Make it before the kernel runs.
class RegionRecords {
public:
  RegionRecords(const Launch &Region, const Invocation &Call);
  /// Call it once the kernel has run.
  void finish() const;

private:
  struct Candidate {
    Output Written;
    /// Its values before the launch. Empty if the region's code says that it
    /// writes these very numbers.
    std::vector<std::byte> Before;
  };

  const Launch &Region;
  std::vector<BlockRef> Attached;
  std::vector<Candidate> Candidates;
};

} // namespace acctwin::runtime
