// The process's devices, and each thread's choice among them.
#pragma once

#include "openacc.h"
#include "runtime/data/Environment.h"

namespace acctwin::runtime {

// All of these are thread-safe. Devices open on first use and are never
// destroyed. `Caller` is the routine or the place that messages name; asking
// for a device number that does not exist ends the run with status 2.

/// Null if this thread's regions run on the host.
Environment *currentDevice();
/// It must exist, and not be the host.
Environment &deviceOf(acc_device_t Type, int Number);
/// The number of the device of that type that this thread uses, or would.
int currentDeviceNumber(acc_device_t Type);
/// The device of the current type with that number; null for the host.
Environment *numberedDevice(int64_t Number, std::string_view Caller);

/// The real type that acc_device_default and its like stand for. Any other type
/// is returned as it is.
acc_device_t resolveDeviceType(acc_device_t Type);

/// Whether the program has no GPU of that type, so that its default device
/// stands in for one.
bool hasStandIn(acc_device_t Type);
/// As resolveDeviceType(), but gives the stand-in's type, with a warning.
acc_device_t deviceTypeBehind(acc_device_t Type, std::string_view Caller);
/// The current type or, where a device stands in, the one that was asked for.
acc_device_t apparentDeviceType();
/// Whether a stand-in for that type was the last choice of any thread. Gangs
/// have no choice of their own.
bool isPlayedByStandIn(acc_device_t Type);

/// A negative number means the default. With no such type of device, warns and
/// uses the default device.
void selectDevice(acc_device_t Type, std::optional<int64_t> Number,
                  std::string_view Caller);

/// With no number, these act on the current device and on every device. The
/// first also selects it.
void initDevice(acc_device_t Type, std::optional<int64_t> Number,
                std::string_view Caller);
void shutDownDevice(acc_device_t Type, std::optional<int64_t> Number,
                    std::string_view Caller);

/// Carries out a `declare` at file scope on each device, now or when it opens.
void declareOnAllDevices(const Invocation &Call);

/// Gives all data, present and future, a reference copy. From then on, async
/// work is done at once.
void keepReferencesOnAllDevices();

} // namespace acctwin::runtime
