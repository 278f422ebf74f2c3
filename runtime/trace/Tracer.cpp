// Checks each access of a traced twin.
#include "runtime/trace/Tracer.h"
#include "lib/session/Session.h"
#include "runtime/base/Poison.h"
#include "runtime/track/Tracker.h"
#include "runtime/track/WrongValues.h"
#include "runtime/twin/Twin.h"

#include <algorithm>

namespace acctwin::runtime {

constexpr size_t MostCauses = 8;
/// A Time has 32 bits, and each unit spent moves it on by two at most.
constexpr uint64_t MostSpent = UINT32_MAX / 4;
/// For a region with several nests, or with loops that run in order.
constexpr uint64_t MostOverspent = 32 << 20;
/// A read this near a section meets the allocator's padding, and not a fault.
constexpr uint64_t SafeOverrun = 64;
constexpr Address FirstRealAddress = 4096;

/// Whether arguments overlap that a compiler may take to be apart.
static bool hasForbiddenAliases(const Launch &Region) {
  for (const Binding &Writer : Region.Bindings)
    for (const Binding &Other : Region.Bindings)
      if (Writer.Use->Distinct && Writer.Use->Written && &Other != &Writer &&
          Other.Use->Distinct && Other.Reach.overlaps(Writer.Reach) &&
          (Writer.Use->Unaliased || Other.Use->Unaliased))
        return true;
  return false;
}

Tracer::Tracer(Launch &Region, Twin &Run, const Inputs &Blocks, uint64_t Budget,
               std::vector<Finding> &Found)
    : Loops(Region.gangCount() > 1, !hasForbiddenAliases(Region)),
      Region(Region), Run(Run), Blocks(Blocks), Budget(Budget),
      Limit(Budget > MostSpent ? MostSpent
                               : Budget + std::min(7 * Budget, MostOverspent)),
      Found(Found),
      KeepsFootprints(Tracker::of(*Region.Device).Order.hasSeenQueues()) {}

void Tracer::run(bool IsRerun) {
  Run.Tracing = this;
  if (!IsRerun)
    Run.run(Region.Site.Trace);
  HasFinished = (IsRerun ? Run.repeat(Region.Site.Trace) : Run.ending()) ==
                Twin::Ending::Finished;
  Run.Tracing = nullptr;
  for (Traced &Block : Known)
    Block.Cells.undo();
}

void Tracer::endForLength() {
  Run.end(Twin::Ending::Skipped, "the trace is long enough");
}

void Tracer::enter(const Statement &Directive, const char *Counters,
                   uint64_t Trips) {
  spend();
  Loops.enter(Directive, Counters, Trips);
  Spreads.emplace_back(Trips,
                       Spreads.empty() ? Budget : Spreads.back().innerBudget(),
                       Spent, Region.Number);
}

void Tracer::name(NamedMemory Variable) {
  if (Variable.How == abi::Sharing::Assumed) {
    if (ReportedLocals.emplace(Variable.Name, FindingKind::LostWrite).second)
      Warnings.push_back(assumedReduction(Region, Loops.directive(), Variable));
    Variable.How = abi::Sharing::Reduced;
  }
  Loops.name(Variable);
}

Range Tracer::nextWindow() {
  Range Window = Spreads.back().next(Spent);
  Loops.skipTo(Window.Begin);
  return Window;
}

void Tracer::leave() {
  for (const NamedMemory &Each : Loops.variables()) {
    bool IsOutput = !Each.WasRead || (Each.HasSeveralWriters && !Each.IsReused);
    if (!IsOutput || Each.Written.empty() || HasOmittedCall ||
        std::ranges::count(PrivateOutputs, Each.Name, &PrivateOutput::Name))
      continue;
    Address Origin = Each.Memory.Begin - Each.Offset;
    PrivateOutputs.push_back(
        {Each.Name, {Each.Written.Begin - Origin, Each.Written.End - Origin}});
  }
  if (Spreads.back().hasSkipped() && !std::exchange(HasSkipped, true))
    Quick.closeAll();
  Spreads.pop_back();
  Loops.leave();
}

void Tracer::omitCall(const char *Reason) {
  if (Region.What.CallsSteer)
    Run.end(Twin::Ending::Skipped, Reason);
  HasOmittedCall = true;
}

/// Comes before an access that would fault. With values missing, that proves
/// nothing.
void Tracer::endIfMisled() {
  HasDoubts |= HasSkipped;
  if (mayLackWrites())
    Run.end(Twin::Ending::Skipped, "the trace lacks some values");
}

void Tracer::add(Finding Cause) {
  HasDoubts |= HasSkipped;
  if (!HasSkipped && Found.size() < MostCauses &&
      std::ranges::none_of(Found, [&](const Finding &Other) {
        return Other.Kind == Cause.Kind && Other.Variable == Cause.Variable &&
               Other.Level == Cause.Level;
      }))
    Found.push_back(std::move(Cause));
}

void Tracer::fail(const Finding &Cause) {
  Region.BeforeFatal();
  reportFatal(Cause);
}

bool Tracer::isNew(Traced &Block, FindingKind Kind) {
  uint32_t Bit = 1U << static_cast<unsigned>(Kind);
  return !(std::exchange(Block.Reported, Block.Reported | Bit) & Bit) &&
         Found.size() < MostCauses;
}

Culprit Tracer::culprit(const Traced &Block, Address At, Address Base) const {
  const Input &Data = Block.Known;
  std::string_view Name;
  for (const Binding &Bound : Region.Bindings)
    if (Bound.Storage == Data.Storage &&
        (Name.empty() ||
         referenceOf(*Data.Storage).fromDevice(Bound.Value) == Base))
      Name = Bound.Use->Name;
  const Label &Spelt = Data.Storage->Spelling;
  return {
      spellByte(Spelt, static_cast<int64_t>(At - Data.Reference.Begin), Name),
      Spelt.Order == IndexOrder::Scalar, Data.Storage.get()};
}

Tracer::Traced *Tracer::findBlock(Address At) {
  while (Known.size() < Blocks.size()) {
    const Input &Next = Blocks[Known.size()];
    Traced &Added = Known.emplace_back(
        Traced{Next, Shadow(Next.Reference), Region.mayWrite(Next.Storage)});
    ByAddress.insert({Next.Reference.Begin, Next.Reference.End + 1}, &Added);
  }
  Traced *const *Entry = ByAddress.find(At);
  return Entry ? *Entry : nullptr;
}

void Tracer::failOutside(const Statement &Where, Traced &Block, Range Memory,
                         Address Base) {
  endIfMisled();
  Range Inside = Block.Known.Reference;
  bool Survives =
      !(Where.Flags & Statement::Writes) &&
      Range{Inside.Begin - SafeOverrun, Inside.End + SafeOverrun}.contains(
          Memory);
  if (Survives && !isNew(Block, FindingKind::NotPresent))
    return;
  Address First = Inside.contains(Memory.Begin) ? Inside.End : Memory.Begin;
  Finding Cause = outsideSection(Region, Where, culprit(Block, First, Base));
  if (!Survives)
    fail(Cause);
  add(std::move(Cause));
}

/// The block that holds \p Memory. Null for other memory, or a stray read.
Tracer::Traced *Tracer::resolve(const Statement &Where, Range Memory,
                                Address Base) {
  // Most statements index several arrays, each from its start.
  Traced *&Recent = ByBase[Base * 0x9E3779B97F4A7C15 >> 58];
  if (Recent && Recent->Known.Reference.Begin == Base &&
      Recent->Known.Reference.contains(Memory))
    return Recent;
  Traced *Holder = findBlock(Memory.Begin), *Indexed = findBlock(Base);
  if (const Block *Shifted = Run.blockWithOrigin(Base))
    Indexed = findBlock(referenceOf(*Shifted).begin());
  // A pointer that the region has moved may be anywhere before it is indexed.
  else if (Indexed && Base != Indexed->Known.Reference.Begin && Holder)
    Indexed = Holder;
  if (!Indexed)
    Indexed = Holder;
  if (Indexed && Indexed->Known.Reference.contains(Memory))
    return Recent = Indexed;
  if (!Indexed && (Base < FirstRealAddress || unpoison(Memory.Begin)))
    endIfMisled();
  if (Indexed)
    failOutside(Where, *Indexed, Memory, Base);
  else if (Base < FirstRealAddress)
    fail(nullPointer(Region, Where));
  return nullptr;
}

bool Tracer::isAtomic(uint32_t Number) {
  return statementNumbered(Number).Flags & Statement::Atomic;
}

[[gnu::always_inline]] inline Tracer::Conflict
Tracer::record(Cell &Value, const Event &Now, bool IsLocal) {
  bool Writes = Now.Where.Flags & Statement::Writes;
  auto Conflicts = [&](Time Earlier, uint32_t Other, bool AfterWrite) {
    return Loops.isConcurrent(
               Earlier, {Now.Memory.Begin, IsLocal, Writes, AfterWrite}) &&
           !(Now.Where.Flags & Statement::Atomic &&
             (Other == Now.Number || isAtomic(Other)));
  };
  Conflict Result;
  // Iterations that all store one value, as in `found = 1`, do no harm.
  if (!Now.KeepsValue && Conflicts(Value.Written, Value.Writer, true))
    Result = {Value.Written, Value.Writer};
  if (Writes) {
    // The earlier write, if there was one, tells better what the remedy is.
    // A read cannot tell whether a constant that is there was stored again.
    if (!Result.Earlier &&
        !(Now.KeepsValue && Now.Where.Flags & Statement::Constant &&
          Value.Writer == Now.Number) &&
        Conflicts(Value.Read, Value.Reader, false))
      Result = Conflicts(Value.Written, Value.Writer, true)
                   ? Conflict{Value.Written, Value.Writer}
                   : Conflict{Value.Read, Value.Reader};
    Value.Written = Loops.now();
    Value.Writer = Now.Number;
  } else if (!Loops.isConcurrent(Value.Read,
                                 {Now.Memory.Begin, IsLocal, true, false})) {
    // A read that is concurrent with this one is so with all that this one is.
    Value.Read = Loops.now();
    Value.Reader = Now.Number;
  }
  return Result;
}

/// Returns whether \p Part holds a wrong value that came from the host.
bool Tracer::checkCarried(Traced &Block, const Event &Now, Range Part) {
  const std::vector<Record> &Carried = Block.Known.Lent->Carried;
  Range Bytes = Part.shifted(Block.Known.Storage->begin());
  auto First = std::ranges::upper_bound(
      Carried, Bytes.Begin, {},
      [](const Record &Each) { return Each.Bytes.End; });
  if (First == Carried.end() || !First->Bytes.overlaps(Bytes))
    return false;
  if (First->Why.get() == Block.Warned || First->Why->From->IsReported)
    return true;
  auto Used = findWrongUse(
      Carried, Bytes,
      {ValueUse::By::Region, placeOf(Now.Where), Now.Where.Text,
       (Now.Where.Flags & Statement::Copies) != 0, Region.place()});
  if (!Used)
    return true;
  Finding &Cause = Used->first;
  if (Cause.Where.Line == Region.What.Line)
    Cause.Launch = Region.Number;
  if (Cause.Level == Severity::Warning)
    Block.Warned = Used->second->Why.get();
  else
    Used->second->Why->From->IsReported = true;
  add(std::move(Cause));
  return true;
}

/// \p Part is read, and nothing in the launch has written it.
void Tracer::checkValue(Traced &Block, const Event &Now, Range Part,
                        Address Base) {
  const Input &Data = Block.Known;
  auto Add = [&](FindingKind Kind, const Runs &Bytes, auto *Word) {
    if (auto First =
            firstValueByte(*Data.Storage->Spelling.Type, Bytes.within(Part));
        First && isNew(Block, Kind))
      add(Word(Region, Now.Where,
               culprit(Block, Data.Reference.Begin + *First, Base)));
  };
  auto Pending = [&](FindingKind Kind) {
    return !(Block.Reported >> static_cast<unsigned>(Kind) & 1);
  };
  using enum FindingKind;
  if (Data.Stale.overlaps(Part)) {
    if (Pending(StaleOnDevice))
      Add(StaleOnDevice, Data.Stale, staleOnDevice);
  } else if (checkCarried(Block, Now, Part)) {
    return;
  } else if (Pending(Uninitialized) && Part.size() == Now.Memory.size() &&
             Data.Lent->isUnset(Part)) {
    Add(Uninitialized, Runs(Part), uninitialized);
  }
}

/// Calls \p Visit on the part of \p Whole in each page.
[[gnu::always_inline]] static void forEachPage(Range Whole, auto Visit) {
  while (!Whole.empty()) {
    Range Part = Whole.intersect(
        {Whole.Begin, (Whole.Begin / Shadow::PageSize + 1) * Shadow::PageSize});
    Visit(Part);
    Whole.Begin = Part.End;
  }
}

[[gnu::always_inline]] inline void
Tracer::accessBlock(Traced &Block, const Event &Now, Address Base) {
  const Input &Data = Block.Known;
  Address Begin = Data.Reference.Begin;
  bool Writes = Now.Where.Flags & Statement::Writes;
  // The bits around a bit-field, or a struct's unused members, need no value.
  bool NeedsValue =
      !Writes &&
      (!(Now.Where.Flags & Statement::Copies) || Now.Memory.size() > 8) &&
      (!Data.Stale.empty() || Data.Lent->hasUnset() ||
       !Data.Lent->Carried.empty()) &&
      !(mayLackWrites() && Block.MayBeWritten);
  forEachPage({Now.Memory.Begin - Begin, Now.Memory.End - Begin},
              [&](Range Part) __attribute__((always_inline)) {
                bool IsUntouched = true;
                for (Cell &Value : Block.Cells.cells(Part)) {
                  IsUntouched &= !Value.Written;
                  if (Conflict With = record(Value, Now, false);
                      With.Earlier && isNew(Block, FindingKind::Race))
                    add(race(Region, Loops, With.Earlier,
                             statementNumbered(With.Other), Now.Where,
                             culprit(Block, Begin + Part.Begin, Base)));
                }
                if (Writes)
                  Block.Cells.save(Part.Begin);
                else if (NeedsValue && IsUntouched)
                  checkValue(Block, Now, Part, Base);
              });
}

/// Returns whether a like access, within the same directive, would tell no
/// more.
bool Tracer::accessLocal(const Event &Now) {
  const NamedMemory *Variable = Loops.findLocal(Now.Memory.Begin);
  if (!Variable)
    return true;
  auto IsNew = [&](FindingKind Kind) {
    return ReportedLocals.emplace(Variable->Name, Kind).second;
  };
  Time LastWrite = 0;
  forEachPage(Now.Memory, [&](Range Part) __attribute__((always_inline)) {
    Address Page = Part.Begin / Shadow::PageSize * Shadow::PageSize;
    if (std::exchange(LastLocalPage, Page) != Page)
      LastLocalCells =
          &LocalPages.try_emplace(Page, Range{Page, Page + Shadow::PageSize})
               .first->second;
    for (Cell &Value :
         LastLocalCells->cells({Part.Begin - Page, Part.End - Page})) {
      LastWrite = std::max(LastWrite, Value.Written);
      if (Conflict With = record(Value, Now, true);
          With.Earlier && IsNew(FindingKind::Race))
        add(race(Region, Loops, With.Earlier, statementNumbered(With.Other),
                 Now.Where, localCulprit(*Variable, Part.Begin)));
    }
  });
  NamedMemory *Unset = Loops.findUnset(Now.Memory.Begin);
  bool IsReduced = !Variable->ElementSize && Loops.isReduced(Now.Memory.Begin);
  if (!Unset)
    return IsReduced;
  if (Unset->How == abi::Sharing::Private && Unset->ElementSize)
    notePrivateUse(*Unset, Now, LastWrite);
  if (!(Now.Where.Flags & (Statement::Writes | Statement::Copies)) &&
      LastWrite < Unset->Since && !mayLackWrites() &&
      IsNew(FindingKind::Uninitialized))
    add(unsetLocal(Region, Now.Where, *Unset, Now.Memory.Begin));
  return IsReduced;
}

/// \p LastWrite is of the same memory.
void Tracer::notePrivateUse(NamedMemory &Private, const Event &Now,
                            Time LastWrite) {
  if (!(Now.Where.Flags & Statement::Writes)) {
    Private.WasRead = true;
    return;
  }
  if (Private.Written.empty())
    Private.Written = Now.Memory;
  Private.Written = {std::min(Private.Written.Begin, Now.Memory.Begin),
                     std::max(Private.Written.End, Now.Memory.End)};
  Private.HasSeveralWriters |= Loops.isOtherIteration(
      std::exchange(Private.LastWrite, Loops.now()), Private);
  Private.IsReused |= Loops.isOtherIteration(LastWrite, Private);
}

void Tracer::openRoute(Traced &Block, Address Base) {
  const Input &Data = Block.Known;
  bool Records = Block.MayBeWritten || KeepsFootprints;
  bool NeedsValues = !(mayLackWrites() && Block.MayBeWritten);
  Quick.routeOf(Base) = {
      .Base = Base,
      .Memory = Data.Reference,
      .Cells = Records ? &Block.Cells : nullptr,
      .Gaps = NeedsValues && Data.Lent->hasUnset() ? Data.Lent : nullptr,
      .TakesReads =
          !NeedsValues || (Data.Stale.empty() && Data.Lent->Carried.empty()),
      .TakesWrites = Records};
}

void Tracer::openLocalRoute(const Event &Now, Address Base) {
  Shortcuts::Route &Way = Quick.routeOf(Base);
  if (Way.Base != Base || Way.Memory != Now.Memory ||
      Way.Scope != Loops.scope())
    Way = {.Base = Base, .Memory = Now.Memory, .Scope = Loops.scope()};
  (Now.Where.Flags & Statement::Writes ? Way.TakesWrites : Way.TakesReads) =
      true;
}

void Tracer::check(Statement &Where, Range Memory, Address Base,
                   uint64_t Value) {
  Address At = Memory.Begin;
  uint64_t Size = Memory.size();
  Spent += Size / 64;
  uint32_t Number = numberOf(Where);
  if (Number >= LastBlock.size())
    LastBlock.resize(2 * Number);
  Traced *Block = LastBlock[Number];
  if (!Block || !Block->Known.Reference.contains(Memory)) {
    if (!(Where.Flags & Statement::Writes) && Region.holdsSnapshot(At) &&
        Region.holdsSnapshot(Base)) {
      Quick.routeOf(Base) = {
          .Base = Base, .Memory = Region.snapshots(), .TakesReads = true};
      return;
    }
    Block = Run.isOnStack(At) && Run.isOnStack(Base)
                ? nullptr
                : resolve(Where, Memory, Base);
    LastBlock[Number] = Block;
  }
  bool HasValue = (Where.Flags & (Statement::Writes | Statement::Copies)) ==
                      Statement::Writes &&
                  Size <= sizeof Value;
  Event Now{Where, Number, Memory,
            HasValue && equalBytes(At, addressOf(&Value), Size)};
  // Copying a value onto itself, as `a[i] = a[0]` does once, changes nothing.
  if (Now.KeepsValue && Block && Where.Flags & Statement::Moves &&
      Quick.wasJustRead(At, Loops))
    return;
  if (Block) {
    accessBlock(*Block, Now, Base);
    openRoute(*Block, Base);
  } else if (accessLocal(Now) && !(Where.Flags & Statement::Copies)) {
    openLocalRoute(Now, Base);
  }
}

std::vector<Footprint> Tracer::footprints() const {
  std::vector<Footprint> Result;
  Result.reserve(Known.size());
  for (const Traced &Block : Known)
    Result.push_back({Block.Known.Storage, Block.Cells.bytesRead(),
                      Block.Cells.bytesWritten()});
  return Result;
}

} // namespace acctwin::runtime
