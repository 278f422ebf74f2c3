// Chooses between stack and heap by each array's size, as the procedure starts.
#include "compiler-pass/passes/HeapArrays.h"
#include "compiler-pass/passes/Addresses.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {

static constexpr uint64_t MostStackBytes = 64 << 10;

/// The variable-length arrays that are made once on each way to a return.
static SmallVector<AllocaInst *>
findAutomatics(Function &Code, ArrayRef<Instruction *> Returns) {
  SmallVector<AllocaInst *> Found;
  for (Instruction &Each : instructions(Code))
    if (auto *Local = dyn_cast<AllocaInst>(&Each);
        Local && !isa<Constant>(Local->getArraySize()))
      Found.push_back(Local);
  if (Found.empty())
    return Found;
  DominatorTree Tree(Code);
  LoopInfo Loops(Tree);
  erase_if(Found, [&](AllocaInst *Local) {
    return Loops.getLoopFor(Local->getParent()) ||
           any_of(Returns, [&](Instruction *Return) {
             return !Tree.dominates(Local, Return);
           });
  });
  return Found;
}

static void moveToHeap(AllocaInst &Local, ArrayRef<Instruction *> Returns,
                       HeapRelease Report) {
  Module &Unit = *Local.getModule();
  IRBuilder<> Build(&Local);
  Type *Pointer = Build.getPtrTy(), *Word = Build.getInt64Ty();
  Value *Length = Local.getArraySize(), *Null = Constant::getNullValue(Pointer);
  Value *Bytes = bytesOf(Build, Local);
  BasicBlock *Small = Local.getParent();
  Build.SetInsertPoint(SplitBlockAndInsertIfThen(
      Build.CreateICmpUGT(Bytes, Build.getInt64(MostStackBytes)),
      Local.getIterator(), false));
  CallInst *Made = Build.CreateCall(
      Unit.getOrInsertFunction("malloc", Pointer, Word), Bytes);

  // If the heap has no room, the stack gets its turn.
  Build.SetInsertPoint(&Local);
  PHINode *Heap = Build.CreatePHI(Pointer, 2);
  Heap->addIncoming(Null, Small);
  Heap->addIncoming(Made, Made->getParent());
  Value *IsOnHeap = Build.CreateIsNotNull(Heap);
  Local.setOperand(0, Build.CreateSelect(IsOnHeap,
                                         ConstantInt::get(Length->getType(), 0),
                                         Length));
  Build.SetInsertPoint(Local.getNextNode());
  auto *Chosen = cast<SelectInst>(Build.CreateSelect(IsOnHeap, Heap, Null));
  Local.replaceAllUsesWith(Chosen);
  Chosen->setFalseValue(&Local);

  for (Instruction *Return : Returns) {
    Build.SetInsertPoint(
        SplitBlockAndInsertIfThen(IsOnHeap, Return->getIterator(), false));
    Report(
        *Build.CreateCall(
            Unit.getOrInsertFunction("free", Build.getVoidTy(), Pointer), Heap),
        Heap, Bytes);
  }
}

void moveLargeArraysToHeap(Function &Code, HeapRelease Report) {
  SmallVector<Instruction *> Returns;
  for (BasicBlock &Block : Code)
    if (isa<ReturnInst>(Block.getTerminator()))
      Returns.push_back(Block.getTerminator());
  for (AllocaInst *Local : findAutomatics(Code, Returns))
    moveToHeap(*Local, Returns, Report);
}

} // namespace acctwin::pass
