// What every data routine does first.
#pragma once

#include "runtime/api/Async.h"
#include "runtime/api/Devices.h"
#include "runtime/api/RuntimeEntry.h"
#include "runtime/data/DataActions.h"
#include "runtime/device/Context.h"

namespace acctwin::runtime {

/// One call of a routine, which holds the current device's lock.
class Routine {
public:
  /// \p Name must live for ever. It stands for the file in messages.
  explicit Routine(const char *Name, int Async = acc_async_sync)
      : Where{Name, 0, Name} {
    requireOutsideRegion(Name);
    Device = currentDevice();
    if (!Device)
      return;
    Step::current() = {Where, queueNumber(Async)};
    On = queueFor(*Device, Async);
    Lock = std::unique_lock(Device->Mutex);
  }

  DataAction action() const { return {*Device, Where, On}; }

  Place Where;
  Environment *Device = nullptr; ///< Null if the host is the current device.
  Queue *On = nullptr;

private:
  RuntimeEntry Entered;
  std::unique_lock<std::mutex> Lock;
};

} // namespace acctwin::runtime
