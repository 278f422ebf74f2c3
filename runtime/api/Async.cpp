// Queue numbers, and the routines that test and wait for queues.
#include "runtime/api/Async.h"
#include "lib/session/Session.h"
#include "runtime/api/Devices.h"
#include "runtime/api/RuntimeEntry.h"
#include "runtime/data/SharedMemory.h"
#include "runtime/device/Context.h"
#include "runtime/track/ReferenceCopy.h"

#include <map>
#include <thread>

namespace acctwin::runtime {

constexpr int64_t InitialDefaultAsync = 0;
static thread_local int64_t DefaultAsync = InitialDefaultAsync;

/// A queue's number, or acc_async_sync.
static int64_t resolveAsync(int64_t Async) {
  if (Async == acc_async_noval)
    return DefaultAsync;
  if (Async == acc_async_default)
    return InitialDefaultAsync;
  if (Async < 0 && Async != acc_async_sync)
    failTool(std::to_string(Async) +
             " is not an async queue; use a number from 0 up, acc_async_noval "
             "or acc_async_sync");
  return Async;
}

int64_t queueNumber(int64_t Async) {
  Async = resolveAsync(Async);
  return Async == acc_async_sync ? Step::NoQueue : Async;
}

namespace {

/// The queues whose CUDA streams the program has. A library's work on one must
/// follow the queue's own, so that is then done at once.
class Streams {
public:
  static Streams &get() {
    static auto &Only = *new Streams;
    return Only;
  }

  bool has(const Environment &Device, int64_t Number) {
    if (!Any)
      return false;
    std::scoped_lock Lock(Mutex);
    return Known.contains({&Device, Number});
  }

  /// With no \p Given, the stream stays what it was: at first CUDA's default.
  void *share(Environment &Device, int64_t Async, std::optional<void *> Given) {
    if (Queue *Own = queueFor(Device, Async))
      Own->wait();
    Device.observer().shareQueue(queueNumber(Async));
    Device.Hardware->shareWithLibraries();
    std::scoped_lock Lock(Mutex);
    Any = true;
    void *&Stream = Known[{&Device, resolveAsync(Async)}];
    return Stream = Given.value_or(Stream);
  }

private:
  std::atomic<bool> Any = false;
  std::mutex Mutex;
  std::map<std::pair<const Environment *, int64_t>, void *> Known;
};

} // namespace

Queue *queueFor(Environment &Device, int64_t Async) {
  Async = resolveAsync(Async);
  // A late copy back of shared memory could undo the host's own writes.
  if (sharesMemory() || Streams::get().has(Device, Async))
    return nullptr;
  if (Async == acc_async_sync || keepsReferences() || options().Regions)
    return nullptr;
  return &Device.Activity[Async];
}

static void waitFor(Queue &Awaited, Queue *Waiter) {
  if (Waiter)
    Waiter->waitLaterFor(Awaited);
  else
    Awaited.wait();
}

void waitFor(Environment &Device, int64_t Async, Queue *Waiter) {
  Device.observer().waited(queueNumber(Async), Step::current().Queue);
  if (Queue *Awaited = queueFor(Device, Async))
    waitFor(*Awaited, Waiter);
  if (!Waiter)
    Device.Hardware->waitForLibraries();
}

void waitForAll(Environment &Device, Queue *Waiter) {
  Device.observer().waited({}, Step::current().Queue);
  for (Queue &Awaited : Device.Activity.all())
    waitFor(Awaited, Waiter);
  if (!Waiter)
    Device.Hardware->waitForLibraries();
}

void setDefaultAsync(int64_t Async) { DefaultAsync = resolveAsync(Async); }

namespace {

/// The device that a routine acts on, which is null for the host.
struct Target {
  explicit Target(const char *Routine) {
    requireOutsideRegion(Routine);
    Device = currentDevice();
  }
  Target(const char *Routine, int Number) {
    requireOutsideRegion(Routine);
    Device = numberedDevice(Number, Routine);
  }

