// Long runs of writes are listed, and scattered ones mark cards. Addresses that
// are far apart share a card, which can only make more seem written.
#include "runtime/twin/WriteLog.h"
#include "runtime/base/EqualElements.h"
#include "runtime/base/OfThread.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <utility>

namespace acctwin::runtime {

using abi::CardCount;
using abi::CardShift;
using Level = abi::Sweep::Level;

constexpr uint64_t CardSize = uint64_t(1) << CardShift;
/// Runs in a page, and in one sweep, beyond which they mark cards.
constexpr size_t MostListed = 4096;
/// A sweep of more runs is taken as one. A loop that is skipped may give any.
constexpr uint64_t MostRuns = 1 << 22;

WriteLog::WriteLog(uint64_t MostCost) : MostPieces(MostCost / CostOfPiece) {
  // Its pages take memory only once they are marked.
  struct Table {
    std::unique_ptr<void, decltype(&std::free)> Memory{
        std::calloc(CardCount, 1), &std::free};
  };
  Cards = static_cast<unsigned char *>(ofThisThread<Table>().Memory.get());
  if (!Cards)
    addAnywhere();
}

unsigned char *WriteLog::spareCards() {
  static std::array<unsigned char, CardCount> Spare;
  return Spare.data();
}

unsigned char *WriteLog::cards() {
  if (!HasCards.load(std::memory_order_relaxed))
    HasCards = true;
  return Cards ? Cards : spareCards();
}

static Range cardsOf(Range Memory) {
  return {Memory.Begin >> CardShift, ((Memory.End - 1) >> CardShift) + 1};
}

void WriteLog::markCards(Range Run) {
  Range Marked = cardsOf(Run);
  if (Marked.size() > CardCount)
    return addAnywhere();
  unsigned char *Table = cards();
  for (uint64_t Card = Marked.Begin; Card < Marked.End; ++Card)
    std::atomic_ref(Table[Card % CardCount])
        .store(1, std::memory_order_relaxed);
}

void WriteLog::addRun(Range Run, Page &Told) {
  std::vector<Range> &To = Told.Listed;
  if (!To.empty() && Run.Begin <= To.back().End + CardSize &&
      To.back().Begin <= Run.End + CardSize)
    To.back() = {std::min(Run.Begin, To.back().Begin),
                 std::max(Run.End, To.back().End)};
  else if (To.size() < MostListed)
    To.push_back(Run);
  else
    markCards(Run);
}

void WriteLog::addEach(Range Run, std::span<const Level> Levels, Page &To,
                       bool AsCards) {
  if (Levels.empty()) {
    ++To.Pieces;
    return AsCards ? markCards(Run) : addRun(Run, To);
  }
  for (uint64_t Trip = 0; Trip < Levels.back().Trips; ++Trip)
    addEach(Run.shifted(Trip * Levels.back().Stride),
            Levels.first(Levels.size() - 1), To, AsCards);
}

void WriteLog::add(const abi::Sweep &Writes, uint64_t LevelCount, Page &To) {
  if (IsAnywhere.load(std::memory_order_relaxed))
    return;
  constexpr uint64_t Largest = uint64_t(1) << 47;
  std::array<Level, abi::Sweep::MostLevels> Rising{};
  std::span Levels(Rising.data(), LevelCount);
  Address First = Writes.First;
  uint64_t Size = Writes.Size, Hull = Size;
  bool IsAbsurd = Size > Largest;
  for (size_t Index = 0; Index < LevelCount; ++Index) {
    auto [Stride, Trips] = Writes.Levels[Index];
    if (!Trips)
      return;
    uint64_t Step = Stride < 0 ? -uint64_t(Stride) : Stride, Span = 0;
    IsAbsurd |=
        __builtin_mul_overflow(Step, Trips - 1, &Span) || Span > Largest;
    First -= Stride < 0 ? Span : 0;
    Hull += Span;
    Levels[Index] = {static_cast<int64_t>(Span ? Step : 0), Trips};
  }
  if (IsAbsurd || First + Hull < First)
    return addAnywhere();
  if (!Size)
    return;
  // Comparing a narrow gap costs less than stepping over it.
  std::ranges::sort(Levels, {}, &Level::Stride);
  for (; !Levels.empty() &&
         uint64_t(Levels[0].Stride) <= Size + (Size / 4) + CardSize;
       Levels = Levels.subspan(1))
    Size += Levels[0].Stride * (Levels[0].Trips - 1);
  double Count = 1;
  for (const Level &Each : Levels)
    Count *= static_cast<double>(Each.Trips);
  if (Count > MostRuns)
    return addRun({First, First + Hull}, To);
  if (static_cast<double>(To.Pieces) + Count > static_cast<double>(MostPieces))
    return addAnywhere();
  addEach({First, First + Size}, Levels, To,
          Count > CardSize && Size < 4 * CardSize);
}

void WriteLog::take(Page &Told) {
  All.Listed.insert(All.Listed.end(), Told.Listed.begin(), Told.Listed.end());
  All.Pieces += std::exchange(Told.Pieces, 0);
  Told.Listed.clear();
}

constexpr uint64_t CardsAtOnce = 4096, EdgesAtOnce = 16;
static_assert(CardCount % CardsAtOnce == 0);

/// Lists where the runs of marks among \p Groups of \p Cards begin and end, and
/// returns how many such edges there are. It may write EdgesAtOnce more.
[[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3",
                     "default")]] static size_t
