// Opens, chooses and shuts down devices.
#include "runtime/api/Devices.h"
#include "lib/session/Session.h"
#include "runtime/api/Settings.h"
#include "runtime/base/RuntimeScope.h"
#include "runtime/data/DataActions.h"
#include "runtime/device/Context.h"
#include "runtime/device/Team.h"
#include "runtime/gpu/GpuDevice.h"
#include "runtime/track/Tracker.h"

#include <algorithm>
#include <fmt/core.h>
#include <pthread.h>

namespace acctwin::runtime {
namespace {

struct Declaration {
  const Directive *What;
  std::vector<uint64_t> Operands;

  void applyTo(Environment &Device) {
    std::scoped_lock Lock(Device.Mutex);
    declareData({Device, What->place()},
                requestsOf(Device, {*What, Operands.data()}));
  }
};

constexpr std::array DeviceTypes{acc_device_cpu, acc_device_nvidia,
                                 acc_device_radeon};
constexpr int MostOfOneType = 64;

size_t indexOf(acc_device_t Type) {
  return std::ranges::find(DeviceTypes, Type) - DeviceTypes.begin();
}

class Registry {
public:
  static Registry &get() {
    static auto &Only = *new Registry;
    return Only;
  }

  Environment &open(acc_device_t Type, int Number);
  /// Null if it has not been opened.
  Environment *find(acc_device_t Type, int Number) {
    return slot(Type, Number);
  }
  template <class Function> void forEachOpen(Function Visit) const {
    for (Environment *Device : Opened)
      if (Device)
        Visit(*Device);
  }

  std::mutex Mutex;
  std::vector<Declaration> Declarations;

private:
  std::atomic<Environment *> &slot(acc_device_t Type, int Number) {
    return Opened.at((indexOf(Type) * MostOfOneType) + Number);
  }

