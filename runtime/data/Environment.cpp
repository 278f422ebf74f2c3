// Makes, moves and attaches the data of one device.
#include "runtime/data/Environment.h"
#include "lib/session/Session.h"
#include "runtime/base/PointerFields.h"
#include "runtime/base/Segments.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/data/NotPresent.h"
#include "runtime/device/Context.h"
#include "runtime/device/Signals.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::runtime {

void Environment::failForMemory(const Span &Data, const Place &Where) const {
  std::string Text = fmt::format(
      "{}:{}: out of memory on the {}: {} needs {} bytes, and {} of {} are "
      "free",
      Where.File, Where.Line, Hardware->name(), Data.quote(), Data.Host.size(),
      Hardware->freeMemory(), Hardware->totalMemory());
  std::vector<BlockRef> Blocks = Memory.all();
  std::ranges::stable_sort(Blocks, std::greater(), &Block::size);
  constexpr size_t MostListed = 10;
  for (size_t I = 0; I < std::min(Blocks.size(), MostListed); ++I) {
    const Block &Held = *Blocks[I];
    Text += fmt::format("\n  {} holds {} bytes",
                        Held.Spelling.quote(Held.memory()), Held.size());
    if (MappingRef Mapped = Table.findByDevice(Held.begin()))
      Text += fmt::format(", mapped at {}:{}", Mapped->MappedAt.File,
                          Mapped->MappedAt.Line);
  }
  if (Blocks.size() > MostListed)
    Text += fmt::format("\n  and {} more", Blocks.size() - MostListed);
  failTool(Text);
}

MappingRef Environment::makeCopy(const Span &Data, Contents Start,
                                 const Place &Where, Queue *On) {
  Stopwatch Timer(Phase::Transfer);
  BlockRef Storage = Memory.allocate(Data.Host, Data.Origin);
  if (!Storage) {
    // Queued work may be all that holds some memory.
    if (!Context::Current) {
      Activity.wait();
      observer().releaseMemory();
    }
    Storage = Memory.allocate(Data.Host, Data.Origin);
  }
  if (!Storage)
    failForMemory(Data, Where);
  Storage->Spelling = Data.Spelling;
  auto Made = std::make_shared<Mapping>(
      Mapping{Data.Host, Data.Origin, Storage->begin(), Storage, Where});
  FaultGuard Guard(Data.Host,
                   [&](Address At) { failBeyondHost(Data, At, Where); });
  if (Start == Contents::FromHost)
    send(*Made, Data.Host, On);
  else
    Hardware->fill(
        Storage->memory(),
        Start == Contents::Zero ? 0 : unwrittenPattern(*Data.Spelling.Type));
  observer().mapped(*Made, Start);
  return Made;
}

DataObserver &Environment::nobody() {
  static auto &Only = *new DataObserver;
  return Only;
}

void Environment::unmap(const Mapping &Mapped) {
  // A queued kernel looks up the globals of its routines when it runs.
  if (HasQueuedKernels && segmentOf(Mapped.Host.Begin) == Segment::Variables) {
    Activity.wait();
    HasQueuedKernels = false;
  }
  if (Table.find(Mapped.Host.Begin).get() == &Mapped)
    observer().unmapping(Mapped);
  Table.erase(Mapped);
}

void Environment::expose(Block &Storage, Exposure How) const {
  Storage.Exposed = true;
  Hardware->shareWithLibraries();
  observer().exposed(Storage, How);
}

void Environment::orderUse(Block &Storage, Queue *On) {
  if (!On && (Storage.Queued || AllQueued))
    orderUseOfAll(nullptr);
  Storage.Queued = On != nullptr;
}

void Environment::orderUseOfAll(Queue *On) {
  AllQueued = On != nullptr;
  if (!On)
    Activity.wait();
}

MappingRef Environment::findWhole(const Span &Data, const Place &Where) const {
  MappingRef Found = Table.findOverlap(Data.Host);
  if (Found && !Found->Host.contains(Data.Host)) {
    Finding Fault = partlyPresentFinding(Data, *Found, Where);
    observer().explain(*Found, Fault);
    reportFatal(Fault);
  }
  return Found;
}

void Environment::send(Mapping &Mapped, Range Part, Queue *On) {
  if (On)
    On->wait();
  if (!observer().sending(Mapped, Part))
    return;
  Stopwatch Timer(Phase::Transfer, Part.size());
  Hardware->copyToDevice(Mapped.toDevice(Part.Begin), Part.Begin, Part.size());
  Mapped.Attachments.erase(Mapped.Attachments.lower_bound(Part.Begin),
                           Mapped.Attachments.lower_bound(Part.End));
  observer().sent(Mapped, Part);
}

void Environment::checkConstant(const Mapping &Mapped, Range Part) const {
  std::vector<std::byte> Values(Part.size());
  Hardware->copyToHost(addressOf(Values.data()), Mapped.toDevice(Part.Begin),
                       Part.size());
  FaultGuard Guard(Part, [&](Address At) {
    failBeyondHost({Mapped.Host, Mapped.Origin, 0, Mapped.Storage->Spelling},
                   At, Mapped.MappedAt);
  });
  if (Mapped.Attachments.empty() &&
      !equalBytes(addressOf(Values.data()), Part.Begin, Part.size()))
    warn(fmt::format(
        "{}:{}: {} is not copied back, as the host's memory is read-only",
        Mapped.MappedAt.File, Mapped.MappedAt.Line, Mapped.quote()));
}

