// Counts references to mappings, and moves data when the counts say so.
#include "runtime/data/DataActions.h"
#include "runtime/data/DataLog.h"
#include "runtime/data/NotPresent.h"

#include <algorithm>

namespace acctwin::runtime {
namespace {

/// The entry actions of one directive.
class Entry {
public:
  explicit Entry(const DataAction &Action) : Action(Action) {}

  /// The mapping for each request, which is null if it needs none. Puts the
  /// requests in order, so that a struct comes before its members.
  std::vector<MappingRef> acquireAll(std::vector<Request> &Requests);
  /// Whether it attached a pointer.
  bool attach(const Request &Asked, const Mapping *Mapped) const;
  /// Call it once the counts are raised.
  void log(const Request &Asked, const Mapping *Mapped) const;

private:
  MappingRef acquire(const Request &Asked);
  MappingRef create(const Request &Asked);

  const DataAction &Action;
  uint64_t FirstMade = UINT64_MAX; ///< The serial of its first new block.
};

MappingRef Entry::create(const Request &Asked) {
  // Rows that are not named keep the host's pointers, and never garbage.
  Contents Start = Asked.copiesIn() || Asked.Data.IsRowTable
                       ? Contents::FromHost
                   : Asked.Given.Zero ? Contents::Zero
                                      : Contents::Unwritten;
  MappingRef Made =
      Action.Device.makeCopy(Asked.Data, Start, Action.Where, Action.On);
  Action.Device.Table.insert(Made);
  FirstMade = std::min(FirstMade, Made->Storage->serial());
  return Made;
}

MappingRef Entry::acquire(const Request &Asked) {
  Environment &Device = Action.Device;
  const Span &Data = Asked.Data;
  if (Data.Host.empty())
    return nullptr;
  MappingRef Mapped = Asked.Kind == ClauseKind::NoCreate
                          ? Device.Table.findOverlap(Data.Host)
                          : Device.findWhole(Data, Action.Where);
  if (Mapped) {

    Device.observer().named(*Mapped,
                            Asked.onlyLooks() ? Naming::ToUse : Naming::ToMap);
    Mapped->Storage->learn(Data.Spelling, Mapped->toDevice(Data.Host.Begin));
    bool IsNew = Mapped->Storage->serial() >= FirstMade;
    if (Asked.copiesIn() &&
        (IsNew || (Asked.Given.AlwaysIn && !Data.IsRowTable)))
      Data.forEachRun([&](Range Run) { Device.send(*Mapped, Run, Action.On); });
    return Mapped;
  }
  if (Asked.Kind == ClauseKind::NoCreate || Device.Memory.find(Data.Host.Begin))
    return nullptr;
  if (Asked.Kind == ClauseKind::Present)
    failAbsent(Data, Action.Where);
  return create(Asked);
}

std::vector<MappingRef> Entry::acquireAll(std::vector<Request> &Requests) {
  auto Order = [](const Request &Asked) {
    return std::pair(!Asked.onlyLooks(), Asked.Data.Host.size());
  };
  if (!std::ranges::is_sorted(Requests, std::greater(), Order))
    std::ranges::stable_sort(Requests, std::greater(), Order);
  std::vector<MappingRef> Result;
  Result.reserve(Requests.size());
  for (const Request &Asked : Requests)
    Result.push_back(acquire(Asked));
  return Result;
}

bool Entry::attach(const Request &Asked, const Mapping *Mapped) const {
  Address Holder = Asked.Data.Holder;
  if (!Holder)
    return false;
  // Attaching in Fortran brings the bounds too (OpenACC 3.3, 2.7.2).
  Range Bounds{Holder + sizeof(Address), Holder + Asked.Data.DescriptorSize};
  if (MappingRef Parent = Action.Device.Table.find(Holder);
      Asked.Data.DescriptorSize && Parent && Parent->Host.contains(Bounds)) {
    Action.Device.orderUse(*Parent->Storage, Action.On);
    Action.Device.send(*Parent, Bounds, Action.On);
  }
  if (Mapped)
    return Action.Device.attach(Holder, *Mapped, Action.On);
  return Action.Device.attach(Holder, Action.On);
}

void Entry::log(const Request &Asked, const Mapping *Mapped) const {
  if (Mapped)
    logEntry(Action.Where, Asked, *Mapped,
             Mapped->Storage->serial() >= FirstMade);
  else
    logAbsent(Action.Where, Asked);
}

/// Call it once all of the directive's counts are lowered, since any of its
/// clauses may be the last to hold the mapping.
void copyOut(const DataAction &Action, const Request &Asked,
             const Mapping &Mapped) {
  logExit(Action.Where, Asked, Mapped, Mapped.isUnused());
  if (!Mapped.isUnused() && !Asked.Given.AlwaysOut)
    return;
  Action.Device.orderUse(*Mapped.Storage, Action.On);
  if (!Action.On && Mapped.Storage->isOverrun())
    failOverrun({}, *Mapped.Storage, &Mapped, Action.Where, 0);
  if (Asked.copiesOut())
    Asked.Data.forEachRun(
        [&](Range Run) { Action.Device.fetch(Mapped, Run, Action.On); });
}

void unmapIfUnused(const DataAction &Action, const Mapping &Mapped) {
  if (Mapped.isUnused())
    Action.Device.unmap(Mapped);
}

/// One run may cross the mappings of rows that lie side by side.
void updateRun(const DataAction &Action, const Request &Asked, Range Run,
               IfAbsent Absent) {
  Environment &Device = Action.Device;
  while (!Run.empty()) {
    MappingRef Mapped = Device.Table.findOverlap(Run);
    if (Absent == IfAbsent::Fail &&
        !(Mapped && Mapped->Host.contains(Run.Begin))) {
      Device.findWhole(Asked.Data, Action.Where);
      failAbsent(Asked.Data, Action.Where);
    }
    if (!Mapped)
      return logAbsent(Action.Where, Asked);
    Range Part = Run.intersect(Mapped->Host);
    logUpdate(Action.Where, Asked, *Mapped, Part);
    Device.orderUse(*Mapped->Storage, Action.On);
    if (Asked.Kind == ClauseKind::ToDevice)
      Device.send(*Mapped, Part, Action.On);
    else
      Device.fetch(*Mapped, Part, Action.On);
    Run.Begin = Part.End;
  }
}

} // namespace

void DataScope::enter(std::vector<Request> Requests) {
  Entry Step(Action);
  std::vector<MappingRef> Mapped = Step.acquireAll(Requests);
  Holds.reserve(Holds.size() + Requests.size());
  for (size_t I = 0; I < Requests.size(); ++I) {
    if (Step.attach(Requests[I], Mapped[I].get()))
      Attached.push_back(Requests[I].Data.Holder);
    if (Mapped[I])
      ++Mapped[I]->StructuredCount;
    Step.log(Requests[I], Mapped[I].get());
    if (Mapped[I])
      Holds.push_back({std::move(Requests[I]), std::move(Mapped[I])});
  }
}

void DataScope::leave() {
  Step::current() = Began;
  Step::current().IsEnding = true;
  for (Address Holder : Attached)
    Action.Device.detach(Holder, Action.On);
  for (const Hold &Held : Holds)
    --Held.Mapped->StructuredCount;
  for (const Hold &Held : Holds)
    copyOut(Action, Held.Asked, *Held.Mapped);
  for (const Hold &Held : Holds)
    unmapIfUnused(Action, *Held.Mapped);
  Attached.clear();
  Holds.clear();
}

void enterData(const DataAction &Action, std::vector<Request> Requests) {
  Entry Step(Action);
  std::vector<MappingRef> Mapped = Step.acquireAll(Requests);
  for (size_t I = 0; I < Requests.size(); ++I) {
    Step.attach(Requests[I], Mapped[I].get());
    if (Mapped[I])
      ++Mapped[I]->DynamicCount;
    Step.log(Requests[I], Mapped[I].get());
  }
}

void declareData(const DataAction &Action, std::vector<Request> Requests) {
  // A global starts with its initialiser on the device too.
  for (Request &Asked : Requests)
    Asked.Kind = ClauseKind::CopyIn;
  Entry Step(Action);
  std::vector<MappingRef> Mapped = Step.acquireAll(Requests);
  for (size_t I = 0; I < Requests.size(); ++I) {
    Step.attach(Requests[I], Mapped[I].get());
    if (Mapped[I])
      Mapped[I]->Lives = Lifetime::Declared;
    Step.log(Requests[I], Mapped[I].get());
  }
}

void exitData(const DataAction &Action, const std::vector<Request> &Requests,
              Release How) {
  Environment &Device = Action.Device;
  std::vector<std::pair<const Request *, MappingRef>> Released;
  for (const Request &Asked : Requests) {
    if (Asked.Data.Holder && How == Release::Finalize)
      Device.detachFully(Asked.Data.Holder, Action.On);
    else if (Asked.Data.Holder)
      Device.detach(Asked.Data.Holder, Action.On);
    MappingRef Mapped = Device.findWhole(Asked.Data, Action.Where);
    if (!Mapped) {
      logAbsent(Action.Where, Asked);
      continue;
    }
    if (How == Release::Finalize)
      Mapped->DynamicCount = 0;
    else if (Mapped->DynamicCount)
      --Mapped->DynamicCount;
    Released.emplace_back(&Asked, std::move(Mapped));
  }
  for (const auto &[Asked, Mapped] : Released)
    copyOut(Action, *Asked, *Mapped);
  for (const auto &[Asked, Mapped] : Released)
    unmapIfUnused(Action, *Mapped);
}

void updateData(const DataAction &Action, const std::vector<Request> &Requests,
                IfAbsent Absent) {
  for (const Request &Asked : Requests)
    if (!Asked.Data.IsRowTable)
      Asked.Data.forEachRun(
          [&](Range Run) { updateRun(Action, Asked, Run, Absent); });
}

Address useDevice(const DataAction &Action, const Span &Data, IfAbsent Absent) {
  Environment &Device = Action.Device;
  MappingRef Mapped = Device.Table.findOverlap(Data.Host);
  if (!Mapped)
    Mapped = Device.Table.findTarget(Data.Origin);
  if (Mapped) {
    Device.expose(*Mapped->Storage, Exposure::Asked);
    return Mapped->toDevice(Data.Origin);
  }
  if (Absent == IfAbsent::Fail && Data.Origin &&
      !Device.Memory.find(Data.Origin))
    failAbsent(Data, Action.Where);
  return Data.Origin;
}

} // namespace acctwin::runtime
