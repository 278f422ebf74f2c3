// Copies a launch's inputs aside, and back for each rerun.
#include "runtime/twin/SavedInputs.h"
#include "lib/compare/Shares.h"
#include "lib/session/Session.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/device/Arena.h"

#include <algorithm>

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

void copyLarge(Address To, Address From, uint64_t Size) {
  copyInShares(pointerTo(To), pointerTo(From), Size);
}

} // namespace

/// They keep their sizes between launches.
struct SavedInputs::Buffers {
  Buffer Whole, Pieces, Results;
};

SavedInputs::SavedInputs()
    : Own([]() -> Buffers & {
        static thread_local Buffers OfThread;
        return OfThread;
      }()) {}

SavedInputs::Saved &SavedInputs::append(const BlockRef &Storage) {
  Address Begin = referenceOf(*Storage).begin();
  Indices[Storage.get()] = Blocks.size();
  return Blocks.emplace_back(
      Storage,
      Range{Begin - Arena::Redzone, Begin + Storage->size() + Arena::Redzone});
}

/// Returns where the block's first byte is kept.
Address SavedInputs::keepWhole(Saved &Kept) {
  Kept.Offset = WholeBytes;
  WholeBytes += Kept.Memory.size();
  Own.Whole.reserve(WholeBytes);
  Address Copy = Own.Whole.begin() + Kept.Offset;
  copyLarge(Copy, Kept.Memory.Begin, Kept.Memory.size());
  return Copy + Arena::Redzone;
}

void SavedInputs::add(const BlockRef &Storage) {
  Stopwatch Timer(Phase::Upkeep);
  keepWhole(append(Storage));
}

/// Visits the offsets of each, and the address at which it is kept.
void SavedInputs::forEachPiece(const Saved &Kept, auto Visit) const {
  Address Next = Own.Pieces.begin() + Kept.Offset;
  for (Range Piece : Kept.Pieces) {
    Visit(Piece, Next);
    Next += Piece.size();
  }
}

void SavedInputs::addLate(const BlockRef &Storage, const Loan &Lent,
                          const Runs &Written) {
  if (Indices.contains(Storage.get()))
    return;
  Stopwatch Timer(Phase::Upkeep);
  Saved &Kept = append(Storage);
  Kept.Lent = &Lent;
  Kept.Pieces = Written;
  Kept.Offset = PieceBytes;
  PieceBytes += Written.byteCount();
  Own.Pieces.reserve(PieceBytes);
  Address OnDevice = Storage->read(Written.extent());
  forEachPiece(Kept, [&](Range Piece, Address Copy) {
    copyLarge(Copy, OnDevice + Piece.Begin, Piece.size());
  });
}

void SavedInputs::complete(Saved &Kept) {
  if (!Kept.Lent)
    return;
  Stopwatch Timer(Phase::Upkeep);
  Saved Partial = std::exchange(Kept, {Kept.Storage, Kept.Memory});
  Address Whole = keepWhole(Kept);
  forEachPiece(Partial, [&](Range Piece, Address Copy) {
    copyLarge(Whole + Piece.Begin, Copy, Piece.size());
  });
  if (Partial.Lent->hasStandingValues())
    Partial.Lent->unset().copy(Whole, referenceOf(*Kept.Storage).snapshot());
}

void SavedInputs::complete(const Block &Storage) {
  if (auto Known = Indices.find(&Storage); Known != Indices.end())
    complete(Blocks[Known->second]);
}

bool SavedInputs::covers(const Block &Storage, const Runs &Bytes) const {
  auto Known = Indices.find(&Storage);
  if (Known == Indices.end() || !Blocks[Known->second].Lent)
    return true;
  return std::ranges::all_of(Bytes, [&](Range Run) {
    return Blocks[Known->second].Pieces.contains(Run);
  });
}

void SavedInputs::restore() {
  for (Saved &Each : Blocks) {
    complete(Each);
    copyLarge(Each.Memory.Begin, Own.Whole.begin() + Each.Offset,
              Each.Memory.size());
  }
}

void SavedInputs::replay(const std::function<void()> &Rerun) {
  for (Saved &Each : Blocks)
    complete(Each);
  Own.Results.reserve(WholeBytes);
  for (const Saved &Each : Blocks)
    copyLarge(Own.Results.begin() + Each.Offset, Each.Memory.Begin,
              Each.Memory.size());
  restore();
  Rerun();
  for (const Saved &Each : Blocks)
    copyLarge(Each.Memory.Begin, Own.Results.begin() + Each.Offset,
              Each.Memory.size());
}

void SavedInputs::forEachChange(
    const std::function<void(const BlockRef &, Runs)> &Visit) const {
  for (const Saved &Each : Blocks) {
    Runs Changed;
    auto Add = [&](Range Piece, Address Copy) {
      for (Range Run : findDifferences(Each.Memory.Begin + Arena::Redzone,
                                       Copy - Piece.Begin, Runs(Piece),
                                       *Each.Storage->Spelling.Type))
        Changed.append(Run);
    };
    if (Each.Lent)
      forEachPiece(Each, Add);
    else
      Add({0, Each.Storage->size()},
          Own.Whole.begin() + Each.Offset + Arena::Redzone);
    Visit(Each.Storage, std::move(Changed));
  }
}

bool SavedInputs::isUnchanged(const Block &Storage) const {
  auto Known = Indices.find(&Storage);
  if (Known == Indices.end())
    return false;
  const Saved &Kept = Blocks[Known->second];
  if (!Kept.Lent)
    return equalBytes(Kept.Memory.Begin, Own.Whole.begin() + Kept.Offset,
                      Kept.Memory.size());
  bool IsEqual = true;
  forEachPiece(Kept, [&](Range Piece, Address Copy) {
    IsEqual =
        IsEqual && equalBytes(Kept.Memory.Begin + Arena::Redzone + Piece.Begin,
                              Copy, Piece.size());
  });
  return IsEqual;
}

} // namespace acctwin::runtime
