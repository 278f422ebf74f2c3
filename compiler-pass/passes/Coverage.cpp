// The traced twin sets each block's bit as it goes. The plain twin gathers its
// bits in variables, which end up in registers and keep its loops vectorisable,
// and compares them with the traced ones as it returns.
#include "compiler-pass/passes/Coverage.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {

static constexpr unsigned WordBits = 64;

static bool mayRace(const Instruction &Each) {
  if (const auto *Call = dyn_cast<CallBase>(&Each))
    return !isMarker(Call) && Call->mayReadOrWriteMemory() &&
           classify(*Call) != Known::Pure && classify(*Call) != Known::Stops;
  const Value *Address = getLoadStorePointerOperand(&Each);
  return Address && !isa<AllocaInst>(Address) && !isOwn(Each);
}

/// The blocks that may race, less those that run whenever another listed one,
/// or the function, does.
static SmallVector<BasicBlock *> listBlocks(Function &Code) {
  if (Code.size() == 1)
    return {};
  DominatorTree Before(Code);
  PostDominatorTree After(Code);
  SetVector<BasicBlock *> Leaders;
  for (BasicBlock &Block : Code) {
    const DomTreeNode *Node = Before.getNode(&Block);
    if (!Node || none_of(Block, mayRace))
      continue;
    while (Node->getIDom() &&
           After.dominates(&Block, Node->getIDom()->getBlock()))
      Node = Node->getIDom();
    if (Node->getIDom())
      Leaders.insert(Node->getBlock());
  }
  return to_vector(Leaders);
}

static Value *loadWord(IRBuilder<> &Build, Value *Word) {
  LoadInst *Load = Build.CreateLoad(Build.getInt64Ty(), Word);
  markOwn(*Load);
  if (!isa<AllocaInst>(Word))
    Load->setAtomic(AtomicOrdering::Monotonic);
  return Load;
}

static void setBits(ArrayRef<BasicBlock *> Blocks, Value *Word) {
  for (auto [Bit, Block] : enumerate(Blocks)) {
    IRBuilder<> Build(Block, Block->getFirstInsertionPt());
    StoreInst *Store = Build.CreateStore(
        Build.CreateOr(loadWord(Build, Word), uint64_t{1} << Bit), Word);
    markOwn(*Store);
    if (!isa<AllocaInst>(Word))
      Store->setAtomic(AtomicOrdering::Monotonic);
  }
}

void markCoverage(Function &Code, Side For, GlobalVariable *&Traced) {
  SmallVector<BasicBlock *> Blocks = listBlocks(Code);
  if (Blocks.empty())
    return;
  IRBuilder<> Build(Code.getContext());
  size_t Words = divideCeil(Blocks.size(), WordBits);
  if (!Traced) {
    Type *Stored = ArrayType::get(Build.getInt64Ty(), Words);
    Traced = new GlobalVariable(
        *Code.getParent(), Stored, false, GlobalValue::PrivateLinkage,
        Constant::getNullValue(Stored), "acctwin.traced");
  }
  SmallVector<Instruction *> Returns;
  for (BasicBlock &Block : Code)
    if (isa<ReturnInst>(Block.getTerminator()) &&
        !Block.getTerminatingMustTailCall())
      Returns.push_back(Block.getTerminator());
  // Such a nest will be a function of its own, with a copy of the bits.
  for (Directive &Each : readDirectives(Code))
    if (Each.flag(key::Fork) && Each.flag(key::TwinShares))
      append_range(Returns, Each.Ends);

  for (size_t Index = 0; Index < Words; ++Index) {
    ArrayRef<BasicBlock *> Some =
        ArrayRef(Blocks).drop_front(Index * WordBits).take_front(WordBits);
    Value *Word = Build.CreateConstGEP1_64(Build.getInt64Ty(), Traced, Index);
    if (For == Side::Trace) {
      setBits(Some, Word);
      continue;
    }
    AllocaInst *Reached = makeLocal(Code, Build.getInt64Ty());
    Build.SetInsertPointPastAllocas(&Code);
    Build.CreateStore(Build.getInt64(0), Reached);
    setBits(Some, Reached);
    for (Instruction *Return : Returns) {
      Build.SetInsertPoint(Return);
      Value *New = Build.CreateAnd(loadWord(Build, Reached),
                                   Build.CreateNot(loadWord(Build, Word)));
      Build.SetInsertPoint(SplitBlockAndInsertIfThen(
          Build.CreateIsNotNull(New), Return->getIterator(), false));
      callRuntime(Build, "twin_reached", Build.getVoidTy(), {Word, New});
    }
  }
}

} // namespace acctwin::pass
