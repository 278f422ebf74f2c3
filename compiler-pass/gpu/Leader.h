// Makes one lane run the code between parallel loops.
//
// The team's leader runs until it reaches a section, and all lanes meet at one
// barrier to learn which. They run it, meet again, and the leader goes on. So
// no barrier is ever under a condition that differs between lanes.
#pragma once
#include "compiler-pass/gpu/Levels.h"
#include "llvm/IR/ValueHandle.h"

namespace acctwin::pass {

/// Code that has one way in and one way out.
struct Section {
  BasicBlock *Entry; ///< Its first block, which has one predecessor.
  BasicBlock *Exit;  ///< The block after it, which has one too.
  /// The variables from outside that it mentions. Any other that only this
  /// section uses is each lane's own.
  SmallVector<WeakVH> Outer;
  /// It is a sole gang loop with a lane for each iteration; see Glue.h.
  bool MayBeAnyGangs = false;
  /// It writes nothing that the code before it reads.
  bool KeepsItsInputs = false;

  Blocks blocks() const;
};

/// The running lane's number in \p Within, as a 32-bit integer.
Value *laneIn(IRBuilderBase &Build, Team Within);

/// Emits a barrier.
void waitFor(IRBuilderBase &Build, Team Within);

/// All lanes of \p Within enter \p Whole, which has no markers. Afterwards only
/// the leader runs it, but for \p Parallel. They leave through a barrier.
///
/// Call it for a gang before its workers.
void leaveToLeader(const Section &Whole, Team Within,
                   ArrayRef<Section> Parallel, uint32_t MostLanes);

} // namespace acctwin::pass
