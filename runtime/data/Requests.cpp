// Reads the data clauses of a directive.
#include "runtime/data/Requests.h"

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
      for (Span &Data : resolveSpans(Device, Call, Item))
        Result.push_back({Item.Kind, std::move(Data), Item.Given});
    }
  }
  return Result;
}

} // namespace acctwin::runtime
