// Lends a launch the shared memory that it can reach through pointers.
#include "runtime/launch/Migration.h"
#include "runtime/base/IntervalMap.h"
#include "runtime/base/PointerFields.h"
#include "runtime/data/SharedMemory.h"

#include <utility>

namespace acctwin::runtime {

/// Calls \p Visit with the address of each word that may be a pointer.
template <class Function>
static void forEachCandidate(const ElementType *Type, Range Memory,
                             Function Visit) {
  if (Type && !Type->isUntyped())
    return forEachPointer(*Type, Memory,
                          [&](Address Holder, const Leaf &) { Visit(Holder); });
  constexpr Address Word = sizeof(Address);
  for (Address Holder = (Memory.Begin + Word - 1) / Word * Word;
       Holder + Word <= Memory.End; Holder += Word)
    Visit(Holder);
}

void Migration::followPointer(Address Holder, std::string_view Name) {
  Range Target = allocationAt(loadPointer(Holder));
  if (Target.empty() || !Holders.insert(Holder).second)
    return;
  Unattached.push_back(Holder);
  if (Allocations.insert(Target.Begin).second)
    Copies.push_back({MayWrite ? ClauseKind::Copy : ClauseKind::CopyIn,
                      {Target, Target.Begin, 0, {Name}}});
}

void Migration::follow(const Span &Root) {
  auto Follow = [&](Address At) { followPointer(At, Root.Spelling.Name); };
  size_t Searched = Copies.size();
  forEachCandidate(Root.Spelling.Type, Root.Host, Follow);
  for (; Searched < Copies.size(); ++Searched)
    forEachCandidate(nullptr, Copies[Searched].Data.Host, Follow);
}

std::vector<Request> Migration::takeCopies() {
  return std::exchange(Copies, {});
}

void Migration::attachPointers() {
  for (Address Holder : std::exchange(Unattached, {}))
    Device.attach(Holder, nullptr);
}

void Migration::borrowFrom(const Span &Root) {
  follow(Root);
  std::erase_if(Copies, [&](const Request &Copy) {
    return Device.Table.findOverlap(Copy.Data.Host) != nullptr;
  });
  Scope.enter(takeCopies());
  attachPointers();
}

void Migration::leave() {
  if (!sharesMemory())
    return Scope.leave();
  std::vector<MappingRef> Lent = Device.Table.all();
  Scope.leave();
  // Not sooner, which would undo the region's own stores.
  for (Address Holder : Holders)
    Device.detach(Holder, nullptr);

  std::erase_if(Lent, [&](const MappingRef &Mapped) {
    return Device.Table.find(Mapped->Host.Begin) == Mapped;
  });
  IntervalMap<const Mapping *> ByDevice;
  Range All{UINTPTR_MAX, 0};
  for (const MappingRef &Mapped : Lent) {
    Range Copy{Mapped->Device, Mapped->toDevice(Mapped->Host.End) + 1};
    ByDevice.insert(Copy, Mapped.get());
    All = {std::min(All.Begin, Copy.Begin), std::max(All.End, Copy.End)};
  }
  for (const MappingRef &Mapped : Lent)
    // This is known only of what has been copied back.
    if (Mapped->IsWritable.value_or(false))
      forEachCandidate(
          Mapped->Storage->Spelling.Type, Mapped->Host, [&](Address Holder) {
            Address Value = loadPointer(Holder);
            if (Value >= All.Begin && Value < All.End)
              if (const Mapping *const *Target = ByDevice.find(Value))
                storePointer(Holder, (*Target)->toHost(Value));
          });
}

} // namespace acctwin::runtime