void Environment::fetch(const Mapping &Mapped, Range Part, Queue *On) {
  if (!Mapped.IsWritable)
    Mapped.IsWritable = isWritable(Part.Begin);
  if (!observer().fetching(Mapped, Part))
    return;
  if (!*Mapped.IsWritable)
    return submit(On, [this, Mapped, Part] { checkConstant(Mapped, Part); });
  std::vector<std::pair<Address, Address>> Attached;
  for (auto It = Mapped.Attachments.lower_bound(Part.Begin);
       It != Mapped.Attachments.end() &&
       It->first + sizeof(Address) <= Part.End;
       ++It)
    Attached.emplace_back(It->first, It->second.DeviceValue);
  submit(On, [this, Storage = Mapped.Storage, Part, Shift = Mapped.toDevice(0),
              Attached = std::move(Attached)] {
    Stopwatch Timer(Phase::Transfer, Part.size());
    Address Next = Part.Begin;
    for (auto [Holder, Expected] : Attached) {
      Hardware->copyToHost(Next, Next + Shift, Holder - Next);
      Next = Holder + sizeof(Address);
      Address Value = 0;
      Hardware->copyToHost(addressOf(&Value), Holder + Shift, sizeof Value);
      if (Value == Expected)
        continue;
      MappingRef Target = Table.findByDevice(Value);
      storePointer(Holder, Target ? Target->toHost(Value) : Value);
    }
    Hardware->copyToHost(Next, Next + Shift, Part.End - Next);
  });
  observer().fetched(Mapped, Part);
}

void Environment::setPointer(const Mapping &Parent, Address Holder,
                             Address Value, Queue *On) {
  submit(On,
         [this, Storage = Parent.Storage, Value, To = Parent.toDevice(Holder)] {
           Hardware->copyToDevice(To, addressOf(&Value), sizeof Value);
         });
  observer().pointerSet(Parent, {Holder, Holder + sizeof Value});
}

void Environment::attachIn(Mapping &Parent, Address Holder,
                           const Mapping &Target, Queue *On) {
  Address Value = Target.toDevice(loadPointer(Holder));
  Attachment &Entry = Parent.Attachments[Holder];
  if (Entry.Count && Entry.DeviceValue == Value) {
    ++Entry.Count;
    Entry.Target = Target.Storage;
    return;
  }
  Entry = {1, Value, Target.Storage};
  setPointer(Parent, Holder, Value, On);
}

static MappingRef findParent(const PresentTable &Table, Address Holder) {
  MappingRef Parent = Table.find(Holder);
  bool Holds = Parent && Holder + sizeof(Address) <= Parent->Host.End;
  return Holds ? Parent : nullptr;
}

bool Environment::attach(Address Holder, const Mapping &Target, Queue *On) {
  MappingRef Parent = findParent(Table, Holder);
  if (!Parent)
    return false;
  orderUse(*Parent->Storage, On);
  attachIn(*Parent, Holder, Target, On);
  return true;
}

bool Environment::attach(Address Holder, Queue *On) {
  MappingRef Parent = findParent(Table, Holder);
  if (!Parent)
    return false;
  orderUse(*Parent->Storage, On);
  Address Value = loadPointer(Holder);
  if (MappingRef Target = Table.findTargetOrEnd(Value)) {
    attachIn(*Parent, Holder, *Target, On);
    return true;
  }
  if (!Value) {
    Parent->Attachments.erase(Holder);
    setPointer(*Parent, Holder, 0, On);
  }
  return false;
}

void Environment::attachFields(Mapping &Mapped, Queue *On) {
  forEachPointer(*Mapped.Storage->Spelling.Type, Mapped.Host,
                 [&](Address Holder, const Leaf &) {
                   if (MappingRef To =
                           Table.findTargetOrEnd(loadPointer(Holder)))
                     attachIn(Mapped, Holder, *To, On);
                 });
}

void Environment::lowerAttachment(Address Holder, uint64_t By, Queue *On) {
  MappingRef Parent = findParent(Table, Holder);
  if (!Parent)
    return;
  auto Entry = Parent->Attachments.find(Holder);
  if (Entry == Parent->Attachments.end())
    return;
  if (Entry->second.Count > By) {
    Entry->second.Count -= By;
    return;
  }
  Parent->Attachments.erase(Entry);
  orderUse(*Parent->Storage, On);
  setPointer(*Parent, Holder, loadPointer(Holder), On);
}

void Environment::detach(Address Holder, Queue *On) {
  lowerAttachment(Holder, 1, On);
}

void Environment::detachFully(Address Holder, Queue *On) {
  lowerAttachment(Holder, UINT64_MAX, On);
}

} // namespace acctwin::runtime
