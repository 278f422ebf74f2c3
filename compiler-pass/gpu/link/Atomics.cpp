// Uses a GPU's own atomic instructions where an update allows.
#include "compiler-pass/gpu/link/Atomics.h"
#include "compiler-pass/gpu/link/Program.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

namespace acctwin::link {
namespace {

struct Update {
  AtomicRMWInst::BinOp Operation;
  Value *Operand;
};

Value *withoutBitCast(Value *Given) {
  auto *Cast = dyn_cast<BitCastInst>(Given);
  return Cast ? Cast->getOperand(0) : Given;
}

std::optional<AtomicRMWInst::BinOp> operationOf(const BinaryOperator &Step) {
  switch (Step.getOpcode()) {
  case Instruction::Add:
    return AtomicRMWInst::Add;
  case Instruction::Sub:
    return AtomicRMWInst::Sub;
  case Instruction::And:
    return AtomicRMWInst::And;
  case Instruction::Or:
    return AtomicRMWInst::Or;
  case Instruction::Xor:
    return AtomicRMWInst::Xor;
  case Instruction::FAdd:
    return AtomicRMWInst::FAdd;
  case Instruction::FSub:
    return AtomicRMWInst::FSub;
  default:
    return std::nullopt;
  }
}

/// How \p New follows from \p Old and a value that is known before it.
std::optional<Update> readUpdate(LoadInst &Old, Value *New,
                                 const DominatorTree &Dominators) {
  if (Dominators.dominates(New, &Old))
    return Update{AtomicRMWInst::Xchg, New};
  auto *Step = dyn_cast<BinaryOperator>(withoutBitCast(New));
  auto Operation = Step ? operationOf(*Step) : std::nullopt;
  if (!Operation)
    return std::nullopt;
  Value *Left = Step->getOperand(0), *Right = Step->getOperand(1);
  if (Step->isCommutative() && withoutBitCast(Right) == &Old)
    std::swap(Left, Right);
  if (withoutBitCast(Left) != &Old || !Dominators.dominates(Right, &Old))
    return std::nullopt;
  return Update{*Operation, Right};
}

void simplify(AtomicCmpXchgInst &Exchange, const DominatorTree &Dominators) {
  auto *Old = dyn_cast<LoadInst>(Exchange.getCompareOperand());
  if (!Old || Old->getPointerOperand() != Exchange.getPointerOperand() ||
      Old->getOrdering() != AtomicOrdering::Monotonic ||
      Exchange.getSuccessOrdering() != AtomicOrdering::Monotonic ||
      Old->getParent() != Exchange.getParent() ||
      !Old->getType()->isIntegerTy())
    return;
  for (Instruction *Between = Old->getNextNode(); Between != &Exchange;
       Between = Between->getNextNode())
    if (Between->mayReadOrWriteMemory())
      return;
  std::optional<Update> Found =
      readUpdate(*Old, Exchange.getNewValOperand(), Dominators);
  if (!Found)
    return;
  // It makes AMD's back end no promise that the memory is coarse-grained, since
  // managed and pinned memory are not.
  IRBuilder<> Build(Old);
  AtomicRMWInst *Whole = Build.CreateAtomicRMW(
      Found->Operation, Exchange.getPointerOperand(), Found->Operand,
      Exchange.getAlign(), AtomicOrdering::Monotonic,
      Exchange.getSyncScopeID());
  Value *Before = Build.CreateBitCast(Whole, Old->getType());
  Exchange.replaceAllUsesWith(Build.CreateInsertValue(
      Build.CreateInsertValue(PoisonValue::get(Exchange.getType()), Before, 0),
      Build.getTrue(), 1));
  Old->replaceAllUsesWith(Before);
  Exchange.eraseFromParent();
  Old->eraseFromParent();
}

Value *targetOf(const Instruction &Atomic) {
  return Atomic.getOperand(isa<StoreInst>(Atomic) ? 1 : 0);
}

void makePlain(Instruction &Atomic) {
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&Atomic))
    lowerAtomicCmpXchgInst(Exchange);
  else if (auto *Change = dyn_cast<AtomicRMWInst>(&Atomic))
    lowerAtomicRMWInst(Change);
  else if (auto *Load = dyn_cast<LoadInst>(&Atomic))
    Load->setAtomic(AtomicOrdering::NotAtomic);
  else
    cast<StoreInst>(Atomic).setAtomic(AtomicOrdering::NotAtomic);
}

void spareStack(Instruction &Atomic, Maker For) {
  Value *Target = targetOf(Atomic);
  const Value *Base = getUnderlyingObject(Target, 0);
  if (isa<AllocaInst>(Base))
    return makePlain(Atomic);
  if (isa<GlobalVariable>(Base) ||
      Target->getType()->getPointerAddressSpace() ||
      (isa<Argument>(Base) && placeOfKernel(*Atomic.getFunction())))
    return;
  IRBuilder<> Build(&Atomic);
  Value *IsOnStack = Build.CreateIntrinsic(
      For == Maker::Amd ? Intrinsic::ID(Intrinsic::amdgcn_is_private)
                        : Intrinsic::nvvm_isspacep_local,
      {}, {Target});
  Instruction *After = Atomic.getNextNode(), *Then = nullptr, *Else = nullptr;
  SplitBlockAndInsertIfThenElse(IsOnStack, Atomic.getIterator(), &Then, &Else);
  Atomic.moveBefore(Else->getIterator());
  Instruction *Plain = Atomic.clone();
  Plain->insertBefore(Then->getIterator());
  if (!Atomic.use_empty()) {
    Build.SetInsertPoint(After);
    PHINode *Result = Build.CreatePHI(Atomic.getType(), 2);
    Atomic.replaceAllUsesWith(Result);
    Result->addIncoming(Plain, Plain->getParent());
    Result->addIncoming(&Atomic, Atomic.getParent());
  }
  makePlain(*Plain);
}

} // namespace

void spareStacks(Function &Code, Maker For) {
  SmallVector<Instruction *> Found;
  for (Instruction &Each : instructions(Code))
    if (Each.isAtomic() && !isa<FenceInst>(Each))
      Found.push_back(&Each);
  for (Instruction *Atomic : Found)
    spareStack(*Atomic, For);
}

void simplifyAtomics(Function &Code) {
  SmallVector<AtomicCmpXchgInst *> Found;
  for (Instruction &Each : instructions(Code))
    if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&Each))
      Found.push_back(Exchange);
  if (Found.empty())
    return;
  DominatorTree Dominators(Code);
  for (AtomicCmpXchgInst *Exchange : Found)
    simplify(*Exchange, Dominators);
}

} // namespace acctwin::link
