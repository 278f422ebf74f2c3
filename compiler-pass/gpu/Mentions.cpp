// Lists what a function does with one of its local variables.
#include "compiler-pass/gpu/Mentions.h"
#include "compiler-pass/passes/Library.h"
#include "llvm/IR/IntrinsicInst.h"

namespace acctwin::pass {

Value *destinationOf(Instruction &Each) {
  if (auto *Store = dyn_cast<StoreInst>(&Each))
    return Store->getPointerOperand();
  auto *Fill = dyn_cast<MemIntrinsic>(&Each);
  return Fill ? Fill->getRawDest() : nullptr;
}

Value *sourceOf(Instruction &Each) {
  if (auto *Load = dyn_cast<LoadInst>(&Each))
    return Load->getPointerOperand();
  auto *Copy = dyn_cast<MemTransferInst>(&Each);
  return Copy ? Copy->getRawSource() : nullptr;
}

static void addMentions(Value &Address, SmallVectorImpl<Mention> &Found) {
  for (Use &Each : Address.uses()) {
    auto *At = cast<Instruction>(Each.getUser());
    bool IsFirst = Each.getOperandNo() == 0;
    if (isa<GetElementPtrInst>(At))
      addMentions(*At, Found);
    else if (isa<StoreInst>(At))
      Found.push_back({At, IsFirst ? Mention::Escapes : Mention::Writes});
    else if (isa<MemIntrinsic>(At))
      Found.push_back({At, IsFirst ? Mention::Writes : Mention::Reads});
    else if (!isMarker(At))
      Found.push_back(
          {At, isa<LoadInst>(At) ? Mention::Reads : Mention::Escapes});
  }
}

SmallVector<Mention> mentionsOf(AllocaInst &Variable) {
  SmallVector<Mention> Found;
  addMentions(Variable, Found);
  return Found;
}

AllocaInst *variableAt(Value *Address) {
  while (auto *Step = dyn_cast<GetElementPtrInst>(Address))
    Address = Step->getPointerOperand();
  return dyn_cast<AllocaInst>(Address);
}

bool isPure(const Instruction &Each) {
  if (const auto *Call = dyn_cast<CallInst>(&Each))
    return !Call->doesNotReturn() &&
           (classify(*Call) == Known::Pure ||
            (classify(*Call) == Known::Runtime && Call->doesNotAccessMemory()));
  if (const auto *Variable = dyn_cast<AllocaInst>(&Each))
    return Variable->isStaticAlloca();
  return !Each.mayReadOrWriteMemory();
}

} // namespace acctwin::pass
