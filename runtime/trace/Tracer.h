// Checks each access of a traced twin.
#pragma once

#include "runtime/base/IntervalMap.h"
#include "runtime/trace/Causes.h"
#include "runtime/trace/Shortcuts.h"
#include "runtime/trace/Spread.h"

#include <random>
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

/// A private array that a region used as if it were an output: it never read
/// it, or its iterations each wrote other elements.
struct PrivateOutput {
  std::string_view Name;
  Range Written; ///< Offsets in the array.
};

class Tracer {
public:
  /// Spends about \p Budget accesses and iterations on each parallel nest, and
  /// a few times that at most. Adds to \p Found as it goes, with one for each
  /// kind and variable.
  Tracer(Launch &Region, Twin &Run, const Inputs &Blocks, uint64_t Budget,
         std::vector<Finding> &Found);

  /// Runs the traced twin, and undoes its writes. An access that the kernel
  /// could not survive ends the run. \p IsRerun says that the plain twin has
  /// run.
  void run(bool IsRerun);

  // Called while the twin runs; see abi/Causes.h.
  [[gnu::always_inline]] void access(Statement &Where, Address At, Address Base,
                                     uint64_t Size, uint64_t Value) {
    spend();
    if (!Quick.take(Where, At, Base, Size, Loops) && Size)
      check(Where, {At, At + std::min(Size, ~At)}, Base, Value);
  }
  void spend() {
    if (++Spent > Limit)
      endForLength();
  }
  void enter(const Statement &Directive, const char *Counters, uint64_t Trips);
  void name(NamedMemory Variable);
  Range nextWindow();
  void leave();
  void omitCall(const char *Reason);
  uint64_t random() { return Random() >> 11; }
  Nesting Loops;

  uint64_t spent() const { return Spent; }
  /// Whether it followed every iteration to the region's end.
  bool isWhole() const { return HasFinished && !HasSkipped; }
  /// Whether it ended only because it had seen all, or enough.
  bool isSound() const {
    return HasFinished || (Spent > Limit && !HasOmittedCall);
  }
  /// Whether it saw a fault that skipped iterations may have caused.
  bool hasDoubts() const { return HasDoubts; }
  std::vector<Footprint> footprints() const;
  std::vector<PrivateOutput> PrivateOutputs;
  std::vector<Finding> Warnings;

private:
  struct Traced {
    const Input &Known;
    Shadow Cells;
    bool MayBeWritten;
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

  void check(Statement &Where, Range Memory, Address Base, uint64_t Value);
  Traced *findBlock(Address At);
  Traced *resolve(const Statement &Where, Range Memory, Address Base);
  void failOutside(const Statement &Where, Traced &Block, Range Memory,
                   Address Base);
  void accessBlock(Traced &Block, const Event &Now, Address Base);
  void checkValue(Traced &Block, const Event &Now, Range Part, Address Base);
  bool checkCarried(Traced &Block, const Event &Now, Range Part);
  bool accessLocal(const Event &Now);
  void openRoute(Traced &Block, Address Base);
  void openLocalRoute(const Event &Now, Address Base);
  [[noreturn]] void endForLength();
  Conflict record(Cell &Value, const Event &Now, bool IsLocal);
  bool isAtomic(uint32_t Number);
  Culprit culprit(const Traced &Block, Address At, Address Base) const;
  bool isNew(Traced &Block, FindingKind Kind);
  void add(Finding Cause);
  [[noreturn]] void fail(const Finding &Cause);
  void endIfMisled();
  bool mayLackWrites() const { return HasSkipped || HasOmittedCall; }
  void notePrivateUse(NamedMemory &Private, const Event &Now, Time LastWrite);

  Launch &Region;
  Twin &Run;
  const Inputs &Blocks;
  const uint64_t Budget;
  const uint64_t Limit;
  std::vector<Finding> &Found;
  uint64_t Spent = 0;
  std::vector<Spread> Spreads; ///< One for each active directive.
  /// A loop has ended with some iterations left out, so what it computed is
  /// incomplete.
  bool HasSkipped = false;
  bool HasOmittedCall = false;
  bool HasDoubts = false;
  bool HasFinished = false;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): runs must repeat.
  std::linear_congruential_engine<uint64_t, 6364136223846793005, 1, 0> Random;
  const bool KeepsFootprints;
  Shortcuts Quick;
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
