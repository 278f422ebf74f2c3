// Carries out `atomic` constructs.
#include "compiler-pass/passes/Atomics.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Rounding.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {

/// Makes reruns of a twin vary a floating update, as its order would.
static void perturb(IRBuilder<> &Build, const Clause &Target) {
  Type *Part = cast<AllocaInst>(Target.operand(1))->getAllocatedType();
  unsigned Parts = Part->isStructTy() ? 2 : 1;
  if (Part->isStructTy())
    Part = Part->getStructElementType(0);
  if (!Part->isFloatingPointTy() || !Target.flag(key::Reads))
    return;
  for (unsigned Index = 0; Index < Parts; ++Index) {
    Value *Old = Build.CreateAlignedLoad(
        Part, Build.CreateConstGEP1_64(Part, Target.operand(0), Index),
        Align(1));
    perturbUpdate(
        Build, Build.CreateConstGEP1_64(Part, Target.operand(1), Index), Old);
  }
}

static void lowerByCopying(Directive &Atomic, const Clause &Target, Side For) {
  Value *Shared = Target.operand(0), *Copy = Target.operand(1);
  IRBuilder<> Build(Atomic.Body);
  if (!isTwin(For))
    callRuntime(Build, "lock", Build.getVoidTy());
  Build.CreateMemCpy(Copy, {}, Shared, {}, Target.number(key::Size));
  for (CallInst *End : Atomic.Ends) {
    Build.SetInsertPoint(End);
    if (For == Side::Twin && Target.flag(key::Writes))
      perturb(Build, Target);
    if (Target.flag(key::Writes))
      Build.CreateMemCpy(Shared, {}, Copy, {}, Target.number(key::Size));
    if (!isTwin(For))
      callRuntime(Build, "unlock", Build.getVoidTy());
  }
}

/// Repeats the body until no other thread has changed the target meanwhile.
static void lowerByExchange(Directive &Atomic, const Clause &Target) {
  Value *Shared = Target.operand(0), *Copy = Target.operand(1);
  Align Alignment(Target.number(key::Size));
  BasicBlock *Retry = Atomic.extent().front();
  Retry->splitBasicBlock(Retry->begin());
  IRBuilder<> Build(Retry->getTerminator());
  Type *Bits = Build.getIntNTy(8 * Target.number(key::Size));
  LoadInst *Old = Build.CreateAlignedLoad(Bits, Shared, Alignment);
  Old->setAtomic(AtomicOrdering::Monotonic);
  Build.CreateStore(Old, Copy);
  if (!Target.flag(key::Writes))
    return;
  for (CallInst *End : Atomic.Ends) {
    Build.SetInsertPoint(End);
    Value *Stored = Build.CreateExtractValue(
        Build.CreateAtomicCmpXchg(Shared, Old, Build.CreateLoad(Bits, Copy),
                                  Alignment, AtomicOrdering::Monotonic,
                                  AtomicOrdering::Monotonic),
        1);
    BasicBlock *Last = End->getParent();
    BasicBlock *Done = Last->splitBasicBlock(End);
    ReplaceInstWithInst(Last->getTerminator(),
                        BranchInst::Create(Done, Retry, Stored));
  }
}

void lowerAtomic(Directive &Atomic, Side For) {
  const Clause &Target = *Atomic.find(ClauseKind::Target);
  uint64_t Size = Target.number(key::Size);
  // A complex number is aligned only as its parts are.
  if (isTwin(For) || Target.flag(key::Complex) || Size > 8 ||
      !isPowerOf2_64(Size))
    lowerByCopying(Atomic, Target, For);
  else
    lowerByExchange(Atomic, Target);
}

} // namespace acctwin::pass
