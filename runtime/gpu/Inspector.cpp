// Reads a GPU's memory for a comparison, moving as little of it as it can.
#include "runtime/gpu/Inspector.h"
#include "lib/session/Session.h"
#include "runtime/gpu/library/Checksum.h"

#include <algorithm>
#include <fmt/core.h>
#include <future>

namespace acctwin::runtime {
using library::Guarded;
using library::PageSize;
using library::PageWords;
using offload::Route;
namespace {

/// Below this, a copy costs less than a launch.
constexpr uint64_t SmallestChecksummed = 256 << 10;
constexpr size_t MostRedzonesAtOnce = 256;
constexpr uint64_t PieceSize = 4 << 20;

static_assert(library::RedzoneSize == GpuMemory::Margin);

uint64_t checksumOf(Address Page) {
  uint64_t Sum = 0;
  for (uint64_t At = 0; At < PageWords; ++At)
    Sum += checksumTerm(loadPointer(Page + (At * sizeof Sum)), At);
  return Sum;
}

/// Adds \p Part to the last of \p Pieces, or after it.
void addPart(std::vector<Range> &Pieces, Range Part) {
  if (!Pieces.empty() && Pieces.back().End == Part.Begin &&
      Pieces.back().size() + Part.size() <= PieceSize)
    Pieces.back().End = Part.End;
  else if (!Part.empty())
    Pieces.push_back(Part);
}

} // namespace

void Inspector::guard(Range Allocation) {
  std::scoped_lock Lock(Mutex);
  Verdicts[Allocation.Begin] = {Allocation.End, Kernels.regionCount()};
}

void Inspector::forget(Range Allocation) {
  std::scoped_lock Lock(Mutex);
  Verdicts.erase(Allocation.Begin);
}

/// Reads those of \p Wanted, and of as many others as one launch takes.
void Inspector::readRedzones(std::map<Address, Verdict>::iterator Wanted) {
  size_t Count = std::min(Verdicts.size(), MostRedzonesAtOnce);
  std::span Batch(static_cast<Guarded *>(pointerTo(Answers.reserve(
                      Memory, MostRedzonesAtOnce * sizeof(Guarded)))),
                  Count);
  for (Guarded &Each : Batch) {
    Each = {static_cast<uint8_t *>(pointerTo(Wanted->first)),
            static_cast<uint8_t *>(pointerTo(Wanted->second.End)), 0};
    if (++Wanted == Verdicts.end())
      Wanted = Verdicts.begin();
  }
  uint64_t AsOf = Kernels.regionCount();
  Kernels.runService(Hardware.Services->Redzones,
                     (2 * Count / abi::DefaultGpuLanes) + 1,
                     {addressOf(Batch.data()), Count, UnwrittenPattern});
  for (const Guarded &Each : Batch)
    Verdicts[addressOf(Each.Begin)] = {addressOf(Each.End), AsOf,
                                       Each.IsOverrun != 0};
}

bool Inspector::isOverrun(Range Allocation) {
  std::scoped_lock Lock(Mutex);
  auto Found = Verdicts.find(Allocation.Begin);
  if (Found == Verdicts.end())
    return false;
  if (Found->second.AsOf != Kernels.regionCount() || Memory.isShared())
    readRedzones(Found);
  return Found->second.IsOverrun;
}

/// A driver copies to pageable memory through pinned memory of its own, and
/// waits. Here the next piece comes while the last is put in its place.
void Inspector::fetch(Address To, Address From, std::span<const Range> Parts) {
  std::future<void> Placing;
  for (uint64_t Turn = 0; Range Part : Parts) {
    if (Parts.size() == 1 || Part.size() < SmallestChecksummed) {
      Memory.copy(Route::ToHost, To + Part.Begin, From + Part.Begin,
                  Part.size());
      continue;
    }
    Address Staged =
        Staging.reserve(Memory, 2 * PieceSize) + (Turn++ % 2 * PieceSize);
    Memory.copy(Route::ToHost, Staged, From + Part.Begin, Part.size());
    if (Placing.valid())
      Placing.get();
    Placing =
        std::async([=] { copyBytes(To + Part.Begin, Staged, Part.size()); });
  }
  if (Placing.valid())
    Placing.get();
}

void Inspector::fetchChanges(Address To, Address From, uint64_t Size,
                             Address Likely) {
  if (!Likely || Size < SmallestChecksummed) {
    Memory.joinLibraries();
    return Memory.copy(Route::ToHost, To, From, Size);
  }
  std::scoped_lock Lock(Mutex);
  uint64_t Offset = -From % GpuMemory::Margin;
  uint64_t Pages = (Size - Offset) / PageSize;
  Address Sums = Answers.reserve(Memory, Pages * sizeof(uint64_t));
  Kernels.runService(Hardware.Services->Checksum, Pages,
                     {From + Offset, Pages, Sums});
  std::vector<Range> Changed;
  addPart(Changed, {0, Offset});
  for (uint64_t Page = 0; Page < Pages; ++Page, Offset += PageSize)
    if (loadPointer(Sums + (Page * sizeof(uint64_t))) ==
        checksumOf(Likely + Offset)) {
      copyBytes(To + Offset, Likely + Offset, PageSize);
      BytesSpared += PageSize;
    } else {
      addPart(Changed, {Offset, Offset + PageSize});
    }
  addPart(Changed, {Offset, Size});
  fetch(To, From, Changed);
  BytesChecksummed += Size;
  setSummaryLine("checksums",
                 fmt::format("spared fetching {} of {} KiB", BytesSpared >> 10,
                             BytesChecksummed >> 10));
}

} // namespace acctwin::runtime
