// Folds the results of reductions across the gangs of a kernel.
//
// If each target is one element that the launch names, every block keeps a
// total for each, and the last block to finish folds them all. Otherwise blocks
// list the targets that they meet; see runtime/gpu/library/Reductions.cpp.
#pragma once
#include "compiler-pass/passes/Privates.h"

namespace acctwin::pass {

/// The copies that a gang's lanes have of a reduction's variable.
struct LaneCopies {
  Value *Memory;
  Value *Count;
  uint64_t ElementSize;
  Function *Combine;
};

/// Folds a worker's copies into that of its first lane.
void gatherLanes(IRBuilder<> &Build, const LaneCopies &Copies);
/// Folds those into that of the gang's first lane. Returns the call.
CallInst *gatherWorkers(IRBuilder<> &Build, const LaneCopies &Copies,
                        uint32_t MostLanes);

class GangResults {
public:
  /// Hands over a gang's result where \p Build inserts, which only the block's
  /// first lane reaches. \p IsAlwaysReached says that every gang does so.
  void add(IRBuilder<> &Build, const Clause &Item, const ReductionCopy &Copy,
           bool IsAlwaysReached);
  /// Chooses between the two ways, once all are added.
  void settle();

  bool empty() const { return Results.empty(); }
  /// An array is reduced, so each block needs room for a copy.
  bool areLarge() const;
  bool isTarget(const Value *Parameter) const;

  /// Emit the start and the end of the kernel, which calls the code that was
  /// given to add() with \p Arguments. Each leaves \p Build after its code. A
  /// function that finish() makes is added to \p Made.
  void start(IRBuilder<> &Build) const;
  void finish(IRBuilder<> &Build, ArrayRef<Value *> Arguments,
              uint32_t MostLanes, std::vector<Function *> &Made) const;

private:
  struct Result {
    Clause Item; ///< It outlives its marker.
    bool IsLarge;
    CallInst *Listing; ///< Null if it has a total.
    Argument *Target;  ///< Null unless the launch names it.
    /// If set, the target is this entry of the table that Target is.
    std::optional<unsigned> Entry;
    Function *Combine;
    Value *Total = nullptr; ///< In shared memory, for the first lane alone.
  };

  void foldTotals(IRBuilder<> &Build, ArrayRef<Value *> Arguments,
                  uint32_t MostLanes) const;
  Function *makeFolder(Module &Unit) const;

  std::vector<Result> Results;
  bool HasTotals = false;
};

} // namespace acctwin::pass