findEdges(Address Cards, Range Groups, uint16_t *Edges) {
  static constexpr std::array<uint8_t, GroupOfElements> Clear{};
  size_t Count = 0;
  uint64_t Last = 0;
  for (uint64_t First = Groups.Begin; First < Groups.End;
       First += GroupOfElements) {
    uint64_t Marks =
        ~findEqual<uint8_t>(Cards + First, addressOf(Clear.data()));
    uint64_t Changes = Marks ^ (Marks << 1 | Last);
    Last = Marks >> 63;
    uint16_t *Next = Edges + Count;
    Count += std::popcount(Changes);
    // A loop that ended with the last edge would be hard to predict.
    while (Changes)
      for (uint64_t Each = 0; Each < EdgesAtOnce;
           ++Each, Changes &= Changes - 1)
        *Next++ = First + std::countr_zero(Changes);
  }
  Edges[Count] = Groups.End;
  return Count + Last;
}

Runs WriteLog::readCards(Range Memory) const {
  Runs Result;
  Range Own = cardsOf(Memory);
  std::array<uint16_t, CardsAtOnce + EdgesAtOnce> Edges;
  for (uint64_t Base = Own.Begin & -CardsAtOnce; Base < Own.End;
       Base += CardsAtOnce) {
    Range Part = Own.intersect({Base, Base + CardsAtOnce}).shifted(-Base);
    size_t Count =
        findEdges(addressOf(Cards) + (Base % CardCount),
                  {Part.Begin & -GroupOfElements, Part.End}, Edges.data());
    for (size_t Index = 0; Index < Count; Index += 2)
      Result.append(Memory.intersect({(Base + Edges[Index]) << CardShift,
                                      (Base + Edges[Index + 1]) << CardShift}));
  }
  return Result;
}

void WriteLog::clearCards(Range Memory) {
  Range Own = cardsOf(Memory);
  while (!Own.empty()) {
    uint64_t First = Own.Begin % CardCount;
    uint64_t Count = std::min(Own.size(), CardCount - First);
    std::fill_n(Cards + First, Count, 0);
    Own.Begin += Count;
  }
}

std::vector<Runs> WriteLog::within(std::span<const Range> Memories) {
  std::ranges::sort(All.Listed, {}, &Range::Begin);
  Runs Listed;
  for (Range Run : All.Listed)
    Listed.append(Run);
  std::vector<Runs> Result;
  std::vector<Range> Marked;
  for (Range Memory : Memories) {
    Runs Written = IsAnywhere ? Runs(Memory) : Listed.within(Memory);
    if (HasCards && Cards && !Memory.empty()) {
      Runs More = readCards(Memory);
      if (!More.empty())
        Marked.push_back(More.extent());
      if (Written.empty())
        Written = std::move(More);
      else
        Written.add(More);
    }
    Written.shift(-Memory.Begin);
    Result.push_back(std::move(Written));
  }
  for (Range Memory : Marked)
    clearCards(Memory);
  return Result;
}

} // namespace acctwin::runtime
