// What a traced twin has done to each value in a stretch of memory.
#pragma once

#include "runtime/base/Runs.h"

#include <memory_resource>

namespace acctwin::runtime {

/// Counts up as iterations begin and loops end. 0 is never.
using Time = uint32_t;

/// The last write of a value, and the read that is likeliest to conflict with a
/// later one. Statements are given by number.
struct Cell {
  Time Written = 0;
  Time Read = 0;
  uint32_t Writer = 0;
  uint32_t Reader = 0;
};

/// Has cells only for the pages that were touched, each as wide as the
/// narrowest access to its page. Ranges are offsets.
class Shadow {
public:
  static constexpr uint64_t PageSize = 4096;

  explicit Shadow(Range Memory)
      : Memory(Memory), Pages((Memory.size() + PageSize - 1) / PageSize) {}

  /// The cells of \p Part, which must be within one page.
  std::span<Cell> cells(Range Part) {
    Page *Found = Pages[Part.Begin / PageSize].get();
    if (!Found || (Part.Begin | Part.End) & ((1U << Found->Shift) - 1))
      Found = &prepare(Part);
    return {&Found->Cells[Part.Begin % PageSize >> Found->Shift],
            Part.size() >> Found->Shift};
  }

  /// The one cell of \p Part. Null if it has several or none yet, or if it is
  /// \p ToBeWritten and its page has not been saved.
  [[gnu::always_inline]] Cell *onlyCell(Range Part, bool ToBeWritten) {
    Page *Found = Pages[Part.Begin / PageSize].get();
    return Found && Part.size() == 1U << Found->Shift &&
                   !(Part.Begin & (Part.size() - 1)) &&
                   !(ToBeWritten && Found->Saved.empty())
               ? &Found->Cells[Part.Begin % PageSize >> Found->Shift]
               : nullptr;
  }

  /// Keeps the values of the page that holds \p Offset, which has cells.
  void save(uint64_t Offset) {
    if (Page &Found = *Pages[Offset / PageSize]; Found.Saved.empty())
      savePage(Found, Offset / PageSize);
  }
  /// Puts back the values that were kept.
  void undo();

  Runs bytesRead() const { return bytesWith(&Cell::Read); }
  Runs bytesWritten() const { return bytesWith(&Cell::Written); }

  /// Gives back the memory that this thread keeps for later traces, if it is
  /// much. No shadow may be in use.
  static void trim();

private:
  static std::pmr::memory_resource &pool();
  struct Page {
    unsigned Shift = 3;
    std::pmr::vector<Cell> Cells{&pool()};
    std::pmr::vector<std::byte> Saved{&pool()};
  };

  Range pageAt(uint64_t Index) const {
    return Range{Index * PageSize, (Index + 1) * PageSize}.intersect(
        {0, Memory.size()});
  }
  Page &prepare(Range Part);
  void savePage(Page &Changed, uint64_t Index);
  Runs bytesWith(Time Cell::*Event) const;

  Range Memory;
  std::vector<std::unique_ptr<Page>> Pages;
};

} // namespace acctwin::runtime
