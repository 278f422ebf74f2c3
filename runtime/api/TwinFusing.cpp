// Decides whether a twin fuses the multiply-adds that its kernel does.
#include "acctwin/abi/Gpu.h"
#include "lib/session/Session.h"
#include "runtime/device/Context.h"
#include "runtime/twin/Twin.h"

using namespace acctwin::runtime;

// A user who sets a tolerance is asking how far the device is from the host.
// Reruns still fuse, for the variables that have none.
bool __acctwin_twin_fuses(bool OnCpuToo) {
  const Context *Thread = Context::Current;
  return Thread && Launch::of(*Thread).Device &&
         (OnCpuToo || !Launch::of(*Thread).Device->Hardware->isReadInPlace()) &&
         (acctwin::options().Tolerances.empty() ||
          Twin::current()->Errors.isOn());
}
