// Copies a launch's inputs aside, and back for each rerun.
#include "runtime/twin/SavedInputs.h"
#include "lib/compare/Shares.h"
#include "lib/session/Session.h"
#include "runtime/base/OfThread.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/device/Arena.h"

#include <algorithm>
#include <ranges>

namespace acctwin::runtime {
namespace {

/// Grows in place where it can, and takes memory only as it is written.
class Buffer {
public:
  Address begin() const { return addressOf(Memory.get()); }
  void reserve(uint64_t Wanted) {
    if (Wanted <= Size)
      return;
    Memory.reset(std::realloc(Memory.release(), Wanted));
    if (!Memory)
      failTool("out of host memory for a copy of a region's inputs");
    Size = Wanted;
  }

private:
  std::unique_ptr<void, decltype(&std::free)> Memory{nullptr, &std::free};
  uint64_t Size = 0;
};

void swapLarge(Address One, Address Other, uint64_t Size) {
  Shares Cut(Size, 1);
  Cut.forEach([&](size_t Share) {
    auto *First = static_cast<unsigned char *>(pointerTo(One));
    std::swap_ranges(First + Cut.begin(Share), First + Cut.end(Share),
                     static_cast<unsigned char *>(pointerTo(Other)) +
                         Cut.begin(Share));
  });
}

/// Calls \p Work, and then gives \p Memories the values that they have now.
void preserving(std::span<const Range> Memories, Buffer &Room,
                const std::function<void()> &Work) {
  uint64_t Size = 0;
  for (Range Memory : Memories) {
    Room.reserve(Size + Memory.size());
    copyLarge(Room.begin() + Size, Memory.Begin, Memory.size());
    Size += Memory.size();
  }
  Work();
  for (Range Memory : Memories | std::views::reverse) {
    Size -= Memory.size();
    copyLarge(Memory.Begin, Room.begin() + Size, Memory.size());
  }
}

} // namespace

/// They keep their sizes between launches.
struct SavedInputs::Buffers {
  Buffer Inputs, Results;
};

SavedInputs::SavedInputs() : Own(ofThisThread<Buffers>()) {}

SavedInputs::Saved &SavedInputs::append(const BlockRef &Storage,
                                        const Loan &Lent, bool IsLate) {
  Indices[Storage.get()] = Blocks.size();
  return Blocks.emplace_back(Storage, &Lent, IsLate);
}

void SavedInputs::keep(Saved &Kept, const Runs &Parts, Address From) {
  Runs Blank = Kept.Lent->blankWithin(Parts), Copied = Parts;
  Copied.remove(Blank);
  Kept.Blank.add(Blank);
  Kept.Covered.add(Parts);
  Own.Inputs.reserve(KeptBytes + Copied.byteCount());
  Kept.Pieces.reserve(Kept.Pieces.size() + Copied.size());
  for (Range Part : Copied) {
    Kept.Pieces.push_back({Part, KeptBytes});
    copyLarge(Own.Inputs.begin() + KeptBytes, From + Part.Begin, Part.size());
    KeptBytes += Part.size();
  }
}

Address SavedInputs::copyOf(const Saved &Kept, Piece Which) const {
  return (Kept.Earlier ? addressOf(Kept.Earlier.get()) : Own.Inputs.begin()) +
         Which.Offset;
}

void SavedInputs::add(const BlockRef &Storage, const Loan &Lent,
                      bool WritesLittle) {
  Stopwatch Timer(Phase::Upkeep);
  TrackedBlock &Tracked = Lent.To;
  Saved &Kept = append(Storage, Lent, false);
  Runs Whole(Tracked.whole());
  Address Values = Tracked.Reference.begin();
  if (!Lent.needsOrder() &&
      (Tracked.Earlier.isNear() ||
       (WritesLittle &&
        2 * Lent.blankWithin(Whole).byteCount() < Storage->size()))) {
    CopiedFirst += Tracked.Earlier.catchUp(Tracked.whole().shifted(Values));
    Kept.Earlier = Tracked.Earlier.values();
  }
  if (Kept.Earlier) {
    Kept.Covered = Whole;
    Kept.Pieces = {{Tracked.whole(), 0}};
    return;
  }
  uint64_t Before = KeptBytes;
  keep(Kept, Whole, Values);
  CopiedFirst += KeptBytes - Before;
}

void SavedInputs::addLate(const BlockRef &Storage, const Loan &Lent,
                          const Runs &Written) {
  if (Indices.contains(Storage.get()))
    return;
  Stopwatch Timer(Phase::Upkeep);
  keep(append(Storage, Lent, true), Written, Storage->read(Written.extent()));
}

void SavedInputs::complete(Saved &Kept) {
  Stopwatch Timer(Phase::Upkeep);
  Runs Rest(Kept.Lent->To.whole());
  Rest.remove(Kept.Covered);
  keep(Kept, Rest, referenceOf(*Kept.Storage).begin());
}

void SavedInputs::complete(const Block &Storage) {
  if (auto Known = Indices.find(&Storage); Known != Indices.end())
    complete(Blocks[Known->second]);
}

bool SavedInputs::covers(const Block &Storage, const Runs &Bytes) const {
  auto Known = Indices.find(&Storage);
  return Known == Indices.end() || std::ranges::all_of(Bytes, [&](Range Run) {
           return Blocks[Known->second].Covered.contains(Run);
         });
}

/// The device, from which late pieces come, lacks the values that were lent.
void SavedInputs::putBackUnset(const Saved &Kept) {
  Kept.Lent->clear(Kept.IsLate && Kept.Lent->hasStandingValues()
                       ? Kept.Lent->unset()
                       : Kept.Blank);
}

void SavedInputs::restore() {
  for (Saved &Each : Blocks) {
    complete(Each);
    for (Piece One : Each.Pieces)
      copyLarge(referenceOf(*Each.Storage).begin() + One.Part.Begin,
                copyOf(Each, One), One.Part.size());
    putBackUnset(Each);
  }
}

void SavedInputs::replay(const std::function<void()> &Rerun) {
  std::vector<Range> Memories;
  for (const Saved &Each : Blocks) {
    Address Begin = referenceOf(*Each.Storage).begin();
    Memories.push_back({Begin - Arena::Redzone,
                        Begin + Each.Storage->size() + Arena::Redzone});
  }
  preserving(Memories, Own.Results, [&] {
    restore();
    Rerun();
  });
}

void SavedInputs::replayTrace(const std::function<void()> &Trace) {
  std::vector<Range> Blanks;
  for (Saved &Each : Blocks) {
    // The end of a standing loan changes the rest.
    if (!Each.Lent->To.Standing && Each.Lent->hasStandingValues())
      complete(Each);
    for (Range Part : Each.Blank)
      Blanks.push_back(Part.shifted(referenceOf(*Each.Storage).begin()));
  }
  auto Swap = [&] {
    for (const Saved &Each : Blocks)
      for (Piece One : Each.Pieces)
        swapLarge(referenceOf(*Each.Storage).begin() + One.Part.Begin,
                  copyOf(Each, One), One.Part.size());
  };
  preserving(Blanks, Own.Results, [&] {
    Swap();
    std::ranges::for_each(Blocks, putBackUnset);
    Trace();
    Swap();
  });
}

void SavedInputs::forEachChange(
    const std::function<void(const BlockRef &, Runs)> &Visit) const {
  for (const Saved &Each : Blocks) {
    Runs Changed;
    std::vector<Piece> InOrder = Each.Pieces;
    std::ranges::sort(InOrder, {}, [](Piece One) { return One.Part.Begin; });
    for (Piece One : InOrder)
      for (Range Run :
           findDifferences(referenceOf(*Each.Storage).begin(),
                           copyOf(Each, One) - One.Part.Begin, Runs(One.Part),
                           *Each.Storage->Spelling.Type))
        Changed.append(Run);
    Visit(Each.Storage, std::move(Changed));
  }
}

bool SavedInputs::isUnchanged(const Block &Storage) const {
  auto Known = Indices.find(&Storage);
  if (Known == Indices.end())
    return false;
  const Saved &Kept = Blocks[Known->second];
  return Kept.Lent->isClear(Kept.Blank) &&
         std::ranges::all_of(Kept.Pieces, [&](Piece Each) {
           return equalBytes(referenceOf(Storage).begin() + Each.Part.Begin,
                             copyOf(Kept, Each), Each.Part.size());
         });
}

} // namespace acctwin::runtime
