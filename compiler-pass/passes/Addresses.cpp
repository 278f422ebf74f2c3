// Finds and replaces the addresses of variables in unoptimised IR.
#include "compiler-pass/passes/Addresses.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/Local.h"

namespace acctwin::pass {

AllocaInst *makeLocal(Function &Code, Type *Stored) {
  BasicBlock &Entry = Code.getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Stored);
}

AllocaInst *makeLocal(Function &Code, uint64_t Size) {
  AllocaInst *Made =
      makeLocal(Code, ArrayType::get(Type::getInt8Ty(Code.getContext()), Size));
  Made->setAlignment(Align(std::clamp<uint64_t>(PowerOf2Ceil(Size), 1, 64)));
  return Made;
}

static void collectGlobals(Value *Operand, SetVector<Constant *> &Found) {
  if (auto *Global = dyn_cast<GlobalVariable>(Operand))
    Found.insert(Global);
  else if (isa<ConstantExpr, ConstantAggregate>(Operand))
    for (Value *Part : cast<Constant>(Operand)->operands())
      collectGlobals(Part, Found);
}

/// Gives \p Reader its own copy of each operand that is not among \p Old.
static void unshareOperands(Instruction &Reader,
                            const SmallPtrSetImpl<Instruction *> &Old) {
  for (Use &Operand : Reader.operands())
    if (auto *Shared = dyn_cast<Instruction>(Operand);
        Shared && !Old.contains(Shared)) {
      Instruction *Own = Shared->clone();
      Own->insertBefore(Reader.getIterator());
      Operand.set(Own);
      unshareOperands(*Own, Old);
      if (Shared->use_empty())
        RecursivelyDeleteTriviallyDeadInstructions(Shared);
    }
}

void expandGlobalExpressions(Function &Code) {
  SetVector<Constant *> Globals;
  SmallPtrSet<Instruction *, 32> Old;
  for (Instruction &Each : instructions(Code)) {
    Old.insert(&Each);
    if (!Each.isEHPad())
      for (Value *Operand : Each.operands())
        if (!isa<GlobalVariable>(Operand))
          collectGlobals(Operand, Globals);
  }
  if (!convertUsersOfConstantsToInstructions(Globals.getArrayRef(), &Code,
                                             /*RemoveDeadConstants=*/false))
    return;
  // LLVM computes each expression once in a block, though a construct may begin
  // or end between its uses.
  for (Instruction &Each : instructions(Code))
    if (Old.contains(&Each) && !isa<PHINode>(Each))
      unshareOperands(Each, Old);
}

static bool isAddressStep(const Value *Step) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(Step))
    return Call->getIntrinsicID() == Intrinsic::threadlocal_address;
  return isa<LoadInst, GetElementPtrInst, CastInst, BinaryOperator>(Step);
}

bool isSameAddress(const Value *Left, const Value *Right) {
  if (Left == Right)
    return true;
  if (!isAddressStep(Left) || !isAddressStep(Right))
    return false;
  const auto *First = cast<Instruction>(Left);
  const auto *Second = cast<Instruction>(Right);
  return First->isSameOperationAs(Second,
                                  Instruction::CompareIgnoringAlignment) &&
         all_of_zip(First->operand_values(), Second->operand_values(),
                    isSameAddress);
}

void replaceAddresses(const Blocks &Where, ArrayRef<Replacement> Changes) {
  // All are found first, as one address may be a step towards another.
  SmallVector<std::pair<Use *, Value *>> Found;
  for (BasicBlock *Block : Where)
    for (Instruction &Each : *Block)
      for (Use &Operand : Each.operands()) {
        if (!Operand->getType()->isPointerTy())
          continue;
        const auto *Match = find_if(Changes, [&](const Replacement &Change) {
          return isSameAddress(Operand, Change.Old);
        });
        if (Match != Changes.end())
          Found.emplace_back(&Operand, Match->New);
      }
  for (auto [Operand, New] : Found)
    Operand->set(New);
  for (BasicBlock *Block : Where)
    for (Instruction &Each : make_early_inc_range(reverse(*Block)))
      if (isAddressStep(&Each) && Each.getType()->isPointerTy() &&
          isInstructionTriviallyDead(&Each) &&
          none_of(Changes, [&](const Replacement &Change) {
            return Change.New == &Each;
          }))
        Each.eraseFromParent();
}

Value *recomputeAddress(Value *Address, ArrayRef<Value *> Roots,
                        Instruction *Before) {
  for (Value *Root : Roots)
    if (isSameAddress(Address, Root))
      return Root;
  if (!isAddressStep(Address) || !Address->getType()->isPointerTy())
    return Address;
  Instruction *Copy = cast<Instruction>(Address)->clone();
  for (Use &Operand : Copy->operands())
    Operand.set(recomputeAddress(Operand, Roots, Before));
  Copy->insertBefore(Before->getIterator());
  return Copy;
}

static constexpr StringLiteral OwnMetadata = "acctwin.own";

Value *bytesOf(IRBuilderBase &Build, AllocaInst &Local) {
  return Build.CreateMul(
      Build.CreateZExt(Local.getArraySize(), Build.getInt64Ty()),
      Build.getInt64(
          Local.getDataLayout().getTypeAllocSize(Local.getAllocatedType())));
}

void markOwn(Instruction &Load) {
  Load.setMetadata(OwnMetadata, MDNode::get(Load.getContext(), {}));
}

bool isOwn(const Instruction &Load) { return Load.hasMetadata(OwnMetadata); }

bool isSimpleVariable(const AllocaInst &Variable) {
  return Variable.isStaticAlloca() &&
         all_of(Variable.uses(), [](const Use &Each) {
           return isa<LoadInst>(Each.getUser()) || isMarker(Each.getUser()) ||
                  (isa<StoreInst>(Each.getUser()) &&
                   Each.getOperandNo() == StoreInst::getPointerOperandIndex());
         });
}

bool isReadBeforeWritten(const Value *Variable, const Instruction *Start,
                         const Blocks *Within) {
  SmallVector<const Instruction *> Pending{Start};
  SmallPtrSet<const BasicBlock *, 32> Seen;
  while (!Pending.empty()) {
    const Instruction *Next = Pending.pop_back_val();
    while (!Next->isTerminator() &&
           getLoadStorePointerOperand(Next) != Variable)
      Next = Next->getNextNode();
    if (isa<LoadInst>(Next))
      return true;
    if (!Next->isTerminator())
      continue;
    for (const BasicBlock *Successor : successors(Next))
      if ((!Within || Within->contains(Successor)) &&
          Seen.insert(Successor).second)
        Pending.push_back(&Successor->front());
  }
  return false;
}

} // namespace acctwin::pass
