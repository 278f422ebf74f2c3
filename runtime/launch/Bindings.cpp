// Finds, or makes, the device's copy of each variable that a region uses.
#include "runtime/launch/Bindings.h"
#include "runtime/base/Poison.h"
#include "runtime/data/NotPresent.h"
#include "runtime/data/SharedMemory.h"

#include <algorithm>

namespace acctwin::runtime {
using abi::Passing;
namespace {

Binding bindToHost(const Invocation &Call, const Clause &Use, Passing Pass) {
  Binding Result{&Use};
  if (Pass == Passing::Private)
    return Result;
  Result.Value = Call.operandsOf(Use)[0];
  if (Pass == Passing::Pointer) {
    Result.Value = loadPointer(Result.Value);
    Result.Indirect = true;
  } else if (Pass == Passing::Value) {
    bool IsSection = Use.isBehindPointer() && !Use.Unsized;
    Span Data = IsSection ? std::move(spansOf(Call, Use).front())
                          : variableOf(Call, Use);
    Result.Value = Data.Origin;
    Result.Indirect = IsSection;
    Result.Snapshot = Data.Host;
  }
  return Result;
}

/// A use that needs the device's memory.
struct Need {
  size_t Index;
  const Clause *Use;
  bool IsPointer;
  Address Origin;
  Range Host; ///< Empty if it is not known.
};

class Binder {
public:
  Binder(const abi::Site &Site, const Invocation &Call, DataScope &Scope,
         Migration &Shared)
      : Site(Site), Call(Call), Scope(Scope), Shared(Shared),
        Device(Scope.Action.Device) {}

  BoundUses bind();

private:
  void listNeeds();
  Range boundsOf(size_t Index, Address Pointer);
  Range reachOf(size_t Index, Address Pointer);
  Span spanOf(const Need &Wanted) const;
  const Request *clauseFor(const Need &Wanted) const;
  MappingRef findVariable(const Need &Wanted) const;
  MappingRef findPointee(const Need &Wanted) const;
  MappingRef find(const Need &Wanted) const;
  BlockRef findDeviceMemory(const Need &Wanted) const;
  bool wantsCopy(const Need &Wanted) const;
  bool mayWrite(const Need &Wanted) const;
  void makeCopies();
  bool needsPatchwork(const Need &Wanted, const Mapping &Mapped) const;
  void makePatchworks();
  void resolve(const Need &Wanted);

