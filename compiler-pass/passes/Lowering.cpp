// Turns marked code into one side's version of it.
#include "compiler-pass/passes/Lowering.h"
#include "compiler-pass/passes/Atomics.h"
#include "compiler-pass/passes/CpuLoops.h"
#include "compiler-pass/passes/Effects.h"
#include "compiler-pass/passes/Privates.h"
#include "compiler-pass/passes/Rounding.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "compiler-pass/passes/SharedTwins.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace acctwin::pass {

void lowerDirectives(Function &Code, Side For) {
  Directives Found = readDirectives(Code);
  for (Directive &Each : Found) {
    if (For == Side::Device && keepsOrder(Each))
      Each.Keys.set(key::Parallel, false);
    privatize(Each, For);
  }
  for (Directive &Each : Found)
    if (Each.Kind == DirectiveKind::Atomic)
      lowerAtomic(Each, For);
    else if (For == Side::Twin)
      perturbSums(Each);
    else if (For == Side::Device && Each.Kind == DirectiveKind::Loop &&
             Each.flag(key::Parallel))
      partition(Each);
  for (Directive &Each : Found)
    if (For == Side::Twin && Each.flag(key::TwinShares))
      shareInOrder(Each);
  for (Directive &Each : Found)
    Each.erase();
}

void fixMultiplyAdds(Function &Code, bool Fused) {
  for (Instruction &Each : make_early_inc_range(instructions(Code))) {
    if (!Fused && isa<FPMathOperator>(Each))
      Each.setHasAllowContract(false);
    auto *Call = dyn_cast<IntrinsicInst>(&Each);
    if (!Call || Call->getIntrinsicID() != Intrinsic::fmuladd)
      continue;
    IRBuilder<> Build(Call);
    Build.setFastMathFlags(Call->getFastMathFlags());
    Value *A = Call->getArgOperand(0), *B = Call->getArgOperand(1);
    Value *C = Call->getArgOperand(2);
    Call->replaceAllUsesWith(Fused
                                 ? Build.CreateFMA(A, B, C)
                                 : Build.CreateFAdd(Build.CreateFMul(A, B), C));
    Call->eraseFromParent();
  }
}

void skipOpenAtomics(Function &Code) {
  for (Directive &Each : readDirectives(Code))
    if (Each.Kind == DirectiveKind::Atomic)
      if (const char *Reason = whyOpen(*Each.find(ClauseKind::Target))) {
        IRBuilder<> Build(Each.Body);
        callRuntime(Build, "twin_skip", Build.getVoidTy(),
                    {makeText(*Code.getParent(), Reason)});
      }
}

} // namespace acctwin::pass