  bool test(int Awaited) const {
    // The timeline is kept only where all queues are always idle.
    if (Device)
      Device->observer().waited(queueNumber(Awaited), Step::NoQueue);
    Queue *Tested = Device ? queueFor(*Device, Awaited) : nullptr;
    return settles(!Tested || Tested->isIdle());
  }
  bool testAll() const {
    if (Device)
      Device->observer().waited({}, Step::NoQueue);
    return settles(!Device || Device->Activity.areIdle());
  }
  /// A library may have put work on the stream of a queue that \p IsIdle.
  bool settles(bool IsIdle) const {
    if (Device && IsIdle)
      Device->Hardware->waitForLibraries();
    return IsIdle;
  }
  void wait(int Awaited, int Async = acc_async_sync) const {
    Step::current().Queue = queueNumber(Async);
    if (Device)
      waitFor(*Device, Awaited, queueFor(*Device, Async));
  }
  void waitAll(int Async = acc_async_sync) const {
    Step::current().Queue = queueNumber(Async);
    if (Device)
      waitForAll(*Device, queueFor(*Device, Async));
  }
  int waitAny(int Count, const int *Awaited) const;

  RuntimeEntry Entered;
  Environment *Device;
};

int Target::waitAny(int Count, const int *Awaited) const {
  if (Count > 0 && !Awaited)
    failTool("acc_wait_any was given no array of queues");
  for (;;) {
    bool AnyBusy = false;
    for (int I = 0; I < Count; ++I) {
      if (Awaited[I] == acc_async_sync)
        continue;
      if (test(Awaited[I]))
        return I;
      AnyBusy = true;
    }
    if (!AnyBusy)
      return -1;
    std::this_thread::sleep_for(std::chrono::microseconds(20));
  }
}

} // namespace
} // namespace acctwin::runtime

using namespace acctwin::runtime;

int acc_get_default_async() { return static_cast<int>(DefaultAsync); }
void acc_set_default_async(int Async) { setDefaultAsync(Async); }

void *acc_get_cuda_stream(int Async) {
  Environment *Device = Target(__func__).Device;
  return Device ? Streams::get().share(*Device, Async, {}) : nullptr;
}
void acc_set_cuda_stream(int Async, void *Stream) {
  if (Environment *Device = Target(__func__).Device)
    Streams::get().share(*Device, Async, Stream);
}

int acc_async_test(int Awaited) { return Target(__func__).test(Awaited); }
int acc_async_test_device(int Awaited, int Number) {
  return Target(__func__, Number).test(Awaited);
}
int acc_async_test_all() { return Target(__func__).testAll(); }
int acc_async_test_all_device(int Number) {
  return Target(__func__, Number).testAll();
}

void acc_wait(int Awaited) { Target(__func__).wait(Awaited); }
void acc_async_wait(int Awaited) { Target(__func__).wait(Awaited); }
void acc_wait_device(int Awaited, int Number) {
  Target(__func__, Number).wait(Awaited);
}
void acc_wait_async(int Awaited, int Async) {
  Target(__func__).wait(Awaited, Async);
}
void acc_wait_device_async(int Awaited, int Async, int Number) {
  Target(__func__, Number).wait(Awaited, Async);
}

void acc_wait_all() { Target(__func__).waitAll(); }
void acc_async_wait_all() { Target(__func__).waitAll(); }
void acc_wait_all_device(int Number) { Target(__func__, Number).waitAll(); }
void acc_wait_all_async(int Async) { Target(__func__).waitAll(Async); }
void acc_wait_all_device_async(int Async, int Number) {
  Target(__func__, Number).waitAll(Async);
}

int acc_wait_any(int Count, int *Awaited) {
  return Target(__func__).waitAny(Count, Awaited);
}
int acc_wait_any_device(int Count, int *Awaited, int Number) {
  return Target(__func__, Number).waitAny(Count, Awaited);
}