  std::array<std::atomic<Environment *>, DeviceTypes.size() * MostOfOneType>
      Opened{};
};

void finishDevicesAtExit() {
  if (RuntimeScope::isOpen())
    return;
  Registry::get().forEachOpen(
      [](Environment &Device) { Device.Activity.wait(); });
  RuntimeScope Inside;
  for (Tracker *Each = Tracker::first(); Each; Each = Each->Next) {
    std::scoped_lock Lock(Each->Device.Mutex);
    Each->Strays.findAll();
  }
}

/// A child gets the devices between two directives, with all queued work done.
/// A fork from within a region cannot wait for that.
void prepareFork() {
  if (RuntimeScope::isOpen())
    return;
  Registry::get().Mutex.lock();
  Registry::get().forEachOpen([](Environment &Device) {
    Device.Mutex.lock();
    Device.Activity.wait();
  });
}

void resumeParent() {
  if (RuntimeScope::isOpen())
    return;
  Registry::get().forEachOpen(
      [](Environment &Device) { Device.Mutex.unlock(); });
  Registry::get().Mutex.unlock();
}

void resumeChild() {
  Registry::get().forEachOpen(
      [](Environment &Device) { Device.Activity.resumeChild(); });
  resumeParent();
}

void joinProcess() {
  // Handlers that are set later prepare earlier. Ours must wait for kernels
  // before those of the session and of libomp take locks that kernels need.
  startSession();
  startOpenMp();
  pthread_atfork(prepareFork, resumeParent, resumeChild);
}

Environment &Registry::open(acc_device_t Type, int Number) {
  std::atomic<Environment *> &Slot = slot(Type, Number);
  if (Environment *Device = Slot)
    return *Device;
  static std::once_flag Once;
  std::call_once(Once, joinProcess);
  std::scoped_lock Lock(Mutex);
  if (!Slot) {
    const std::vector<Gpu> &Gpus = gpusOf(Type).Usable;
    auto *Device = new Environment(
        Gpus.empty() ? makeCpuDevice(Number, settings().CpuMemory)
                     : makeGpuDevice(Gpus[Number], {settings().CpuMemory,
                                                    settings().GpuScratch,
                                                    keepsReferences()}));
    if (keepsReferences())
      Tracker::start(*Device);
    for (Declaration &Declared : Declarations)
      Declared.applyTo(*Device);
    std::atexit(finishDevicesAtExit);
    Slot = Device;
  }
  return *Slot;
}

acc_device_t notHostType() {
  return settings().Type == acc_device_host ? acc_device_cpu : settings().Type;
}

int defaultNumber(acc_device_t Type) {
  return Type == settings().Type ? settings().DeviceNumber : 0;
}

struct Choice {
  acc_device_t Type = settings().Type;
  std::array<int, DeviceTypes.size()> Numbers{defaultNumber(DeviceTypes[0]),
                                              defaultNumber(DeviceTypes[1]),
                                              defaultNumber(DeviceTypes[2])};
  acc_device_t Role = acc_device_none; ///< What the device stands in for.
};
thread_local Choice Chosen;

int checkedNumber(acc_device_t Type, int64_t Number, std::string_view Caller) {
  if (Number < 0)
    return defaultNumber(Type);
  if (Number >= countDevices(Type))
    failTool(fmt::format(
        "{}: there is no device {}; the {} are 0 to {}{}", Caller, Number,
        Type == acc_device_cpu ? "CPU devices" : "GPUs", countDevices(Type) - 1,
        Type == acc_device_cpu
            ? ", and ACCTWIN_CPU_DEVICES sets how many there are"
            : ""));
  return static_cast<int>(Number);
}

/// The default device stands in for a type that is missing, but never in
/// silence. It does so for every device number.
acc_device_t substitute(acc_device_t Type, std::optional<int64_t> &Number,
                        std::string_view Caller) {
  Type = resolveDeviceType(Type);
  if (countDevices(Type))
    return Type;
  warn(fmt::format("{} asks for {}, which this program does not have; using "
                   "the {}",
                   Caller,
                   Type == acc_device_nvidia   ? "an NVIDIA device"
                   : Type == acc_device_radeon ? "a Radeon device"
                                               : "a type of device",
                   notHostType() == acc_device_cpu ? "CPU device"
                                                   : "GPU that it has"));
  if (Number > 0)
    *Number %= countDevices(notHostType());
  return notHostType();
}

void dropDynamicData(Environment &Device) {
  Device.Activity.wait();
  std::scoped_lock Lock(Device.Mutex);
  for (const MappingRef &Mapped : Device.Table.all())
    if (Mapped->Lives != Lifetime::Declared && !Mapped->StructuredCount)
      Device.unmap(*Mapped);
}

} // namespace

Environment *currentDevice() {
  if (RuntimeScope::isInterrupted()) {
    warn(
        "a signal's handler interrupted a directive that had not ended after a "
        "second, so the handler's own directives act on the host");
    return nullptr;
  }
  if (Chosen.Type == acc_device_host)
    return nullptr;
  return &deviceOf(Chosen.Type, currentDeviceNumber(Chosen.Type));
}

Environment &deviceOf(acc_device_t Type, int Number) {
  return Registry::get().open(Type, Number);
}

int currentDeviceNumber(acc_device_t Type) {
  if (Type == acc_device_host)
    return 0;
  if (Type != Chosen.Type && !countDevices(Type))
    Type = notHostType();
  return Chosen.Numbers[indexOf(Type)];
}

Environment *numberedDevice(int64_t Number, std::string_view Caller) {
  if (Chosen.Type == acc_device_host)
    return nullptr;
  return &deviceOf(Chosen.Type, checkedNumber(Chosen.Type, Number, Caller));
}

acc_device_t resolveDeviceType(acc_device_t Type) {
  switch (Type) {
  case acc_device_none:
  case acc_device_current:
    return Chosen.Type;
  case acc_device_default:
    return settings().Type;
  case acc_device_not_host:
    return notHostType();
  default:
    return Type;
  }
}

bool hasStandIn(acc_device_t Type) {
  return (Type == acc_device_nvidia || Type == acc_device_radeon) &&
         !countDevices(Type);
}

acc_device_t deviceTypeBehind(acc_device_t Type, std::string_view Caller) {
  std::optional<int64_t> AnyNumber;
  return hasStandIn(Type) ? substitute(Type, AnyNumber, Caller)
                          : resolveDeviceType(Type);
}

acc_device_t apparentDeviceType() {
  return Chosen.Role == acc_device_none ? Chosen.Type : Chosen.Role;
}

static std::atomic<acc_device_t> LastRole = acc_device_none;

bool isPlayedByStandIn(acc_device_t Type) {
  return Type != acc_device_none && Type == LastRole;
}

void selectDevice(acc_device_t Type, std::optional<int64_t> Number,
                  std::string_view Caller) {
  if (Type != acc_device_current && Type != acc_device_none)
    LastRole = Chosen.Role = hasStandIn(Type) ? Type : acc_device_none;
  Chosen.Type = Type = substitute(Type, Number, Caller);
  if (Number && Type != acc_device_host)
    Chosen.Numbers[indexOf(Type)] = checkedNumber(Type, *Number, Caller);
  // As with NVIDIA's runtime, the thread's CUDA or HIP calls follow.
  if (Number && (Type == acc_device_nvidia || Type == acc_device_radeon))
    currentDevice()->Hardware->makeCurrent();
}

void initDevice(acc_device_t Type, std::optional<int64_t> Number,
                std::string_view Caller) {
  // OpenACC 3.3, 2.14.1 and 3.2.7: the device becomes the current one.
  selectDevice(Type, Number, Caller);
  if (Environment *Device = currentDevice())
    Device->Hardware->makeCurrent();
}

void shutDownDevice(acc_device_t Type, std::optional<int64_t> Number,
                    std::string_view Caller) {
  Type = substitute(Type, Number, Caller);
  if (Type == acc_device_host)
    return;
  for (int Each = 0; Each < countDevices(Type); ++Each)
    if (!Number || Each == checkedNumber(Type, *Number, Caller))
      if (Environment *Device = Registry::get().find(Type, Each))
        dropDynamicData(*Device);
}

void declareOnAllDevices(const Invocation &Call) {
  // The device takes the values that the variables start with.
  currentDevice();
  Registry &All = Registry::get();
  std::scoped_lock Lock(All.Mutex);
  Declaration &Added = All.Declarations.emplace_back(Declaration{
      &Call.What, {Call.Operands, Call.Operands + Call.What.OperandCount}});
  All.forEachOpen([&](Environment &Device) { Added.applyTo(Device); });
}

void keepReferencesOnAllDevices() {
  Registry &All = Registry::get();
  std::scoped_lock Lock(All.Mutex);
  if (keepsReferences())
    return;
  std::vector<std::unique_lock<std::mutex>> Locks;
  All.forEachOpen([&](Environment &Device) {
    Locks.emplace_back(Device.Mutex);
    Device.Activity.wait();
  });
  All.forEachOpen(Tracker::start);
  startKeepingReferences();
}

} // namespace acctwin::runtime
