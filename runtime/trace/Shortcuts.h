// Deals in a few instructions with the accesses that plainly show no fault.
//
// The tracer opens a route for a pointer once it has looked into an access
// through it. Any access that a route cannot clear goes back to the tracer.
#pragma once

#include "runtime/trace/Nesting.h"
#include "runtime/track/Loan.h"

namespace acctwin::runtime {

class Shortcuts {
public:
  struct Route {
    Address Base = 0; ///< The pointer that is indexed.
    Range Memory;
    Shadow *Cells = nullptr;      ///< Null if nothing need be recorded.
    const Loan *Gaps = nullptr;   ///< Null if no read can meet an unset value.
    Time Scope = Nesting::NotYet; ///< It closes once Nesting::scope() is later.
    bool TakesReads = false;
    bool TakesWrites = false;
  };

  Route &routeOf(Address Base) {
    return Routes[Base * 0x9E3779B97F4A7C15 >> (64 - RouteBits)];
  }
  void closeAll() { Routes.fill({}); }

  /// Whether this iteration has just read the memory at \p At.
  bool wasJustRead(Address At, const Nesting &Loops) const {
    return Reads[At / 4 % Reads.size()] == std::pair(At, Loops.now());
  }

  /// Returns whether it has dealt with the access.
  [[gnu::always_inline]] bool take(Statement &Where, Address At, Address Base,
                                   uint64_t Size, const Nesting &Loops) {
    bool Writes = Where.Flags & Statement::Writes;
    if (!(Where.Flags &
          (Statement::Writes | Statement::Atomic | Statement::Copies)))
      Reads[At / 4 % Reads.size()] = {At, Loops.now()};
    const Route &Way = routeOf(Base);
    if (Way.Base != Base || Way.Scope < Loops.scope() ||
        !(Writes ? Way.TakesWrites : Way.TakesReads) || Size > LargestScalar ||
        At < Way.Memory.Begin || At > Way.Memory.End - Size)
      return false;
    Range Part = Range{At, At + Size}.shifted(-Way.Memory.Begin);
    if (!Way.Cells)
      return !Way.Gaps || !Way.Gaps->isUnset(Part);
    Cell *Value = Way.Cells->onlyCell(Part, Writes);
    if (!Value || Loops.mayBeConcurrent(Value->Written))
      return false;
    if (Writes) {
      if (Loops.mayBeConcurrent(Value->Read) ||
          (Where.Flags & Statement::Moves && wasJustRead(At, Loops)))
        return false;
      Value->Written = Loops.now();
      Value->Writer = numberOf(Where);
      return true;
    }
    if (Way.Gaps && !Value->Written && Way.Gaps->isUnset(Part))
      return false;
    if (Loops.mayBeConcurrent(Value->Read))
      return Loops.isInActiveLoop(Value->Read);
    Value->Read = Loops.now();
    Value->Reader = numberOf(Where);
    return true;
  }

private:
  static constexpr unsigned RouteBits = 8;
  static constexpr uint64_t LargestScalar = 16;

  std::array<Route, 1 << RouteBits> Routes;
  std::array<std::pair<Address, Time>, 64> Reads{}; ///< By a hash.
};

} // namespace acctwin::runtime
