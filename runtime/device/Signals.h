// Catches crashes inside compute regions and transfers.
#pragma once

#include "runtime/base/Address.h"

#include <functional>

namespace acctwin::runtime {

/// While it lives, a fault on this thread in \p Memory calls \p Fail with the
/// address. That call must not return.
struct FaultGuard {
  FaultGuard(Range Memory, std::function<void(Address)> Fail);
  ~FaultGuard();

  Range Memory;
  std::function<void(Address)> Fail;
};

/// Installs the signal handlers, and gives this thread a stack for them, unless
/// that is done. Faults outside regions go on to the handlers that were there.
void catchFaultsOnThisThread();

} // namespace acctwin::runtime
