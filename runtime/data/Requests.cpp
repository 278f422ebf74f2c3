// Reads the data clauses of a directive.
#include "runtime/data/Requests.h"
#include "runtime/base/Poison.h"
#include "runtime/data/SharedMemory.h"

#include <cerrno>
#include <sys/mman.h>
#include <unistd.h>

namespace acctwin::runtime {

bool Request::copiesIn() const {
  return Kind == ClauseKind::Copy || Kind == ClauseKind::CopyIn;
}

bool Request::copiesOut() const {
  return (Kind == ClauseKind::Copy || Kind == ClauseKind::CopyOut) &&
         !Data.IsRowTable;
}

/// Whether a bare pointer stands for the pointer and not for its target.
static bool meansVariable(const Environment &Device, const Invocation &Call,
                          const Span &Variable) {
  if (Call.What.Kind == DirectiveKind::Declare)
    return true;
  MappingRef Own = Device.Table.find(Variable.Host.Begin);
  if (!Own || Own->Host != Variable.Host)
    return false;
  return Own->Lives != Lifetime::Declared ||
         Call.What.Kind == DirectiveKind::Update;
}

static Span resolveUnsized(const Environment &Device, const Invocation &Call,
                           const Clause &Reference) {
  Span Variable = variableOf(Call, Reference);
  if (Reference.isBehindPointer() && meansVariable(Device, Call, Variable))
    return Variable;
  Span Target = std::move(spansOf(Call, Reference).front());
  if (MappingRef Mapped = Device.Table.findTarget(Target.Origin)) {
    Target.Host = Mapped->Host;
    Target.Repeats.clear();
    Target.Spelling = Mapped->Storage->Spelling;
    if (Target.Spelling.Type->isUntyped())
      Target.Spelling.Type = Reference.Type;
    Target.Spelling.Name = Reference.Name;
    return Target;
  }
  bool NeedsNoMapping = !Target.Origin || Device.Memory.find(Target.Origin);
  bool Creates = Reference.Kind == ClauseKind::Copy ||
                 Reference.Kind == ClauseKind::CopyIn ||
                 Reference.Kind == ClauseKind::Create;
  return NeedsNoMapping && !Creates ? Target : Variable;
}

std::vector<Span> resolveSpans(const Environment &Device,
                               const Invocation &Call,
                               const Clause &Reference) {
  if (!Reference.Unsized)
    return spansOf(Call, Reference);
  return {resolveUnsized(Device, Call, Reference)};
}

/// `p` and `p[0:n]` name the pointer p, but `rows[i]` names an element.
static Address attachedPointer(const Invocation &Call, const Clause &Item) {
  if (Item.Unsized || Item.Whole ||
      Item.Type != &scalarType(ScalarKind::Pointer))
    return Call.operandsOf(Item)[0];
  return spansOf(Call, Item).back().Host.Begin;
}

static bool isInAddressSpace(Address Pointer) {
  int Errno = errno;
  bool Exists =
      msync(pointerTo(Pointer - (Pointer % getpagesize())), 1, MS_ASYNC) == 0;
  errno = Errno;
  return Exists;
}

/// Clauses move no shared memory. Outside the heap, those of a region still say
/// how much of it the launch must borrow.
static void leaveShared(const Directive &What, std::vector<Request> &Requests) {
  std::erase_if(Requests, [&](Request &Asked) {
    Address Begin = Asked.Data.Host.Begin;
    if (!isShared(Begin))
      return false;
    if (!abi::isCompute(What.Kind) || !allocationAt(Begin).empty()) {
      // A Fortran descriptor that is mapped still needs its bounds.
      Asked.Data.Host = {};
      return !Asked.Data.DescriptorSize;
    }
    Asked.Kind = needsNoCopy(Begin) ? ClauseKind::CopyIn : ClauseKind::Copy;
    return Asked.Data.Host.empty();
  });
}

std::vector<Request> requestsOf(const Environment &Device,
                                const Invocation &Call) {
  using enum ClauseKind;
  std::vector<Request> Result;
  for (const Clause &Item : Call.What.Clauses) {
    if (Item.Kind == Attach || Item.Kind == Detach) {
      Span Pointer;
      Pointer.Holder = attachedPointer(Call, Item);
      Pointer.DescriptorSize = Item.DescriptorSize;
      Result.push_back({Item.Kind, std::move(Pointer)});
    } else if (abi::isMapping(Item.Kind) || Item.Kind == Delete ||
               Item.Kind == ToHost || Item.Kind == ToDevice) {
      std::vector<Span> Spans = resolveSpans(Device, Call, Item);
      // `create` reads nothing, so it may come before a table has its rows.
      if (Item.Kind == Create && Spans.size() > 1)
        std::erase_if(Spans, [](const Span &Data) {
          return !Data.IsRowTable && !isInAddressSpace(Data.Host.Begin);
        });
      for (Span &Data : Spans)
        Result.push_back({Item.Kind, std::move(Data), Item.Given});
    }
  }
  if (sharesMemory() && Call.What.Kind != DirectiveKind::Compare)
    leaveShared(Call.What, Result);
  return Result;
}

} // namespace acctwin::runtime
