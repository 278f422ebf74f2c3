// Makes one lane run the code between parallel loops.
//
// A GPU's lanes cannot reach each other's stacks. So the leader hands over
// plain scalars by value, and its other variables move to the team's shared
// memory.
#include "compiler-pass/gpu/Leader.h"
#include "compiler-pass/gpu/Bitcode.h"
#include "compiler-pass/gpu/Frames.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/IR/IntrinsicInst.h"

namespace acctwin::pass {

Blocks Section::blocks() const {
  Blocks Found;
  Found.insert(Entry);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (BasicBlock *Successor : successors(Found[Next]))
      if (Successor != Exit)
        Found.insert(Successor);
  return Found;
}

Value *laneIn(IRBuilderBase &Build, Team Within) {
  return queryRuntime(Build, "gpu_lane", Build.getInt32Ty(),
                      {Build.getInt8(static_cast<uint8_t>(Within))});
}

void waitFor(IRBuilderBase &Build, Team Within) {
  callRuntime(Build, "gpu_barrier", Build.getVoidTy(),
              {Build.getInt8(static_cast<uint8_t>(Within))});
}

namespace {

/// Beyond this, a gang's variables go to scratch memory.
constexpr uint64_t MostSharedBytes = 8 << 10;
constexpr uint64_t LargestScalar = 16;

bool isScalar(const AllocaInst &Variable) {
  return sizeOf(Variable) <= LargestScalar && isSimpleVariable(Variable);
}

/// Redirects the one edge into \p Block.
void redirectEdge(BasicBlock *Block, BasicBlock *To) {
  Block->getSinglePredecessor()->getTerminator()->replaceSuccessorWith(Block,
                                                                       To);
}

class Dispatcher {
public:
  Dispatcher(const Section &Whole, Team Within, ArrayRef<Section> Parallel,
             uint32_t MostLanes)
      : Whole(Whole), Within(Within), Parallel(Parallel), MostLanes(MostLanes),
        Code(*Whole.Entry->getParent()), Build(Code.getContext()) {}

  void run();

private:
  uint64_t copies() const {
    return Within == Team::Gang ? 1 : divideCeil(MostLanes, abi::NarrowestWarp);
  }
  BasicBlock *newBlock() {
    return BasicBlock::Create(Code.getContext(), "", &Code);
  }
  Value *slotAt(uint64_t Offset);
  bool mustShare(AllocaInst &Variable) const;
  void shareVariables();
  BasicBlock *announce(unsigned Number);
  void connect(unsigned Index);
  uint64_t handOver(unsigned Index, BasicBlock *Send, BasicBlock *Receive,
                    BasicBlock *Resume);
  void placeMemory();

  const Section &Whole;
  Team Within;
  ArrayRef<Section> Parallel;
  uint32_t MostLanes;
  Function &Code;
  IRBuilder<> Build;
  Blocks All;
  SmallVector<Blocks> Extents;

