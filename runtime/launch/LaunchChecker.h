// What looks at the results of launches.
#pragma once

#include "runtime/launch/Launch.h"

namespace acctwin::runtime {

class LaunchChecker {
public:
  /// Runs \p Region at once and returns true, or returns false to leave that to
  /// the caller, who holds the device's lock.
  virtual bool run(Launch &Region, const Invocation &Call) = 0;
  /// Runs \p Region in the host's own memory, as \p Reason demands.
  virtual void runOnHost(Launch &Region, std::string_view Reason) = 0;

protected:
  ~LaunchChecker() = default;
};

} // namespace acctwin::runtime
