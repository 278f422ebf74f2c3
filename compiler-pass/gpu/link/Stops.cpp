// Keeps a lane that stops from hanging its wavefront on AMD's GPUs.
#include "compiler-pass/gpu/link/Stops.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::link {
using namespace llvm;

static bool isCallOf(const Instruction &Each, Intrinsic::ID Wanted) {
  const auto *Call = dyn_cast<CallInst>(&Each);
  return Call && Call->getIntrinsicID() == Wanted;
}

static bool isBarrier(const Instruction &Each) {
  return isCallOf(Each, Intrinsic::amdgcn_s_barrier) ||
         isCallOf(Each, Intrinsic::amdgcn_wave_barrier);
}

/// The blocks from which a lane may still meet the others, or return.
static df_iterator_default_set<BasicBlock *> findLiving(Function &Kernel) {
  df_iterator_default_set<BasicBlock *> Living;
  for (BasicBlock &Block : Kernel)
    if (isa<ReturnInst>(Block.getTerminator()) || any_of(Block, isBarrier))
      for (BasicBlock *Before : inverse_depth_first_ext(&Block, Living))
        std::ignore = Before;
  return Living;
}

/// Whether \p Branch goes to a block for which \p Test holds.
static Value *goesTo(IRBuilder<> &Build, Instruction &Branch,
                     function_ref<bool(BasicBlock *)> Test) {
  auto Answer = [&](BasicBlock *Next) { return Build.getInt1(Test(Next)); };
  auto *Switch = dyn_cast<SwitchInst>(&Branch);
  if (!Switch)
    return Build.CreateSelect(cast<BranchInst>(Branch).getCondition(),
                              Answer(Branch.getSuccessor(0)),
                              Answer(Branch.getSuccessor(1)));
  Value *Result = Answer(Switch->getDefaultDest());
  for (auto Case : Switch->cases())
    Result = Build.CreateSelect(
        Build.CreateICmpEQ(Switch->getCondition(), Case.getCaseValue()),
        Answer(Case.getCaseSuccessor()), Result);
  return Result;
}

void announceStops(Function &Kernel) {
  GlobalVariable *Flags =
      Kernel.getParent()->getNamedGlobal("__acctwin_gpu_stopped");
  auto Living = findLiving(Kernel);
  auto IsDoomed = [&](BasicBlock *Block) { return !Living.contains(Block); };
  bool IsWatched = Flags && any_of(instructions(Kernel), isBarrier);
  for (BasicBlock &Block : Kernel) {
    Instruction *Branch = Block.getTerminator();
    if (!IsWatched || IsDoomed(&Block) || Branch->getNumSuccessors() < 2 ||
        none_of(successors(&Block), IsDoomed))
      continue;
    // A branch around the store would be folded into the one that follows.
    IRBuilder<> Build(Branch);
    Value *Index = Build.CreateZExt(
        Build.CreateNot(goesTo(Build, *Branch, IsDoomed)), Build.getInt32Ty());
    Build.CreateStore(Build.getInt32(1),
                      Build.CreateGEP(Build.getInt32Ty(), Flags, Index),
                      /*isVolatile=*/true);
  }

  // `s_endpgm` would take with it the lanes that have yet to say why they stop.
  for (BasicBlock &Block : Kernel)
    if (Instruction *End = Block.getTerminator()->getPrevNode();
        End && isCallOf(*End, Intrinsic::amdgcn_endpgm)) {
      End->eraseFromParent();
      ReplaceInstWithInst(Block.getTerminator(),
                          ReturnInst::Create(Kernel.getContext()));
    }
}

} // namespace acctwin::link
