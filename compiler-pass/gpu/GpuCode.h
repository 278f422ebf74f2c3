// Makes the GPU versions of regions, and of all that they call.
//
// They are the same for every GPU. The GPU linker moves them to each target.
#pragma once
#include "compiler-pass/gpu/Embedding.h"
#include "compiler-pass/gpu/GpuLoops.h"
#include "compiler-pass/passes/Memory.h"
#include "compiler-pass/passes/Model.h"
#include "compiler-pass/passes/Unit.h"

namespace acctwin::pass {

class GpuCode {
public:
  /// \p Defined are the functions that the program itself defines.
  GpuCode(Module &Unit, const Settings &Chosen, const Bindings &Bound,
          Globals &Variables, ArrayRef<Function *> Defined);

  /// Returns the region's abi::GpuRegion.
  Constant *addRegion(const Region &Owner);

  /// Lowers the regions, and each function that has a device sibling for other
  /// files. Until then, the originals must keep their loop and atomic markers.
  void finish();

private:
  struct PendingRegion {
    Function *Code;
    std::string Place;
    std::vector<Described> Uses; ///< One for each argument.
    GangClauses Clauses;
    GlobalVariable *Description; ///< The abi::GpuRegion.
  };

  Function *clone(Function &Original);
  Function *of(Function &Original);
  bool hasDeviceSibling(const GlobalValue &Named) const;
  void exportAll();
  void inlineParallelRoutines(Function &Kernel);
  void lowerRegion(const PendingRegion &Next, uint64_t Number);
  void redirect(CallInst &Call);
  void redirectIndirect(CallInst &Call);
  void redirectAll(Function &Code);

  Module &Unit;
  const Settings &Chosen;
  const Bindings &Bound;
  Globals &Variables;
  ArrayRef<Function *> Defined;
  std::vector<Function *> AddressTaken;
  Embedding Output;
  std::vector<PendingRegion> Regions;
  DenseMap<const Function *, Function *> Made;
  std::vector<Function *> Routines; ///< Cloned, and not yet lowered.
  std::vector<Function *> Moved;
};

} // namespace acctwin::pass
