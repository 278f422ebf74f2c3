// Host against device: a value check with the default tolerances.
#include "lib/session/DeviceCheck.h"
#include "lib/session/Session.h"
#include "lib/session/ValueCheck.h"

namespace acctwin {

CheckOutcome checkDevice(const Variable &What, const void *Reference,
                         void *Device, const Reruns *Source,
                         const std::function<void(Finding &)> &Explain) {
  if (options().Disable)
    return {};
  return checkValues(What, Reference, Device, {"host", "device", true, Source},
                     Explain);
}

} // namespace acctwin
