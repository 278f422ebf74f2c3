// Follows the lives of mappings, and of the memory on either side of them.
#include "runtime/track/Tracker.h"
#include "runtime/base/Readable.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/site/Places.h"
#include "runtime/site/Step.h"
#include "runtime/track/Dropping.h"
#include "runtime/track/FillPattern.h"
#include "runtime/track/WrongValues.h"

#include <fmt/core.h>

namespace acctwin::runtime {

constexpr size_t MostRetiredBlocks = 256;
constexpr uint64_t MostRetiredBytes = 64 << 20;

void Tracker::start(Environment &Device) {
  auto *Added = new Tracker(Device);
  Device.setObserver(*Added);
  for (const MappingRef &Mapped : Device.Table.all())
    Added->mapped(*Mapped, Contents::Adopted);
  Added->Next = First;
  while (!First.compare_exchange_weak(Added->Next, Added)) {
  }
}

TrackedBlock &Tracker::track(Block &Storage, std::optional<uint16_t> Fill) {
  if (Storage.Notes)
    return trackedOf(Storage);
  Stopwatch Timer(Phase::Upkeep);
  // A kernel may have allocated it, and written some of it, long before.
  bool IsOwned = Device.Memory.findOwned(Storage.begin()) != nullptr;
  if (Range Whole{0, Storage.size()};
      IsOwned &&
      holdsOnly(Whole.shifted(Storage.read(Whole)), UnwrittenPattern))
    Fill = UnwrittenPattern;
  Storage.Notes = std::make_unique<TrackedBlock>(Storage, *this, Fill);
  TrackedBlock &Added = trackedOf(Storage);
  if (Runs Whole(Added.whole()); IsOwned)
    Added.markUnset(Fill ? Whole : findFillPattern(Storage, Whole));
  return Added;
}

void Tracker::mapped(const Mapping &Mapped, Contents Start) {
  Stopwatch Timer(Phase::Upkeep);
  std::optional<uint16_t> Fill;
  if (Start == Contents::Unwritten)
    Fill = unwrittenPattern(*Mapped.Storage->Spelling.Type);
  TrackedBlock &Tracked = track(*Mapped.Storage, Fill);
  HostCopy &Host = Tracked.addHostCopy(Mapped);
  Host.IsWorkArray = Start == Contents::Unwritten;
  if (Start == Contents::Unwritten)
    Tracked.markUnset(Runs(Host.Part));
  if (Start == Contents::FromHost && findsCauses()) {
    Tracked.enterResults(Host, Host.Part);
    carryToDevice(Mapped, Mapped.Host);
  }
}

void Tracker::named(const Mapping &Mapped, Naming How) {
  HostCopy &Host = asItStands(*Mapped.Storage).hostCopyOf(Mapped);
  if (!Host.Ended)
    return;
  TrackedBlock &Tracked = trackedOf(*Mapped.Storage);
  // A program may free the host's copy on purpose, and go on using the
  // device's.
  bool IsNewVariable = Host.Ended->IsStack
                           ? !InsideRuntime::isInEndedFrame(Mapped.Host)
                           : Host.Ended->IsReallocated || How == Naming::ToMap;
  if (!IsNewVariable || !isReadable(Mapped.Host))
    return;
  Host.Outlived = std::exchange(Host.Ended, {});
  Tracked.Reference.renewSnapshot(Host.Search);
  Tracked.markUnsent(Runs(Host.Part));
}

void Tracker::unmapping(const Mapping &Mapped) {
  TrackedBlock &Tracked = asItStands(*Mapped.Storage);
  HostCopy &Host = Tracked.hostCopyOf(Mapped);
  if (findsCauses())
    Order.release(*Mapped.Storage);
  findStrays(Tracked, Host.Part);
  if (Mapped.Lives == Lifetime::Adopted)
    Tracked.recall();
  if (Host.MayBeBehind)
    dropResults(Tracked, Host);
  Tracked.removeHostCopy(Host);
  if (Mapped.Lives != Lifetime::Adopted)
    retire(Mapped.Storage, Mapped.MappedAt);
}

void Tracker::exposed(Block &Storage, Exposure How) {
  if (Storage.Notes)
    findStrays(trackedOf(Storage), {0, Storage.size()});
  if (!findsCauses())
    return;
  TrackedBlock &Tracked = track(Storage);
  if (!Tracked.Exposure) {
    Tracked.Exposure = PageWatch(Storage.memory());
    ++Exposures;
  }
  Tracked.IsMeantForLibrary |= How == Exposure::Asked;
  if (Tracked.IsMeantForLibrary)
    watchAtNextLibraryCall(Storage);
}

void Tracker::watchAtNextLibraryCall(Block &Storage) {
  AwaitingLibrary.insert(Storage.begin());
  IsAwaitingLibrary = true;
}

void Tracker::noteLibraryCall(const Statement &Call) {
  if (!IsAwaitingLibrary.load(std::memory_order_relaxed))
    return;
  std::scoped_lock Lock(Device.Mutex);
  for (Address Begin : std::exchange(AwaitingLibrary, {}))
    if (BlockRef Storage = Device.Memory.find(Begin);
        Storage && Storage->Notes) {
      TrackedBlock &Tracked = trackedOf(*Storage);
      Tracked.WasGivenToLibrary = true;
      Tracked.noteUnseenResults(
          Tracked.LastWriter.File.empty() ? placeOf(Call) : Tracked.LastWriter);
    }
  IsAwaitingLibrary = false;
}

void Tracker::retire(const BlockRef &Storage, const Place &MappedAt) {
  AwaitingLibrary.erase(Storage->begin());
  if (!Storage->Notes || !asItStands(*Storage).Exposure ||
      Storage->size() > MostRetiredBytes)
    return;
  Device.Memory.withdraw(*Storage);
  TrackedBlock &Tracked = asItStands(*Storage);
  Retired.push_back(
      {Storage, MappedAt, Step::current().Where, std::move(Tracked.Exposure)});
  if (Tracked.hostedBytes().empty())
    Storage->Notes.reset();
  RetiredBytes += Storage->size();
  while (Retired.size() > MostRetiredBlocks ||
         RetiredBytes > MostRetiredBytes) {
    RetiredBytes -= Retired.front().Storage->size();
    Retired.pop_front();
  }
}

void Tracker::releaseMemory() {
  Retired.clear();
  RetiredBytes = 0;
}

const RetiredBlock *Tracker::findRetired(Address Pointer) const {
  for (const RetiredBlock &Each : Retired)
    if (Each.Storage->memory().contains(Pointer))
      return &Each;
  return nullptr;
}

bool Tracker::hasMemoryIn(Range Memory) const {
  return Device.Memory.overlaps(Memory) ||
         std::ranges::any_of(Retired, [&](const RetiredBlock &Each) {
           return Each.Storage->memory().overlaps(Memory);
         });
}

void Tracker::explain(const Mapping &Mapped, Finding &Found) const {
  const HostCopy &Host = trackedOf(*Mapped.Storage).hostCopyOf(Mapped);
  if (const std::optional<HostEnd> &Ended =
          Host.Ended ? Host.Ended : Host.Outlived)
    Found.Notes = endedHostNotes(Mapped, *Ended);
}

void Tracker::explain(Address OnDevice, Finding &Found) const {
  if (const RetiredBlock *Gone = findRetired(OnDevice))
    Found = useOfRetired(*Gone, Found.Where);
}

} // namespace acctwin::runtime