  const abi::Site &Site;
  const Invocation &Call;
  DataScope &Scope;
  Migration &Shared;
  Environment &Device;
  std::vector<Request> Named; ///< The region's own clauses, less rows.
  std::vector<Need> Needs;
  std::vector<int64_t> Bounds;
  BoundUses Result;
};

Range Binder::boundsOf(size_t Index, Address Pointer) {
  const Clause &Use = *Call.What.Uses[Index];
  if (!Pointer)
    return {};
  if (!Use.Bounded || !Site.Bounds)
    return Use.Whole ? spansOf(Call, Use).front().Host : Range();
  if (Bounds.empty()) {
    std::vector<void *> Variables;
    Variables.reserve(Call.What.Uses.size());
    for (const Clause *Each : Call.What.Uses)
      Variables.push_back(
          Each->OperandCount ? pointerTo(Call.operandsOf(*Each)[0]) : nullptr);
    Bounds.resize(2 * Variables.size());
    Site.Bounds(Variables.data(), Bounds.data());
  }
  if (Bounds[2 * Index] >= Bounds[2 * Index + 1])
    return {};
  return {Pointer + Bounds[2 * Index], Pointer + Bounds[2 * Index + 1]};
}

/// A pointer into managed memory may reach every element of its allocation.
Range Binder::reachOf(size_t Index, Address Pointer) {
  Range Bounds = boundsOf(Index, Pointer);
  Range Whole = sharesMemory() ? allocationAt(Pointer) : Range();
  if (Whole.empty())
    return Bounds;
  uint64_t Size = Call.What.Uses[Index]->Type->size();
  Whole = {Pointer - ((Pointer - Whole.Begin) / Size * Size),
           Pointer + ((Whole.End - Pointer) / Size * Size)};
  // A routine may come to the rest through a global.
  return Site.TwinIsClosed && Bounds.overlaps(Whole) ? Bounds.intersect(Whole)
                                                     : Whole;
}

void Binder::listNeeds() {
  Result.Bindings.reserve(Call.What.Uses.size());
  Needs.reserve(Call.What.Uses.size());
  for (const Clause *Use : Call.What.Uses) {
    Passing Pass = Use->Pass;
    if (Pass == Passing::SharedOrValue) {
      Pass = Device.Table.findOverlap(variableOf(Call, *Use).Host)
                 ? Passing::Shared
             : Use->isBehindPointer() ? Passing::Pointer
                                      : Passing::Value;
    }
    size_t Index = Result.Bindings.size();
    Address Value =
        Result.Bindings.emplace_back(bindToHost(Call, *Use, Pass)).Value;
    if (Pass == Passing::Pointer)
      Needs.push_back({Index, Use, true, Value, reachOf(Index, Value)});
    else if (Pass == Passing::Shared)
      Needs.push_back({Index, Use, false, Value, variableOf(Call, *Use).Host});
  }
}

Span Binder::spanOf(const Need &Wanted) const {
  if (!Wanted.IsPointer)
    return variableOf(Call, *Wanted.Use);
  Span Data{Wanted.Host, Wanted.Origin, 0, labelOf(Call, *Wanted.Use)};
  // The region may touch only some members of the first and last elements.
  auto Size = static_cast<int64_t>(Data.Spelling.Type->size());
  auto Floor = [&](Address At) {
    auto Offset = static_cast<int64_t>(At - Wanted.Origin);
    return Offset / Size - (Offset % Size < 0);
  };
  Data.Spelling.First = Floor(Wanted.Host.Begin);
  Data.Host = {Wanted.Origin + Data.Spelling.First * Size,
               Wanted.Origin + (Floor(Wanted.Host.End - 1) + 1) * Size};
  return Data;
}

const Request *Binder::clauseFor(const Need &Wanted) const {
  for (const Request &Asked : Named)
    if (Asked.Data.Origin == Wanted.Origin && !Asked.Data.Host.empty() &&
        Asked.Data.Spelling.Name == Wanted.Use->Name)
      return &Asked;
  return nullptr;
}

MappingRef Binder::findVariable(const Need &Wanted) const {
  if (Wanted.Host.empty())
    return Device.Table.findTarget(Wanted.Origin);
  Range Member = Wanted.Use->Member;
  if (MappingRef Part = Device.Table.findOverlap(
          {Wanted.Origin + Member.Begin, Wanted.Origin + Member.End}))
    return Part;
  return Device.Table.findOverlap(Wanted.Host);
}

/// Whether the region may use more of a variable than \p Mapped holds. One
/// section of an array is taken to be all that it needs.
bool Binder::needsPatchwork(const Need &Wanted, const Mapping &Mapped) const {
  const Clause &Use = *Wanted.Use;
  if (Wanted.Host.empty() || Mapped.Host.contains(Wanted.Host))
    return false;
  Range Used = Wanted.Host;
  if (!Use.Member.empty())
    Used = {Wanted.Origin + Use.Member.Begin, Wanted.Origin + Use.Member.End};
  else if (Use.Dimensions.empty())
    return true;
  auto OwnClauses = std::ranges::count_if(Named, [&](const Request &Asked) {
    return Asked.Data.Host.overlaps(Used);
  });
  if (OwnClauses == 1 && clauseFor(Wanted))
    return false;
  return !Mapped.Host.overlaps(Used) ||
         Device.Table.findOverlap({Used.Begin, Mapped.Host.Begin}) ||
         Device.Table.findOverlap({Mapped.Host.End, Used.End});
}

void Binder::makePatchworks() {
  for (const Need &Wanted : Needs) {
    MappingRef Mapped = Wanted.IsPointer ? nullptr : find(Wanted);
    if (!Mapped || !needsPatchwork(Wanted, *Mapped))
      continue;
    Result.Patchworks.emplace_back(Scope.Action, spanOf(Wanted));
    Result.MadeCopies = true;
  }
}

MappingRef Binder::findPointee(const Need &Wanted) const {
  MappingRef Target = Device.Table.findTarget(Wanted.Origin);
  if (Wanted.Host.empty() || (Target && Target->Host.contains(Wanted.Host)))
    return Target;
  MappingRef Touched = Device.Table.findOverlap(Wanted.Host);
  if (Touched && Touched->Host.contains(Wanted.Host))
    return Touched;
  // Bounds may be wider than what is touched, and reach into a neighbour.
  if (Target && (Wanted.Use->Named || Target->Host.overlaps(Wanted.Host)))
    return Target;
  return Touched;
}

MappingRef Binder::find(const Need &Wanted) const {
  for (const Patchwork &Variable : Result.Patchworks)
    if (Range Host = Variable.whole()->Host;
        Host.contains(Wanted.Origin) &&
        (Wanted.IsPointer || Host.contains(Wanted.Host)))
      return Variable.whole();
  if (const Request *Asked = clauseFor(Wanted))
    if (MappingRef Mapped = Device.Table.findOverlap(Asked->Data.Host))
      if (Wanted.Host.empty() || Mapped->Host.overlaps(Wanted.Host))
        return Mapped;
  return Wanted.IsPointer ? findPointee(Wanted) : findVariable(Wanted);
}

BlockRef Binder::findDeviceMemory(const Need &Wanted) const {
  if (BlockRef Found = Device.Memory.find(Wanted.Origin))
    return Found;
  if (!Wanted.Host.empty())
    return Device.Memory.find(Wanted.Host.Begin);
  // Code that counts from 1 points just before its memory.
  return Device.Memory.find(Wanted.Origin + Wanted.Use->Type->size());
}

bool Binder::wantsCopy(const Need &Wanted) const {
  if (Wanted.Host.empty() || find(Wanted) || findDeviceMemory(Wanted))
    return false;
  if (clauseFor(Wanted)) // It is under `no_create`.
    return false;
  const Clause &Use = *Wanted.Use;
  if (Call.What.has(ClauseKind::DefaultPresent) &&
      (Wanted.IsPointer || Use.Category == abi::Category::Aggregate) &&
      !needsNoCopy(Wanted.Origin) && !isShared(Wanted.Host.Begin))
    failAbsent(spanOf(Wanted), Call.What.place());
  return !Wanted.IsPointer || !unpoison(Wanted.Origin);
}

/// Several names may reach the same memory, which must have one copy.
void mergeOverlaps(std::vector<Request> &Copies) {
  std::ranges::stable_sort(Copies, [](const Request &A, const Request &B) {
    return std::pair(A.Data.Host.Begin, B.Data.Host.End) <
           std::pair(B.Data.Host.Begin, A.Data.Host.End);
  });
  Request *Outer = nullptr;
  for (Request &Next : Copies) {
    if (!Outer || Outer->Data.Host.End <= Next.Data.Host.Begin) {
      Outer = &Next;
      continue;
    }
    Outer->Data.Host.End = std::max(Outer->Data.Host.End, Next.Data.Host.End);
  }
}

bool Binder::mayWrite(const Need &Wanted) const {
  const Clause &Use = *Wanted.Use;
  // For a pointer, it is the target that is const.
  bool IsConst =
      Use.Given.Const && (Wanted.IsPointer || !Use.isBehindPointer());
  return (Use.Written || Call.What.WritesElsewhere) && !IsConst &&
         !needsNoCopy(Wanted.Host.Begin);
}

void Binder::makeCopies() {
  if (sharesMemory())
    for (const Need &Wanted : Needs)
      if (!Wanted.Host.empty() && !findDeviceMemory(Wanted))
        Shared.follow(spanOf(Wanted));
  std::vector<Request> Copies;
  for (const Need &Wanted : Needs)
    if (wantsCopy(Wanted))
      Copies.push_back(
          {mayWrite(Wanted) ? ClauseKind::Copy : ClauseKind::CopyIn,
           spanOf(Wanted)});
  std::ranges::move(Shared.takeCopies(), std::back_inserter(Copies));
  if (Copies.empty())
    return;
  mergeOverlaps(Copies);
  std::vector<Address> Starts;
  Starts.reserve(Copies.size());
  for (const Request &Copy : Copies)
    Starts.push_back(Copy.Data.Host.Begin);
  Scope.enter(std::move(Copies));
  Shared.attachPointers();
  Result.MadeCopies = true;
  for (Address Start : Starts)
    if (MappingRef Made = Device.Table.find(Start);
        Made && Made->Host.Begin == Start)
      Device.attachFields(*Made, Scope.Action.On);
}

void Binder::resolve(const Need &Wanted) {
  Binding &Bound = Result.Bindings[Wanted.Index];
  MappingRef Mapped = find(Wanted);
  for (Patchwork &Variable : Result.Patchworks)
    if (Variable.whole() == Mapped && mayWrite(Wanted))
      Variable.markWritten();
  if (!Mapped)
    Bound.Storage = findDeviceMemory(Wanted);
  if (!Mapped && !Bound.Storage && Wanted.IsPointer && Wanted.Host.empty())
    Mapped = Device.Table.findTargetOrEnd(Wanted.Origin);
  if (Mapped) {
    Device.observer().named(*Mapped, Naming::ToUse);
    Bound.Storage = Mapped->Storage;
    Bound.Value = Mapped->toDevice(Wanted.Origin);
  }
  if (!Bound.Storage) {
    if (!needsNoCopy(Wanted.Origin))
      Bound.Value = poison(Wanted.Origin);
    return;
  }
  Address Shift = Bound.Value - Wanted.Origin;
  Bound.Reach = Wanted.Host.empty()
                    ? Bound.Storage->memory()
                    : Range{Wanted.Host.Begin + Shift, Wanted.Host.End + Shift};
  if (const Label &Known = Bound.Storage->Spelling;
      Known.Type->isUntyped() ||
      (Known.Order == IndexOrder::ColumnMajor && Known.LowerBounds.empty()))
    Bound.Storage->learn(Wanted.IsPointer
                             ? labelOf(Call, *Wanted.Use)
                             : variableOf(Call, *Wanted.Use).Spelling,
                         Bound.Value);
}

BoundUses Binder::bind() {
  std::vector<Request> Requests = requestsOf(Device, Call);
  for (const Request &Asked : Requests)
    if (Named.empty() || !Named.back().Data.IsRowTable ||
        Named.back().Data.Spelling.Name.data() !=
            Asked.Data.Spelling.Name.data())
      Named.push_back(Asked);
  Scope.enter(std::move(Requests));
  listNeeds();
  makeCopies();
  makePatchworks();
  for (const Need &Wanted : Needs)
    resolve(Wanted);
  return std::move(Result);
}

} // namespace

BoundUses bindOnDevice(const abi::Site &Site, const Invocation &Call,
                       DataScope &Scope, Migration &Shared) {
  return Binder(Site, Call, Scope, Shared).bind();
}

std::vector<Binding> bindOnHost(const Invocation &Call) {
  std::vector<Binding> Result;
  Result.reserve(Call.What.Uses.size());
  for (const Clause *Use : Call.What.Uses)
    Result.push_back(bindToHost(Call, *Use, Use->Pass));
  return Result;
}

} // namespace acctwin::runtime
