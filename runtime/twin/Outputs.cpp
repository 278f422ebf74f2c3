// Names, types and bounds the memory that is compared after a launch.
#include "runtime/twin/Outputs.h"

#include <algorithm>
#include <unordered_set>

namespace acctwin::runtime {
namespace {

class Lister {
public:
  Lister(const Launch &Region, const Invocation &Call)
      : Region(Region), Call(Call) {}

  void addBlock(Block &Storage, bool IsReached);
  std::vector<Output> Result;

private:
  /// One variable's view of a block. Output::Part is not yet set.
  struct View {
    Output Seen;
    Address Origin;
    Address Start;
  };
  View viewOf(const Binding &Bound) const;
  Output elsewhere(Block &Storage) const;
  void addViews(std::vector<View> &Views);

  const Launch &Region;
  const Invocation &Call;
};

void mergeInto(Output &Into, const Output &From) {
  if (Into.Open.empty())
    Into.Open = From.Open;
}

/// Whether \p Seen tells less about the block than its own type does, as for a
/// pointer to one member or a `char *`.
bool isPartialView(const ElementType &Seen, const ElementType &Own) {
  return &Seen != &Own && !Own.isUntyped() &&
         (Seen.size() == 1 || !Own.isScalar() ||
          (!Seen.isScalar() && Seen.size() % Own.size() != 0));
}

Lister::View Lister::viewOf(const Binding &Bound) const {
  const Clause &Use = *Bound.Use;
  Output Seen{Bound.Storage.get(),
              {},
              Bound.Indirect ? labelOf(Call, Use)
                             : variableOf(Call, Use).Spelling,
              Use.Open,
              Use.Restarted};
  bool HasBounds = Use.Bounded || !Bound.Indirect;
  Range Memory = Bound.Storage->memory();
  return {std::move(Seen), Bound.Value,
          std::clamp<Address>(HasBounds ? Bound.Reach.Begin : Bound.Value,
                              Memory.Begin, Memory.End)};
}

Output Lister::elsewhere(Block &Storage) const {
  return {&Storage,
          {0, Storage.size()},
          Storage.Spelling,
          Region.What.OpenElsewhere};
}

/// Each view runs from its start to the next one's; the first takes what is
/// before it too.
void Lister::addViews(std::vector<View> &Views) {
  std::ranges::stable_sort(Views, {}, &View::Start);
  Range Memory = Views.front().Seen.Storage->memory();
  Address Begin = Memory.Begin;
  for (size_t I = 0; I < Views.size();) {
    View &First = Views[I];
    for (++I; I < Views.size() && Views[I].Start == First.Start; ++I)
      mergeInto(First.Seen, Views[I].Seen);
    Address End = I < Views.size() ? Views[I].Start : Memory.End;
    auto Size = static_cast<int64_t>(First.Seen.Spelling.Type->size());
    auto Offset = static_cast<int64_t>(Begin - First.Origin);
    int64_t Index = Offset / Size + (Offset % Size > 0);
    Begin = std::min<Address>(First.Origin + Index * Size, End);
    // An element that the next view starts inside is still compared whole.
    uint64_t Count =
        std::min((End - Begin + Size - 1) / Size, (Memory.End - Begin) / Size);
    First.Seen.Spelling.First = Index;
    First.Seen.Part = {Begin - Memory.Begin,
                       Begin - Memory.Begin + Count * Size};
    Result.push_back(std::move(First.Seen));
    Begin = End;
  }
}

void Lister::addBlock(Block &Storage, bool IsReached) {
  std::vector<View> Views;
  for (const Binding &Bound : Region.Bindings)
    if (Bound.Storage.get() == &Storage && Bound.Use->Written)
      Views.push_back(viewOf(Bound));
  auto Misleads = [&](const View &Each) {
    const ElementType &Type = *Each.Seen.Spelling.Type;
    return isPartialView(Type, *Storage.Spelling.Type) ||
           Type.size() > Storage.size();
  };
  if (Views.empty() || std::ranges::any_of(Views, Misleads)) {
    Output Whole =
        IsReached ? elsewhere(Storage)
                  : Output{&Storage, {0, Storage.size()}, Storage.Spelling};
    for (const View &Each : Views)
      mergeInto(Whole, Each.Seen);
    Result.push_back(std::move(Whole));
    return;
  }
  if (IsReached)
    for (View &Each : Views)
      mergeInto(Each.Seen, elsewhere(Storage));
  addViews(Views);
}

} // namespace

std::vector<Output> listOutputs(const Launch &Region, const Invocation &Call,
                                std::span<const BlockRef> Reached) {
  if (!Region.What.WritesElsewhere)
    Reached = {};
  Lister List(Region, Call);
  std::vector<const Block *> Done;
  auto IsDone = [&](const BlockRef &Storage) {
    return std::ranges::find(Done, Storage.get()) != Done.end();
  };
  for (const Binding &Bound : Region.Bindings) {
    if (!Bound.Storage || !Bound.Use->Written || IsDone(Bound.Storage))
      continue;
    List.addBlock(*Bound.Storage,
                  std::ranges::find(Reached, Bound.Storage) != Reached.end());
    Done.push_back(Bound.Storage.get());
  }
  for (const BlockRef &Storage : Reached)
    if (!IsDone(Storage))
      List.addBlock(*Storage, true);
  return std::move(List.Result);
}

std::vector<BlockRef> listAttachedBlocks(const Launch &Region) {
  std::vector<BlockRef> Result;
  std::unordered_set<const Block *> Seen;
  auto Add = [&](BlockRef Storage) {
    if (Storage && Seen.insert(Storage.get()).second)
      Result.push_back(std::move(Storage));
  };
  auto AddTargets = [&](const Mapping *Mapped) {
    if (Mapped)
      for (const auto &[Holder, Pointer] : Mapped->Attachments)
        Add(Pointer.Target.lock());
  };
  const PresentTable &Table = Region.Device->Table;
  for (const Binding &Bound : Region.Bindings)
    if (Bound.Storage)
      AddTargets(Table.findByDevice(Bound.Storage->begin()).get());
  for (const Global *Used : Region.UsedGlobals.all()) {
    Add(Used->Storage);
    AddTargets(Used->Temporary.get());
  }
  for (size_t Next = 0; Next < Result.size();)
    AddTargets(Table.findByDevice(Result[Next++]->begin()).get());
  return Result;
}

} // namespace acctwin::runtime
