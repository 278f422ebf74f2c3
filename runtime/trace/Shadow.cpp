// What a traced twin has done to each value in a stretch of memory.
#include "runtime/trace/Shadow.h"
#include "runtime/base/OfThread.h"

#include <bit>
#include <utility>

namespace acctwin::runtime {

namespace {

/// malloc() would return a trace's pages to the system, and the next trace
/// spend most of its time on faults.
struct Pool {
  std::pmr::unsynchronized_pool_resource Memory{
      {64, Shadow::PageSize * sizeof(Cell)}};
  uint64_t Pages = 0; ///< Since the last trim().
};

} // namespace

std::pmr::memory_resource &Shadow::pool() {
  return ofThisThread<Pool>().Memory;
}

void Shadow::trim() {
  constexpr uint64_t MostKeptPages = 2048;
  if (Pool &Own = ofThisThread<Pool>();
      std::exchange(Own.Pages, 0) > MostKeptPages)
    Own.Memory.release();
}

Shadow::Page &Shadow::prepare(Range Part) {
  std::unique_ptr<Page> &Slot = Pages[Part.Begin / PageSize];
  if (!Slot) {
    Slot = std::make_unique<Page>();
    ++ofThisThread<Pool>().Pages;
  }
  unsigned Shift =
      std::min<unsigned>(Slot->Shift, std::countr_zero(Part.Begin | Part.End));
  std::pmr::vector<Cell> Finer(
      ((pageAt(Part.Begin / PageSize).size() - 1) >> Shift) + 1, &pool());
  if (!Slot->Cells.empty())
    for (size_t Index = 0; Index < Finer.size(); ++Index)
      Finer[Index] = Slot->Cells[Index >> (Slot->Shift - Shift)];
  Slot->Cells = std::move(Finer);
  Slot->Shift = Shift;
  return *Slot;
}

void Shadow::savePage(Page &Changed, uint64_t Index) {
  Range Part = pageAt(Index);
  Changed.Saved.resize(Part.size());
  copyBytes(addressOf(Changed.Saved.data()), Memory.Begin + Part.Begin,
            Part.size());
}

void Shadow::undo() {
  for (size_t Index = 0; Index < Pages.size(); ++Index)
    if (const Page *Each = Pages[Index].get())
      copyBytes(Memory.Begin + pageAt(Index).Begin,
                addressOf(Each->Saved.data()), Each->Saved.size());
}

Runs Shadow::bytesWith(Time Cell::*Event) const {
  Runs Result;
  for (size_t Index = 0; Index < Pages.size(); ++Index) {
    const Page *Each = Pages[Index].get();
    for (size_t At = 0; Each && At < Each->Cells.size(); ++At)
      if (Each->Cells[At].*Event) {
        uint64_t Begin = Index * PageSize + (At << Each->Shift);
        Result.append({Begin, Begin + (1U << Each->Shift)});
      }
  }
  return Result;
}

} // namespace acctwin::runtime
