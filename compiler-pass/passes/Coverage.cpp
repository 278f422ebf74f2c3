// The traced twin sets each block's bit as it goes. The plain twin gathers its
// bits in variables, which end up in registers and keep its loops vectorisable,
// and compares them with the traced ones as it returns.
#include "compiler-pass/passes/Coverage.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {

static constexpr unsigned WordBits = 64;

namespace {

/// Tells the code that can bring about a race.
class Hazards {
public:
  explicit Hazards(Function &Code);

  bool includes(const Instruction &Each) const {
    return touchesShared(Each) || Steering.contains(&Each);
  }

private:
  bool isLocal(const Value *Address, const Instruction &At) const {
    return isa<AllocaInst>(Address) ||
           Private.contains({Address, At.getParent()});
  }
  bool touchesShared(const Instruction &Each) const;
  void findSteering(Function &Code);

  /// Where each variable is private to the innermost parallel loop.
  DenseSet<std::pair<const Value *, const BasicBlock *>> Private;
  /// The stores to local variables that may choose where a shared store goes.
  SmallPtrSet<const Instruction *, 16> Steering;
};

Hazards::Hazards(Function &Code) {
  Directives Found = readDirectives(Code);
  for (Directive &Each : Found) {
    if (!Each.find(ClauseKind::Private) || any_of(Found, [&](Directive &Inner) {
          return &Inner != &Each && Inner.isWithin(Each) &&
                 Inner.flag(key::Parallel);
        }))
      continue;
    for (const BasicBlock *Block : Each.extent())
      for (const Clause &Item : Each.clauses(ClauseKind::Private))
        Private.insert({Item.operand(0), Block});
  }
  findSteering(Code);
}

bool Hazards::touchesShared(const Instruction &Each) const {
  if (const auto *Call = dyn_cast<CallBase>(&Each))
    return !isMarker(Call) && Call->mayReadOrWriteMemory() &&
           classify(*Call) != Known::Pure && classify(*Call) != Known::Stops;
  const Value *Address = getLoadStorePointerOperand(&Each);
  return Address && !isLocal(Address, Each) && !isOwn(Each);
}

void Hazards::findSteering(Function &Code) {
  SetVector<const Value *> Slice;
  for (const Instruction &Each : instructions(Code))
    if (isa<StoreInst>(Each) && touchesShared(Each))
      Slice.insert(getLoadStorePointerOperand(&Each));
  SmallPtrSet<const Value *, 16> Variables;
  for (size_t Next = 0; Next < Slice.size(); ++Next) {
    const auto *Step = dyn_cast<Instruction>(Slice[Next]);
    if (!Step)
      continue;
    Slice.insert_range(Step->operand_values());
    const Value *Address = getLoadStorePointerOperand(Step);
    if (!Address || !isLocal(Address, *Step) ||
        !Variables.insert(Address).second)
      continue;
    for (const User *Each : Address->users())
      if (const auto *Store = dyn_cast<StoreInst>(Each);
          Store && Store->getPointerOperand() == Address) {
        Steering.insert(Store);
        Slice.insert(Store->getValueOperand());
      }
  }
}

} // namespace

/// The blocks that may race, less those that run whenever another listed one,
/// or the function, does.
static SmallVector<BasicBlock *> listBlocks(Function &Code) {
  if (Code.size() == 1)
    return {};
  Hazards Risky(Code);
  auto MayRace = [&](const Instruction &Each) { return Risky.includes(Each); };
  DominatorTree Before(Code);
  PostDominatorTree After(Code);
  SetVector<BasicBlock *> Leaders;
  for (BasicBlock &Block : Code) {
    const DomTreeNode *Node = Before.getNode(&Block);
    if (!Node || none_of(Block, MayRace))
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