  /// Stands for the team's memory until its size is known.
  Instruction *Memory = nullptr;
  /// It starts with the number of the next section, from 1, or 0 for the end.
  Frame Layout{sizeof(uint32_t)};
  uint64_t TotalSize = 0;
  BasicBlock *Meet = nullptr;
  BasicBlock *Rejoin = nullptr;
  SwitchInst *ToSection = nullptr;
  SwitchInst *ToSequel = nullptr;
};

Value *Dispatcher::slotAt(uint64_t Offset) {
  IRBuilder<> Entry(Code.getEntryBlock().getTerminator());
  return Entry.CreateConstInBoundsGEP1_64(Entry.getInt8Ty(), Memory, Offset);
}

/// Whether \p Variable is the leader's, and other lanes may reach it or
/// should be spared a copy.
bool Dispatcher::mustShare(AllocaInst &Variable) const {
  bool ByLeader = false, ByLanes = false, Escapes = false;
  SmallSetVector<Value *, 8> Addresses;
  Addresses.insert(&Variable);
  for (size_t Next = 0; Next < Addresses.size(); ++Next)
    for (Use &Mention : Addresses[Next]->uses()) {
      auto *At = cast<Instruction>(Mention.getUser());
      if (!All.contains(At->getParent()))
        continue;
      bool InSection = any_of(Extents, [&](const Blocks &Extent) {
        return Extent.contains(At->getParent());
      });
      (InSection ? ByLanes : ByLeader) = true;
      if (isa<GetElementPtrInst, PHINode, SelectInst>(At))
        Addresses.insert(At);
      else if (!isa<LoadInst, MemIntrinsic>(At))
        Escapes |=
            !isa<StoreInst>(At) ||
            Mention.getOperandNo() != StoreInst::getPointerOperandIndex();
    }
  if (ByLeader)
    return ByLanes || Escapes || sizeOf(Variable) > LargestOnStack;
  return ByLanes && any_of(Parallel, [&](const Section &Each) {
           return is_contained(Each.Outer, &Variable);
         });
}

void Dispatcher::shareVariables() {
  for (AllocaInst *Variable : variablesOf(Code)) {
    if (isScalar(*Variable) || !mustShare(*Variable))
      continue;
    Value *Moved = nullptr;
    if ((Layout.Size + sizeOf(*Variable)) * copies() <= MostSharedBytes) {
      Moved = slotAt(Layout.add(*Variable));
    } else {
      Build.SetInsertPoint(Whole.Entry, Whole.Entry->begin());
      Moved = callRuntime(Build, "private_allocate", Build.getPtrTy(),
                          {Build.getInt64(sizeOf(*Variable))});
      if (Within == Team::Gang)
        cast<Instruction>(Moved)->setMetadata(
            bitcode::PerGangMetadata, MDNode::get(Code.getContext(), {}));
      Build.SetInsertPoint(Whole.Exit->getSinglePredecessor()->getTerminator());
      callRuntime(Build, "private_free", Build.getVoidTy(), {Moved});
    }
    Variable->replaceAllUsesWith(Moved);
    Variable->eraseFromParent();
  }
}

/// A block in which the leader tells the others where to go.
BasicBlock *Dispatcher::announce(unsigned Number) {
  Build.SetInsertPoint(newBlock());
  Build.CreateStore(Build.getInt32(Number), Memory);
  return Build.CreateBr(Meet)->getParent();
}

/// Passes scalars into a section, and back out. Returns the memory's size.
uint64_t Dispatcher::handOver(unsigned Index, BasicBlock *Send,
                              BasicBlock *Receive, BasicBlock *Resume) {
  const Section &Target = Parallel[Index];
  const Blocks &Extent = Extents[Index];
  Frame Slots = Layout;
  for (AllocaInst *Variable : variablesOf(Code)) {
    if (!isScalar(*Variable))
      continue;
    bool ComesBack = is_contained(Target.Outer, Variable) &&
                     isAccessed<StoreInst>(Variable, Extent);
    if (!ComesBack &&
        !(isAccessed<LoadInst>(Variable, Extent) &&
          isReadBeforeWritten(Variable, &Target.Entry->front(), &Extent)))
      continue;
    // Loads and stores keep it a plain scalar for the next section.
    Type *Stored = Variable->getAllocatedType();
    if (!Stored->isSingleValueType())
      Stored = Build.getIntNTy(8 * sizeOf(*Variable));
    auto Copy = [&](Instruction *Before, Value *To, Value *From) {
      Build.SetInsertPoint(Before);
      Align Alignment = Variable->getAlign();
      Build.CreateAlignedStore(Build.CreateAlignedLoad(Stored, From, Alignment),
                               To, Alignment);
    };
    Value *In = slotAt(Slots.add(*Variable));
    Copy(Send->getTerminator(), In, Variable);
    Copy(Receive->getTerminator(), Variable, In);
    if (!ComesBack)
      continue;
    // Each lane reads its own copy, and the leader gets the last that was set.
    Value *Out = slotAt(Slots.add(*Variable));
    for (User *Each : to_vector(Variable->users()))
      if (auto *Store = dyn_cast<StoreInst>(Each);
          Store && Extent.contains(Store->getParent()))
        Copy(Store->getNextNode(), Out, Variable);
    Copy(Send->getTerminator(), Out, Variable);
    Copy(Resume->getTerminator(), Variable, Out);
  }
  return Slots.Size;
}

void Dispatcher::connect(unsigned Index) {
  const Section &Target = Parallel[Index];
  BasicBlock *Send = announce(Index + 1);
  BasicBlock *Receive = newBlock(), *Resume = newBlock();
  redirectEdge(Target.Entry, Send);
  redirectEdge(Target.Exit, Rejoin);
  BranchInst::Create(Target.Entry, Receive);
  BranchInst::Create(Target.Exit, Resume);
  ToSection->addCase(Build.getInt32(Index + 1), Receive);
  ToSequel->addCase(Build.getInt32(Index + 1), Resume);
  TotalSize = std::max(TotalSize, handOver(Index, Send, Receive, Resume));
}

void Dispatcher::placeMemory() {
  uint64_t Stride = alignTo(TotalSize, Frame::Alignment);
  Value *Own = makeShared(*Code.getParent(), Stride * copies());
  Build.SetInsertPoint(Memory);
  if (Within == Team::Worker)
    Own = Build.CreateInBoundsPtrAdd(
        Own,
        Build.CreateMul(callRuntime(Build, "gpu_worker", Build.getInt32Ty()),
                        Build.getInt32(Stride)));
  Memory->replaceAllUsesWith(Own);
  Memory->eraseFromParent();
}

void Dispatcher::run() {
  All = Whole.blocks();
  for (const Section &Each : Parallel)
    Extents.push_back(Each.blocks());
  Build.SetInsertPoint(Code.getEntryBlock().getTerminator());
  Memory = Build.Insert(new FreezeInst(PoisonValue::get(Build.getPtrTy())));
  shareVariables();
  demoteValues(All);

  BasicBlock *Start = newBlock(), *Head = newBlock(), *Lead = newBlock();
  BasicBlock *Leave = newBlock();
  Meet = newBlock();
  Rejoin = newBlock();
  redirectEdge(Whole.Entry, Start);
  redirectEdge(Whole.Exit, announce(0));
  BranchInst::Create(Head, Start);

  Build.SetInsertPoint(Head);
  PHINode *Last = Build.CreatePHI(Build.getInt32Ty(), 2);
  Build.CreateCondBr(Build.CreateIsNull(laneIn(Build, Within)), Lead, Meet);
  ToSequel = SwitchInst::Create(Last, Whole.Entry, Parallel.size(), Lead);

  Build.SetInsertPoint(Meet);
  waitFor(Build, Within);
  Value *Next = Build.CreateLoad(Build.getInt32Ty(), Memory);
  ToSection = Build.CreateSwitch(Next, Leave);
  for (auto [From, To] : {std::pair(Rejoin, Head), {Leave, Whole.Exit}}) {
    Build.SetInsertPoint(From);
    waitFor(Build, Within);
    Build.CreateBr(To);
  }
  Last->addIncoming(Build.getInt32(0), Start);
  Last->addIncoming(Next, Rejoin);

  TotalSize = Layout.Size;
  for (unsigned Index = 0; Index < Parallel.size(); ++Index)
    connect(Index);
  placeMemory();
}

} // namespace

void leaveToLeader(const Section &Whole, Team Within,
                   ArrayRef<Section> Parallel, uint32_t MostLanes) {
  Dispatcher(Whole, Within, Parallel, MostLanes).run();
}

} // namespace acctwin::pass
