// Decides whether a twin fuses the multiply-adds that its GPU kernel does.
#include "acctwin/abi/Gpu.h"
#include "lib/session/Session.h"
#include "runtime/device/Context.h"
#include "runtime/launch/Launch.h"

using namespace acctwin::runtime;

// A user who sets a tolerance is asking how far the GPU is from the host.
bool __acctwin_twin_fuses() {
  const Context *Thread = Context::Current;
  return Thread && Launch::of(*Thread).Device &&
         !Launch::of(*Thread).Device->Hardware->isReadInPlace() &&
         acctwin::options().Tolerances.empty();
}
