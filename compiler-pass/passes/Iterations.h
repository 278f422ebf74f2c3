// Steps a marked loop nest through any run of its iterations.
//
// This is the part of loop lowering that no target changes. The nest keeps its
// own control flow, and its test markers become the tests made here.
#pragma once
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

/// The iterations of a nest, numbered from 0 in the order of the source.
class Iterations {
public:
  /// Counts them where \p Build inserts, which must be before the nest. Levels
  /// past the first \p MostLevels run as they are written.
  Iterations(IRBuilder<> &Build, Directive &Nest, size_t MostLevels = SIZE_MAX);

  Value *total() const { return Total; }
  Value *trips(size_t Depth) const { return Levels[Depth].Trips; }

  /// Makes the nest, each time that it is entered after passing the place where
  /// \p Build inserts, run \p Count iterations from number \p First.
  void select(IRBuilder<> &Build, Value *First, Value *Count);

private:
  struct Level {
    const Clause *Range;
    Value *Trips;
    AllocaInst *Left = nullptr;    ///< Iterations before this level ends.
    AllocaInst *Counter = nullptr; ///< Its value in the next iteration.
    AllocaInst *Resume = nullptr; ///< Where the level starts when next entered.
  };

  void enter(IRBuilder<> &Build, size_t Depth, Value *Runs);
  void replaceTest(size_t Depth);

  Directive &Nest;
  SmallVector<Level> Levels;
  Value *Total;
  AllocaInst *Remaining = nullptr;
};

} // namespace acctwin::pass
