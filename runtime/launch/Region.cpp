// Chooses how a launch runs, and does what comes before and after it.
#include "runtime/launch/Region.h"
#include "lib/session/Session.h"
#include "runtime/data/SharedMemory.h"
#include "runtime/launch/Bindings.h"

#include <utility>

namespace acctwin::runtime {

static void orderUses(const Launch &Region, Queue *On) {
  bool FollowsPointers = Region.What.WritesElsewhere;
  for (const Binding &Bound : Region.Bindings)
    if (Bound.Storage) {
      Region.Device->orderUse(*Bound.Storage, On);
      FollowsPointers |= Bound.Storage->Spelling.Type->hasPointers();
    }
  if (FollowsPointers)
    Region.Device->orderUseOfAll(On);
  Region.Device->HasQueuedKernels |= On != nullptr;
}

void runOnDevice(const abi::Site &Site, const Invocation &Call,
                 const DataAction &Action, LaunchChecker &Checker) {
  Environment &Device = Action.Device;
  std::unique_lock Lock(Device.Mutex);
  if (!std::exchange(Device.HasLaunched, true))
    setDeviceName(Device.Hardware->name());
  DataScope Scope(Action);
  Migration Shared(Scope, Call.What.WritesElsewhere);
  BoundUses Bound = bindOnDevice(Site, Call, Scope, Shared);
  auto Region = std::make_shared<Launch>(
      Site, Call, &Device, std::move(Bound.Bindings), ++Call.What.Launches);
  if (sharesMemory())
    Region->UsedGlobals.Shared = &Shared;

  if (Checker.run(*Region, Call)) {
    Region->UsedGlobals.copyBack(Device);
  } else {
    orderUses(*Region, Action.On);
    // A thread that found an implicit copy present would miss its own results.
    if (!Action.On && !Bound.MadeCopies && !sharesMemory())
      Lock.unlock();
    submit(Action.On, [Region] {
      Region->runKernel();
      Region->UsedGlobals.copyBack(*Region->Device);
    });
    if (!Lock.owns_lock())
      Lock.lock();
  }
  for (const Patchwork &Variable : Bound.Patchworks)
    Variable.scatter(Action);
  Shared.leave();
}

void runOnHost(const abi::Site &Site, const Invocation &Call,
               std::string_view Reason, LaunchChecker &Checker) {
  Launch Region(Site, Call, nullptr, bindOnHost(Call), ++Call.What.Launches);
  Checker.runOnHost(Region, Reason);
}

} // namespace acctwin::runtime
