// Follows a traced twin through its loops, and says which of its accesses a
// device could make at the same time.
#pragma once

#include "runtime/site/Places.h"
#include "runtime/trace/Shadow.h"

#include <array>

namespace acctwin::runtime {

/// Memory that a directive has named.
struct NamedMemory {
  const char *Name;
  Range Memory;
  uint64_t ElementSize; ///< 0 for a scalar.
  int64_t Offset;       ///< Of Memory in its array.
  abi::Sharing How;
  Time Since; ///< When the directive began.

  // What has become of a Sharing::Private array.
  Range Written;
  bool WasRead = false;
  Time LastWrite = 0;
  bool HasSeveralWriters = false; ///< Iterations, that is.
  bool IsReused = false; ///< An iteration wrote where an earlier one had.
};

/// One access, as far as ordering goes.
struct Moment {
  Address At;
  bool IsLocal; ///< Not in the device's memory, and so one gang's own.
  bool Writes;
  bool AfterWrite; ///< The earlier access was a write.
};

class Nesting {
public:
  static constexpr Time NotYet = UINT32_MAX;

  /// \p SeveralGangs says that gangs run the region's code side by side, and
  /// \p TrustsProofs that no arguments overlap which the compiler took as
  /// apart.
  explicit Nesting(bool SeveralGangs, bool TrustsProofs = true)
      : SeveralGangs(SeveralGangs), TrustsProofs(TrustsProofs) {}

  void enter(const Statement &Directive, const char *Counters, uint64_t Trips);
  void name(NamedMemory Variable);
  void next(std::array<int64_t, 3> Counters);
  /// Says that the innermost loop goes on at the iteration of that number.
  void skipTo(uint64_t Number) { Scopes[Depth - 1].NextNumber = Number; }
  void leave();

  /// Those of the innermost directive.
  std::span<const NamedMemory> variables() const {
    return Scopes[Depth - 1].Variables;
  }
  const Statement &directive() const { return *Scopes[Depth - 1].Directive; }

  Time now() const { return Now; }
  /// When a directive last began or ended.
  Time scope() const { return LastChange; }
  /// Whether an active directive reduces the value at \p At.
  bool isReduced(Address At) const {
    return Depth && isReduced(At, &Scopes[Depth - 1]);
  }

  /// The innermost directive's entry for the local memory at \p At, of any kind
  /// but a reduction's; null if none names it.
  const NamedMemory *findLocal(Address At) const;
  /// The entry that gives the memory at \p At no value to start with, or null.
  NamedMemory *findUnset(Address At);
  /// Whether \p Earlier was in another iteration of the outermost loop that
  /// uses \p Private.
  bool isOtherIteration(Time Earlier, const NamedMemory &Private) const;

  /// Whether an access now may run beside one that was made at \p Earlier.
  bool isConcurrent(Time Earlier, const Moment &Later) const {
    if (!Earlier)
      return false;
    return Earlier == Now && (GangDepth || !SeveralGangs)
               ? false
               : mayOverlap(Earlier, Later);
  }

  /// False only if isConcurrent() is so for any access.
  bool mayBeConcurrent(Time Earlier) const {
    if (!Earlier)
      return false;
    const Scope *Carrier = findCarrier(Earlier);
    return Carrier ? Earlier < Carrier->Current : SeveralGangs;
  }
  bool isInActiveLoop(Time When) const { return findCarrier(When); }

  /// Of two concurrent accesses: the loop whose iterations they are, or null if
  /// they are in different gang loops, or outside them.
  const Statement *loopBetween(Time Earlier) const;
  /// Who made the access at \p When, of a pair whose first was at \p Earlier:
  /// "iteration i=3".
  std::string describe(Time When, Time Earlier) const;
  /// Whether neither of such a pair is in a gang loop.
  bool areBothRedundant(Time Earlier) const {
    return !GangDepth && !findGangLoop(Earlier) && !loopBetween(Earlier);
  }

private:
  struct Iteration {
    Time Start;
    uint64_t Number;
    std::array<int64_t, 3> Counters;
  };
  /// One execution of a directive.
  struct Scope {
    const Statement *Directive = nullptr;
    const char *Counters = "";
    uint64_t Trips = 0;
    uint64_t NextNumber = 0;
    Time Entered = 0;
    Time Start = NotYet; ///< Of its first iteration.
    Time Current = NotYet;
    Time End = NotYet;
    std::vector<Iteration> Iterations;
    std::vector<NamedMemory> Variables;

    size_t indexAt(Time When) const;
    std::string describe(Time When) const;
    const NamedMemory *find(Address At, abi::Sharing How) const;
  };

  std::span<const Scope> active() const { return {Scopes.data(), Depth}; }
  /// The innermost active loop that had begun to iterate by \p Earlier.
  const Scope *findCarrier(Time Earlier) const {
    for (const Scope *Each = Scopes.data() + Depth; Each != Scopes.data();)
      if (Earlier >= (--Each)->Start)
        return Each;
    return nullptr;
  }
  const Scope *findGangLoop(Time When) const;
  bool isReduced(Address At, const Scope *From) const;
  bool mayOverlap(Time Earlier, const Moment &Later) const;
  bool isOtherGang(Time Earlier, const Moment &Later) const;

  const bool SeveralGangs;
  const bool TrustsProofs;
  Time Now = 1;
  Time LastChange = 1;
  /// The first Depth are active. The rest keep their memory for reuse.
  std::vector<Scope> Scopes;
  size_t Depth = 0;
  size_t GangDepth = 0; ///< Depth at the outermost gang loop; 0 outside one.
  size_t Reductions = 0;
  std::vector<Scope> PastGangLoops;
};

} // namespace acctwin::runtime
