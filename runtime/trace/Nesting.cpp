// Says which accesses of a traced twin a device could make at the same time.
//
// Two accesses are concurrent if they are in different iterations of one
// execution of a parallel loop. Gangs never wait for each other, so those in
// different gang loops of a region are too, unless one gang makes both.
#include "runtime/trace/Nesting.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::runtime {
using abi::Sharing;

void Nesting::enter(const Statement &Directive, const char *Counters,
                    uint64_t Trips) {
  if (Depth == Scopes.size())
    Scopes.emplace_back();
  Scope &Added = Scopes[Depth++];
  Added.Directive = &Directive;
  Added.Counters = Counters;
  Added.Trips = Trips;
  Added.NextNumber = 0;
  Added.Entered = LastChange = ++Now;
  Added.Start = Added.Current = Added.End = NotYet;
  Added.Iterations.clear();
  Added.Variables.clear();
  if (!GangDepth && Directive.Flags & Statement::Gangs)
    GangDepth = Depth;
}

void Nesting::name(NamedMemory Variable) {
  Scope &Inner = Scopes[Depth - 1];
  Variable.Since = Inner.Entered;
  Inner.Variables.push_back(Variable);
  Reductions += Variable.How == Sharing::Reduced;
}

void Nesting::next(std::array<int64_t, 3> Counters) {
  Scope &Inner = Scopes[Depth - 1];
  if (TrustsProofs && Inner.Directive->Flags & Statement::Proved)
    return;
  Inner.Current = ++Now;
  Inner.Start = std::min(Inner.Start, Now);
  Inner.Iterations.push_back({Now, Inner.NextNumber++, Counters});
}

void Nesting::leave() {
  Scope &Inner = Scopes[Depth - 1];
  Inner.End = LastChange = ++Now;
  for (const NamedMemory &Each : Inner.Variables)
    Reductions -= Each.How == Sharing::Reduced;
  if (GangDepth == Depth--) {
    GangDepth = 0;
    if (SeveralGangs && !Inner.Iterations.empty())
      PastGangLoops.push_back(std::move(Inner));
  }
}

const NamedMemory *Nesting::Scope::find(Address At, Sharing How) const {
  for (const NamedMemory &Each : Variables)
    if (Each.How == How && Each.Memory.contains(At))
      return &Each;
  return nullptr;
}

const NamedMemory *Nesting::findLocal(Address At) const {
  for (size_t Index = Depth; Index-- > 0;)
    for (const NamedMemory &Each : Scopes[Index].Variables)
      if (Each.Memory.contains(At) && Each.How != Sharing::Reduced)
        return &Each;
  return nullptr;
}

NamedMemory *Nesting::findUnset(Address At) {
  for (size_t Index = 0; Index < Depth; ++Index)
    for (NamedMemory &Each : Scopes[Index].Variables)
      if ((Each.How == Sharing::Private || Each.How == Sharing::Local) &&
          Each.Memory.contains(At))
        return &Each;
  return nullptr;
}

bool Nesting::isOtherIteration(Time Earlier, const NamedMemory &Private) const {
  for (const Scope &Each : active())
    if (Each.Entered >= Private.Since && Each.Start != NotYet)
      return Earlier >= Each.Start && Earlier < Each.Current;
  return false;
}

const Nesting::Scope *Nesting::findGangLoop(Time When) const {
  auto After = std::ranges::upper_bound(PastGangLoops, When, {}, &Scope::Start);
  return After != PastGangLoops.begin() && When < After[-1].End ? &After[-1]
                                                                : nullptr;
}

/// Whether \p From, or a directive around it, reduces the value at \p At.
bool Nesting::isReduced(Address At, const Scope *From) const {
  return Reductions &&
         std::any_of(Scopes.data(), From + 1, [&](const Scope &Each) {
           return Each.find(At, Sharing::Reduced);
         });
}

size_t Nesting::Scope::indexAt(Time When) const {
  return std::ranges::upper_bound(Iterations, When, {}, &Iteration::Start) -
         Iterations.begin() - 1;
}

bool Nesting::isOtherGang(Time Earlier, const Moment &Later) const {
  if (isReduced(Later.At))
    return false;
  const Scope *Past = findGangLoop(Earlier);
  // Every gang has itself made the writes that are outside gang loops.
  if (!Past)
    return Later.Writes && (GangDepth || !Later.AfterWrite);
  const Scope *Own = GangDepth ? &Scopes[GangDepth - 1] : nullptr;
  // Loops of one length and schedule give the same iterations to the same
  // gangs.
  constexpr uint32_t Schedule = Statement::Workers | Statement::Vectors;
  return !Own || Own->Trips != Past->Trips || Own->Iterations.empty() ||
         (Own->Directive->Flags ^ Past->Directive->Flags) & Schedule ||
         Own->Iterations.back().Number !=
             Past->Iterations[Past->indexAt(Earlier)].Number;
}

bool Nesting::mayOverlap(Time Earlier, const Moment &Later) const {
  const Scope *Carrier = findCarrier(Earlier);
  if (!Carrier)
    return SeveralGangs && !Later.IsLocal && isOtherGang(Earlier, Later);
  if (Earlier >= Carrier->Current || isReduced(Later.At, Carrier))
    return false;
  if (!Later.IsLocal)
    return true;
  // A gang runs its iterations in turn, so they may reuse its memory. But which
  // iteration comes before another is not known.
  bool TakesOver = Later.AfterWrite && !Later.Writes;
  if (Carrier->find(Later.At, Sharing::Shared))
    return TakesOver || Carrier->Directive->Flags & Statement::Lanes;
  return TakesOver && Carrier->find(Later.At, Sharing::Carried);
}

const Statement *Nesting::loopBetween(Time Earlier) const {
  const Scope *Carrier = findCarrier(Earlier);
  return Carrier ? Carrier->Directive : nullptr;
}

std::string Nesting::Scope::describe(Time When) const {
  size_t Index = indexAt(When);
  std::string_view Names = Counters;
  if (Names.empty() || Index >= Iterations.size())
    return fmt::format("iteration {}", Index + 1);
  std::string Text = "iteration";
  for (int64_t Value : Iterations[Index].Counters) {
    size_t Comma = std::min(Names.find(','), Names.size());
    if (Comma)
      Text += fmt::format(" {}={}", Names.substr(0, Comma), Value);
    Names.remove_prefix(std::min(Comma + 1, Names.size()));
  }
  return Text;
}

std::string Nesting::describe(Time When, Time Earlier) const {
  if (const Scope *Carrier = findCarrier(Earlier))
    return Carrier->describe(When);
  const Scope *Loop =
      When == Now && GangDepth ? &Scopes[GangDepth - 1] : findGangLoop(When);
  if (!Loop)
    return "every gang";
  return fmt::format("{} of the loop at line {}", Loop->describe(When),
                     Loop->Directive->Line);
}

} // namespace acctwin::runtime
