// Checks each access of a traced twin.
#pragma once

#include "runtime/base/IntervalMap.h"
#include "runtime/trace/Causes.h"

#include <set>
#include <unordered_map>

namespace acctwin::runtime {

class Twin;

/// The bytes of a block that a launch was seen to use.
struct Footprint {
  BlockRef Storage;
  Runs Read;
  Runs Written;
};

class Tracer {
public:
  /// Ends the twin after \p Budget accesses and iterations. Adds to \p Found as
  /// it goes, with one for each kind and variable.
  Tracer(Launch &Region, Twin &Run, const Inputs &Blocks, uint64_t Budget,
         std::vector<Finding> &Found);

  /// Runs the traced twin, and undoes its writes. An access that the kernel
  /// could not survive ends the run.
  void run();

  // Called while the twin runs; see abi/Causes.h.
  void access(Statement &Where, Address At, Address Base, uint64_t Size,
              uint64_t Value);
  void spend();
  Nesting Loops;

  uint64_t spent() const { return Spent; }
  std::vector<Footprint> footprints() const;

private:
  struct Traced {
    const Input &Known;
    Shadow Cells;

    uint32_t Reported = 0;        ///< A bit for each kind of finding.
    const Mark *Warned = nullptr; ///< Among the carried ones.
  };
  struct Event {
    const Statement &Where;
    uint32_t Number;
    Range Memory;
    bool KeepsValue; ///< A write of what is there already.
  };
  struct Conflict {
    Time Earlier = 0;
    uint32_t Other = 0;
  };

  /// A plain read that was checked. It needs no second check until the time
  /// moves on or something is written.
  struct CheckedRead {
    Address At, Base;
    uint64_t Size;
    Time When;
    uint32_t Writes;
    bool operator==(const CheckedRead &) const = default;
  };

  void check(Statement &Where, Range Memory, Address Base, uint64_t Value);
  Traced *findBlock(Address At);
  Traced *resolve(const Statement &Where, Range Memory, Address Base);
  void failOutside(const Statement &Where, Traced &Block, Range Memory,
                   Address Base);
  void accessBlock(Traced &Block, const Event &Now, Address Base);
  void checkValue(Traced &Block, const Event &Now, Range Part, Address Base);
  bool checkCarried(Traced &Block, const Event &Now, Range Part);
  void accessLocal(const Event &Now);
  Conflict record(Cell &Value, const Event &Now, bool IsLocal);
  bool isAtomic(uint32_t Number);
  Culprit culprit(const Traced &Block, Address At, Address Base) const;
  bool isNew(Traced &Block, FindingKind Kind);
  void add(Finding Cause);
  [[noreturn]] void fail(const Finding &Cause);

  Launch &Region;
  Twin &Run;
  const Inputs &Blocks;
  const uint64_t Budget;
  std::vector<Finding> &Found;
  uint64_t Spent = 0;
  uint32_t WriteCount = 0;
  std::array<CheckedRead, 64> Reads{}; ///< By a hash.
  std::deque<Traced> Known;
  IntervalMap<Traced *> ByAddress;
  std::vector<Traced *> LastBlock;   ///< By statement.
  std::array<Traced *, 64> ByBase{}; ///< By a hash.
  std::unordered_map<Address, Shadow> LocalPages;
  Address LastLocalPage = 1; ///< At first, no page.
  Shadow *LastLocalCells = nullptr;
  std::set<std::pair<const char *, FindingKind>> ReportedLocals;
};

} // namespace acctwin::runtime
