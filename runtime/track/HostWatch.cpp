// Checks the accesses that host code makes to watched pages.
#include "runtime/track/HostWatch.h"
#include "runtime/data/Environment.h"
#include "runtime/track/History.h"
#include "runtime/track/Remains.h"
#include "runtime/track/Tracker.h"

namespace acctwin::runtime {
namespace {

/// Only ever grows, so it can be read with no lock.
struct WatchedDevice {
  Environment &Device;
  WatchedDevice *Next;
};
std::atomic<WatchedDevice *> Devices = nullptr;

/// What this thread last found in a page, which a loop will come to again.
struct Recent {
  const Environment *Device;
  uint64_t Version;
  Range Host;
  /// Null if nothing in Host is mapped. Owning it would keep its device memory.
  const Mapping *Mapped;
};
thread_local std::array<Recent, 8> ByPage;

void forEachMappingOn(Environment &Device, Range Memory, auto Visit) {
  const PresentTable &Table = Device.Table;
  uint64_t Version = Table.version(), Page = Memory.Begin >> abi::PageShift;
  Recent &Last = ByPage[Page % ByPage.size()];
  if (Last.Device == &Device && Last.Version == Version &&
      Last.Host.contains(Memory)) {
    if (!Last.Mapped)
      return;
    if (std::scoped_lock Lock(Device.Mutex); Table.version() == Version)
      return Visit(*Last.Mapped, Memory);
  }
  if (Range Whole{Page << abi::PageShift, (Page + 1) << abi::PageShift};
      Whole.contains(Memory) && !Table.findOverlap(Whole)) {
    Last = {&Device, Version, Whole, nullptr};
    return;
  }
  for (Range Rest = Memory;
       MappingRef Mapped = Rest.empty() ? nullptr : Table.findOverlap(Rest);
       Rest.Begin = Mapped->Host.End) {
    std::scoped_lock Lock(Device.Mutex);
    Last = {&Device, Version, Mapped->Host, Mapped.get()};
    Visit(*Mapped, Rest.intersect(Mapped->Host));
  }
}

void forEachMapping(Range Memory, auto Visit) {
  for (WatchedDevice *Each = Devices; Each; Each = Each->Next)
    forEachMappingOn(Each->Device, Memory, Visit);
}

/// Returns whether an unfinished queue is using \p Memory.
bool checkQueues(const Statement &Access, Range Memory) {
  for (WatchedDevice *Each = Devices; Each; Each = Each->Next)
    if (Tracker::of(Each->Device).Order.checkHost(Access, Memory))
      return true;
  return false;
}

} // namespace

void watchDevice(Environment &Device) {
  if (Tracker::of(Device).IsWatched.exchange(true))
    return;
  auto *Added = new WatchedDevice{Device, Devices};
  while (!Devices.compare_exchange_weak(Added->Next, Added)) {
  }
}

void checkHostAccess(const Statement &Access, Range Memory) {
  bool Writes = Access.Flags & Statement::Writes;
  if (!PageWatch::mayCover(Memory) || (checkQueues(Access, Memory) && !Writes))
    return;
  forEachMapping(Memory, [&](const Mapping &Mapped, Range Part) {
    checkMapped(Mapped, Part, Writes, Access);
  });
  if (Writes)
    overwriteRemains(Memory);
  else
    checkRemains(Memory, Access);
}

void forgetHostMemory(Range Memory) {
  if (!PageWatch::mayCover(Memory))
    return;
  forgetRemains(Memory);
  forEachMapping(Memory, [](const Mapping &Mapped, Range) {
    if (History *Past = referenceOf(*Mapped.Storage).Past.get())
      Past->Ahead = {};
  });
}

void checkValueUses(const Invocation &Call) {
  const Directive &What = Call.What;
  Statement Region{What.File.c_str(), What.Source.c_str(), What.Line, 0, 0};
  for (const Clause *Use : What.Uses) {
    if (Use->Category != abi::Category::Scalar || Use->Sets)
      continue;
    Address Begin = Call.operandsOf(*Use)[0];
    Range Memory{Begin, Begin + Use->ElementSize};
    if (Use->Pass == abi::Passing::Value)
      checkHostAccess(Region, Memory);
  }
}

} // namespace acctwin::runtime
