// Lets a twin round its multiply-adds as the device does.
#include "compiler-pass/gpu/MultiplyAdds.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {

static constexpr StringLiteral Mark = "acctwin.fusable";

static Instruction *asProduct(Value *Given) {
  auto *Product = dyn_cast<Instruction>(Given);
  return Product && Product->getOpcode() == Instruction::FMul ? Product
                                                              : nullptr;
}

static void contract(Instruction &Sum) {
  for (unsigned Side : {0, 1}) {
    Instruction *Product = asProduct(Sum.getOperand(Side));
    if (!Product || !Product->hasAllowContract() || !Product->hasOneUse())
      continue;
    IRBuilder<> Build(&Sum);
    Value *Factor = Product->getOperand(0), *Term = Sum.getOperand(1 - Side);
    if (Value *&Subtracted = Side ? Factor : Term;
        Sum.getOpcode() == Instruction::FSub)
      Subtracted = Build.CreateFNeg(Subtracted);
    Sum.replaceAllUsesWith(
        Build.CreateIntrinsic(Intrinsic::fmuladd, {Sum.getType()},
                              {Factor, Product->getOperand(1), Term}));
    Sum.eraseFromParent();
    Product->eraseFromParent();
    return;
  }
}

void formMultiplyAdds(Function &Code) {
  SmallVector<Instruction *> Sums;
  for (Instruction &Each : instructions(Code))
    if ((Each.getOpcode() == Instruction::FAdd ||
         Each.getOpcode() == Instruction::FSub) &&
        Each.hasAllowContract())
      Sums.push_back(&Each);
  for (Instruction *Sum : Sums)
    contract(*Sum);
  for (Instruction &Each : instructions(Code))
    if (isa<FPMathOperator>(Each))
      Each.setHasAllowContract(false);
}

void markMultiplyAdds(Function &Twin) {
  formMultiplyAdds(Twin);
  for (Instruction &Each : make_early_inc_range(instructions(Twin))) {
    auto *Call = dyn_cast<IntrinsicInst>(&Each);
    if (!Call || Call->getIntrinsicID() != Intrinsic::fmuladd)
      continue;
    // The builder's own calls would fold a product of constants.
    IRBuilder<> Build(Call);
    Value *Product = Build.Insert(
        BinaryOperator::CreateFMul(Call->getOperand(0), Call->getOperand(1)));
    Instruction *Sum =
        Build.Insert(BinaryOperator::CreateFAdd(Product, Call->getOperand(2)));
    Sum->setMetadata(Mark, MDNode::get(Twin.getContext(), {}));
    Call->replaceAllUsesWith(Sum);
    Call->eraseFromParent();
  }
}

void fuseOnRequest(Function &Twin, bool OnCpuToo) {
  SmallVector<Instruction *> Sums;
  for (Instruction &Each : instructions(Twin))
    if (Each.getMetadata(Mark) && asProduct(Each.getOperand(0)))
      Sums.push_back(&Each);
  if (Sums.empty())
    return;
  BasicBlock &Entry = Twin.getEntryBlock();
  IRBuilder<> Build(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  Value *Fuses = queryRuntime(Build, "twin_fuses", Build.getInt1Ty(),
                              {Build.getInt1(OnCpuToo)});
  for (Instruction *Sum : Sums) {
    Instruction *Product = asProduct(Sum->getOperand(0));
    Instruction *After = Sum->getNextNode();
    Instruction *Then =
        SplitBlockAndInsertIfThen(Fuses, After->getIterator(), false);
    Build.SetInsertPoint(After);
    PHINode *Result = Build.CreatePHI(Sum->getType(), 2);
    Sum->replaceAllUsesWith(Result);
    Build.SetInsertPoint(Then);
    Result->addIncoming(Sum, Sum->getParent());
    Result->addIncoming(Build.CreateFMA(Product->getOperand(0),
                                        Product->getOperand(1),
                                        Sum->getOperand(1)),
                        Then->getParent());
  }
}

} // namespace acctwin::pass
