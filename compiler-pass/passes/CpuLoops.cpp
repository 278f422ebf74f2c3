// Shares loops among the gangs of the CPU device.
//
// Each gang takes a run of iterations. It does the upper half of the run before
// the lower, so that a loop that is wrongly said to be independent gives a
// wrong result here too, and each half can still be vectorised.
#include "compiler-pass/passes/CpuLoops.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Iterations.h"
#include "compiler-pass/passes/Outliner.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {

/// A proved loop with no loop inside is not worth a fork below this many trips.
static constexpr uint64_t MinForkedTrips = 4096;

/// The longest lower "half" of a loop within a gang: one vector of floats.
static constexpr uint64_t MostPutOff = 16;

static bool hasInnerLoops(Directive &Loop) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  FindFunctionBackedges(*Loop.Body->getFunction(), Edges);
  Blocks Extent = Loop.extent();
  return static_cast<size_t>(count_if(Edges, [&](const auto &Edge) {
           return Extent.contains(Edge.second);
         })) > Loop.Tests.size();
}

/// Lists what the nest shares with the code around it, and drops the `use`
/// clauses, which would make every variable look needed.
static void listShared(Directive &Loop, SmallVectorImpl<Value *> &Addresses,
                       SmallVectorImpl<Value *> &Shared) {
  for (Clause &Each : make_early_inc_range(Loop.Clauses)) {
    if (Each.Kind != ClauseKind::Use && !abi::isPrivatizing(Each.Kind))
      continue;
    Shared.push_back(Each.operand(0));
    if (Each.Kind == ClauseKind::Use)
      Loop.remove(Each);
    else
      Addresses.push_back(Each.operand(0));
  }
}

/// Passes a pointer so that a twin need not look it up again, here or in the
/// nest, which gets its address as \p Argument.
static Value *passPointer(IRBuilder<> &Build, const Capture &Pointer,
                          LoadInst &Argument) {
  for (User *Each : Argument.users())
    if (auto *Load = dyn_cast<LoadInst>(Each))
      markOwn(*Load);
  Value *Slot = makeLocal(*Build.GetInsertBlock()->getParent(), Pointer.Stored);
  Build.CreateStore(Build.CreateLoad(Pointer.Stored, Pointer.Address), Slot);
  return Slot;
}

static Function *forkNest(Directive &Loop) {
  Function &Kernel = *Loop.Body->getFunction();
  SmallVector<Value *> Addresses, Shared;
  listShared(Loop, Addresses, Shared);
  Loop.Begin->moveBefore(Loop.Body->getIterator());
  for (Clause &Each : Loop.Clauses)
    Each.Call->moveBefore(Loop.Body->getIterator());
  IRBuilder<> Build(Loop.Begin);
  Value *IsSmall = Build.getFalse();
  if (Loop.flag(key::Proved) && !hasInnerLoops(Loop))
    IsSmall = Build.CreateICmpULT(Iterations(Build, Loop).total(),
                                  Build.getInt64(MinForkedTrips));

  SmallVector<Instruction *> Lasts;
  for (CallInst *End : Loop.Ends)
    Lasts.push_back(End->getNextNode());
  Directive Around = makeDirective(DirectiveKind::Gang, {}, Loop.Begin, Lasts);
  Outlined Nest =
      outline(Around, Addresses, Shared, Kernel.getName() + ".nest");
  Build.SetInsertPoint(Around.Body);
  for (const Capture &Each : Nest.Captures)
    Addresses.push_back(
        Each.ByValue && Each.Stored->isPointerTy()
            ? passPointer(Build, Each,
                          *argumentOf(*Nest.Code, Addresses.size()))
            : Each.Address);
  Value *Arguments =
      makeLocal(Kernel, ArrayType::get(Build.getPtrTy(), Addresses.size()));
  for (auto [Index, Address] : enumerate(Addresses))
    Build.CreateStore(
        Address, Build.CreateConstGEP1_64(Build.getPtrTy(), Arguments, Index));
  Instruction *Alone, *Together;
  SplitBlockAndInsertIfThenElse(IsSmall, Around.Body->getIterator(), &Alone,
                                &Together);
  Build.SetInsertPoint(Alone);
  Build.CreateCall(Nest.Code, {Arguments})->setIsNoInline();
  Build.SetInsertPoint(Together);
  callRuntime(Build, "fork", Build.getVoidTy(), {Nest.Code, Arguments});
  Around.erase();
  return Nest.Code;
}

