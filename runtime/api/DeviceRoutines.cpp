// The routines that count, choose and describe devices.
#include "lib/gpu/Survey.h"
#include "runtime/api/Devices.h"
#include "runtime/api/Settings.h"
#include "runtime/base/RuntimeScope.h"
#include "runtime/device/Context.h"

using namespace acctwin::runtime;

int acc_get_num_devices(acc_device_t Type) {
  if (Type == acc_device_none)
    return 0;
  return countDevices(deviceTypeBehind(Type, __func__));
}

void acc_set_device_type(acc_device_t Type) {
  RuntimeScope Inside;
  requireOutsideRegion(__func__);
  selectDevice(Type, std::nullopt, __func__);
}

acc_device_t acc_get_device_type() { return apparentDeviceType(); }

void acc_set_device_num(int Number, acc_device_t Type) {
  RuntimeScope Inside;
  requireOutsideRegion(__func__);
  selectDevice(Type, Number, __func__);
}

int acc_get_device_num(acc_device_t Type) {
  return currentDeviceNumber(resolveDeviceType(Type));
}

/// Turns \p Type into the real one.
static bool exists(int Number, acc_device_t &Type, const char *Caller) {
  if (Type == acc_device_none)
    return false;
  Type = deviceTypeBehind(Type, Caller);
  return Number >= 0 && Number < countDevices(Type);
}

size_t acc_get_property(int Number, acc_device_t Type,
                        acc_device_property_t Property) {
  if (!exists(Number, Type, __func__))
    return 0;
  if (Type == acc_device_host)
    return Property == acc_property_shared_memory_support;
  if (Property == acc_property_memory)
    return deviceOf(Type, Number).Hardware->totalMemory();
  if (Property == acc_property_free_memory) {
    Environment &Device = deviceOf(Type, Number);
    if (std::unique_lock Lock(Device.Mutex, std::defer_lock);
        !Context::Current && Lock.try_lock())
      Device.observer().releaseMemory();
    return Device.Hardware->freeMemory();
  }
  return 0;
}

const char *acc_get_property_string(int Number, acc_device_t Type,
                                    acc_device_property_t Property) {
  if (!exists(Number, Type, __func__))
    return nullptr;
  switch (Property) {
  case acc_property_name:
    return Type == acc_device_host
               ? "host"
               : deviceOf(Type, Number).Hardware->name().c_str();
  case acc_property_vendor:
    if (Type == acc_device_nvidia)
      return "NVIDIA";
    return Type == acc_device_radeon ? "AMD" : "acctwin";
  case acc_property_driver:
    if (Type == acc_device_nvidia)
      return acctwin::surveyNvidia().Driver.c_str();
    return Type == acc_device_radeon ? acctwin::surveyAmd().Driver.c_str()
                                     : ACCTWIN_VERSION;
  default:
    return nullptr;
  }
}

void acc_init(acc_device_t Type) {
  RuntimeScope Inside;
  requireOutsideRegion(__func__);
  initDevice(Type, std::nullopt, __func__);
}

void acc_init_device(int Number, acc_device_t Type) {
  RuntimeScope Inside;
  requireOutsideRegion(__func__);
  initDevice(Type, Number, __func__);
}

void acc_shutdown(acc_device_t Type) {
  RuntimeScope Inside;
  requireOutsideRegion(__func__);
  shutDownDevice(Type, std::nullopt, __func__);
}

void acc_shutdown_device(int Number, acc_device_t Type) {
  RuntimeScope Inside;
  requireOutsideRegion(__func__);
  shutDownDevice(Type, Number, __func__);
}

int acc_on_device(acc_device_t Type) {
  if (!Context::Current || Context::Current->Running == Side::Host)
    return Type == acc_device_host;
  return Type == acc_device_not_host || Type == acc_device_cpu ||
         Type == acc_device_current || Type == acc_device_default ||
         isPlayedByStandIn(Type);
}
