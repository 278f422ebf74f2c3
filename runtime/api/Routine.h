// What every data routine does first.
#pragma once

#include "runtime/api/Async.h"
#include "runtime/api/Devices.h"
#include "runtime/api/RuntimeEntry.h"
#include "runtime/data/DataActions.h"
#include "runtime/device/Context.h"

namespace acctwin::runtime {

/// What the compiler said of this thread's call of \p Routine; null if nothing.
const Directive *takeCallNotice(std::string_view Routine);

/// One call of a routine, which holds the current device's lock.
class Routine {
public:
  /// \p Name must live for ever. It stands for the file in messages, unless the
  /// compiler gave the call's place.
  explicit Routine(const char *Name, int Async = acc_async_sync)
      : Name(Name), Notice(takeCallNotice(Name)),
        Where(Notice ? Notice->place() : Place{Name, 0, Name}) {
    requireOutsideRegion(Name);
    Device = currentDevice();
    if (!Device)
      return;
    Step::current() = {Where, queueNumber(Async)};
    On = queueFor(*Device, Async);
    Lock = std::unique_lock(Device->Mutex);
  }

  DataAction action() const { return {*Device, Where, On}; }

  /// The host's data, with the name that the call gave it.
  Span spanOf(const void *Data, size_t Size) const;

  const char *Name;
  const Directive *Notice;
  Place Where;
  Environment *Device = nullptr; ///< Null if the host is the current device.
  Queue *On = nullptr;

private:
  RuntimeEntry Entered;
  std::unique_lock<std::mutex> Lock;
};

} // namespace acctwin::runtime