SmallVector<Function *> forkNests(Function &Kernel, Side For) {
  SmallVector<Function *> Nests;
  Directives Found = readDirectives(Kernel);
  for (Directive &Each : Found)
    if (Each.flag(key::Fork) &&
        (For == Side::Device || Each.flag(key::TwinShares)))
      Nests.push_back(forkNest(Each));
  return Nests;
}

bool keepsOrder(const Directive &Loop) {
  return !Loop.flag(key::Parallel) ||
         (Loop.flag(key::Proved) && !Loop.number(key::Gang));
}

Gangs gangsOf(IRBuilder<> &Build, const Directive &Loop) {
  if (!Loop.number(key::Gang))
    return {Build.getInt64(0), Build.getInt64(1)};
  Value *Dimension = Build.getInt64(Loop.number(key::Gang) - 1);
  return {queryRuntime(Build, "gang_index", Build.getInt64Ty(), {Dimension}),
          queryRuntime(Build, "gang_count", Build.getInt64Ty(), {Dimension})};
}

/// Every gang steps through the whole loop, and takes each nth iteration.
static void dealIterations(Directive &Loop, Gangs All) {
  IRBuilder<> Build(Loop.Body);
  Value *Next = makeLocal(*Loop.Body->getFunction(), Build.getInt64Ty());
  Build.CreateStore(Build.getInt64(0), Next);
  for (CallInst *Pick : Loop.Picks) {
    Build.SetInsertPoint(Pick);
    Value *Number = Build.CreateLoad(Build.getInt64Ty(), Next);
    Build.CreateStore(Build.CreateAdd(Number, Build.getInt64(1)), Next);
    Pick->replaceAllUsesWith(
        Build.CreateICmpEQ(Build.CreateURem(Number, All.Count), All.Index));
  }
}

static void runInHalves(Directive &Loop, Iterations &Space, Value *First,
                        Value *Count) {
  IRBuilder<> Build(Loop.Body);
  Value *Lower = Build.CreateLShr(Count, 1);
  // Inner loops stream through rows, and a long step back in each row would
  // defeat the prefetcher.
  if (!Loop.number(key::Gang))
    Lower = Build.CreateBinaryIntrinsic(Intrinsic::umin, Lower,
                                        Build.getInt64(MostPutOff));
  Lower = Build.CreateSelect(queryRuntime(Build, "in_order", Build.getInt1Ty()),
                             Build.getInt64(0), Lower);
  Value *Second = makeLocal(*Loop.Body->getFunction(), Build.getInt1Ty());
  Build.CreateStore(Build.getFalse(), Second);

  BasicBlock *Again = Loop.extent().front();
  Again->splitBasicBlock(Again->begin());
  Build.SetInsertPoint(Again->getTerminator());
  Value *IsSecond = Build.CreateLoad(Build.getInt1Ty(), Second);
  Build.CreateStore(Build.getTrue(), Second);
  Space.select(
      Build, Build.CreateSelect(IsSecond, First, Build.CreateAdd(First, Lower)),
      Build.CreateSelect(IsSecond, Lower, Build.CreateSub(Count, Lower)));
  for (CallInst *End : Loop.Ends) {
    BasicBlock *Last = End->getParent();
    BasicBlock *Done = Last->splitBasicBlock(End);
    ReplaceInstWithInst(Last->getTerminator(),
                        BranchInst::Create(Done, Again, IsSecond));
  }
}

GangRun runOf(IRBuilder<> &Build, Gangs All, Value *Total) {
  Value *Share = Build.CreateUDiv(Total, All.Count);
  Value *Spare = Build.CreateURem(Total, All.Count);
  Value *First = Build.CreateAdd(
      Build.CreateMul(All.Index, Share),
      Build.CreateBinaryIntrinsic(Intrinsic::umin, All.Index, Spare));
  Value *Count = Build.CreateAdd(
      Share, Build.CreateZExt(Build.CreateICmpULT(All.Index, Spare),
                              Build.getInt64Ty()));
  return {First, Count};
}

void partition(Directive &Loop) {
  IRBuilder<> Build(Loop.Body);
  Gangs All = gangsOf(Build, Loop);
  if (!Loop.find(ClauseKind::Range))
    return dealIterations(Loop, All);

  Iterations Space(Build, Loop);
  auto [First, Count] = runOf(Build, All, Space.total());
  if (Loop.flag(key::Proved))
    Space.select(Build, First, Count);
  else
    runInHalves(Loop, Space, First, Count);
}

} // namespace acctwin::pass
