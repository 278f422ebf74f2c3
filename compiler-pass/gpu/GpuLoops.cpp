// Carries out the loop, gang and atomic directives of GPU code.
//
// Neighbouring lanes take neighbouring iterations, so that their accesses
// coalesce. A loop with no lanes is shared among gangs as on the CPU device.
#include "compiler-pass/gpu/GpuLoops.h"
#include "compiler-pass/gpu/Frames.h"
#include "compiler-pass/gpu/Leader.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Atomics.h"
#include "compiler-pass/passes/CpuLoops.h"
#include "compiler-pass/passes/Iterations.h"
#include "compiler-pass/passes/Operators.h"
#include "compiler-pass/passes/Privates.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {
namespace {

CallInst *findCall(Instruction *From, StringRef Name) {
  for (; From; From = From->getNextNode())
    if (auto *Call = dyn_cast<CallInst>(From);
        Call && Call->getCalledOperand()->getName() == Name)
      return Call;
  return nullptr;
}

/// Lanes that move in step must not spin on a lock that one of them holds. So
/// each tries once, and all go round again until every one has had its turn.
void takeTurns(Directive &Atomic, CallInst *Lock) {
  CallInst *End = Atomic.Ends.front();
  Function &Code = *End->getFunction();
  IRBuilder<> Build(Lock);
  Value *Waits = makeLocal(Code, Build.getInt1Ty());
  Build.CreateStore(Build.getTrue(), Waits);
  BasicBlock *Head = Lock->getParent()->splitBasicBlock(Lock);
  BasicBlock *Try = Head->splitBasicBlock(Lock);
  BasicBlock *Holding = Try->splitBasicBlock(Lock);
  Lock->eraseFromParent();
  Build.SetInsertPoint(End);
  Build.CreateStore(Build.getFalse(), Waits);
  BasicBlock *Tail = End->getParent()->splitBasicBlock(End);
  BasicBlock *Done = Tail->splitBasicBlock(End);

  auto Branch = [&](BasicBlock *From, BasicBlock *Then, BasicBlock *Else,
                    function_ref<Value *()> Condition) {
    From->getTerminator()->eraseFromParent();
    Build.SetInsertPoint(From);
    Build.CreateCondBr(Condition(), Then, Else);
  };
  auto IsWaiting = [&] { return Build.CreateLoad(Build.getInt1Ty(), Waits); };
  Branch(Head, Try, Tail, IsWaiting);
  Branch(Try, Holding, Tail,
         [&] { return callRuntime(Build, "gpu_try_lock", Build.getInt1Ty()); });
  Branch(Tail, Head, Done, [&] {
    return callRuntime(Build, "target_any_in_step", Build.getInt1Ty(),
                       {IsWaiting()});
  });
}

void lowerGpuAtomic(Directive &Atomic) {
  lowerAtomic(Atomic, Side::Device);
  if (CallInst *Lock = findCall(Atomic.Begin, "__acctwin_lock"))
    takeTurns(Atomic, Lock);
}

/// Runs the nest once for each iteration from \p First, \p Stride apart, that
/// is before \p End.
void stepThrough(Directive &Loop, Iterations &Space, Value *First, Value *End,
                 Value *Stride) {
  IRBuilder<> Build(Loop.Body);
  Value *Next = makeLocal(*Loop.Body->getFunction(), Build.getInt64Ty());
  Build.CreateStore(First, Next);
  BasicBlock *Again = Loop.extent().front();
  BasicBlock *Start = Again->splitBasicBlock(Again->begin());
  BasicBlock *Last = Loop.Ends.front()->getParent();
  BasicBlock *Done = Last->splitBasicBlock(Loop.Ends.front());
  Last->getTerminator()->setSuccessor(0, Again);

  Again->getTerminator()->eraseFromParent();
  Build.SetInsertPoint(Again);
  Value *Own = Build.CreateLoad(Build.getInt64Ty(), Next);
  Build.CreateCondBr(Build.CreateICmpULT(Own, End), Start, Done);
  Build.SetInsertPoint(Start, Start->begin());
  Build.CreateStore(Build.CreateAdd(Own, Stride), Next);
  Space.select(Build, Own, Build.getInt64(1));
}

Section sectionBetween(Instruction *First, Instruction *After) {
  BasicBlock *Entry = First->getParent()->splitBasicBlock(First);
  return {Entry, After->getParent()->splitBasicBlock(After), {}};
}

/// All of \p Code but its variables and its one return.
Section wholeOf(Function &Code) {
  BasicBlock *Entry = separateVariables(Code);
  BasicBlock *Last = BasicBlock::Create(Code.getContext(), "", &Code);
  for (BasicBlock &Block : Code)
    if (isa_and_nonnull<ReturnInst>(Block.getTerminator()))
      ReplaceInstWithInst(Block.getTerminator(), BranchInst::Create(Last));
  Instruction *Return = ReturnInst::Create(Code.getContext(), Last);
  return {Entry, Last->splitBasicBlock(Return), {}};
}

class KernelLowering {
public:
  explicit KernelLowering(Function &Code)
      : Code(Code), Found(readDirectives(Code)), Shares(chooseLanes(Found)) {}

  LoweredKernel run();

private:
  /// A loop that has lanes, with the making and folding of its private copies.
  struct LaneLoop {
    LaneShare Share;
    Section Extent;
    /// If the workers share it: what all lanes of a worker run.
    SmallVector<Section, 2> Inner;
  };

  void makeCopies(Directive &Where);
  void gather(IRBuilder<> &Build, LaneLoop &Loop, const Clause &Item,
              const ReductionCopy &Copy);
  void fold(IRBuilder<> &Build, Directive &Where, const Clause &Item,
            const ReductionCopy &Copy);
  void spread(Directive &Loop, LaneShare Share);
  SmallVector<Section, 2> nestSections();

  Function &Code;
  Directives Found;
  LaneShares Shares;
  MapVector<Directive *, LaneLoop> Loops;
  LoweredKernel Result;
};

/// Folds the lanes' copies into the leader's.
void KernelLowering::gather(IRBuilder<> &Build, LaneLoop &Loop,
                            const Clause &Item, const ReductionCopy &Copy) {
  uint64_t Size = Item.number(key::Size);
  Function *Combine = makeCombiner(Item);
  auto Call = [&](StringRef Name, Value *Room) {
    return callRuntime(
        Build, Name, Build.getVoidTy(),
        {Copy.Memory, Copy.Count, Build.getInt64(Size), Room, Combine});
  };
  if (!Loop.Share.ByWorkers)
    Call("gpu_gather_lanes", makeLocal(Code, Size));
  if (Loop.Share.Within == Team::Worker)
    return;
  CallInst *Across =
      Call("gpu_gather_workers",
           makeShared(*Code.getParent(), Size * abi::MostGpuWorkers));
  if (!Loop.Share.ByWorkers)
    return;
  // It has barriers, which the workers' other lanes must reach too.
  Instruction *After = Across->getNextNode();
  Loop.Inner.push_back(sectionBetween(Across, After));
  Build.SetInsertPoint(After);
}

void KernelLowering::fold(IRBuilder<> &Build, Directive &Where,
                          const Clause &Item, const ReductionCopy &Copy) {
  Instruction *After = &*Build.GetInsertPoint();
  if (auto *Loop = Loops.find(&Where); Loop != Loops.end()) {
    gather(Build, Loop->second, Item, Copy);
    Value *Leads = Build.CreateIsNull(laneIn(Build, Loop->second.Share.Within));
    Build.SetInsertPoint(
        SplitBlockAndInsertIfThen(Leads, After->getIterator(), false));
  }
  if (Where.Kind == DirectiveKind::Gang || Where.number(key::Gang)) {
    Result.HasLargePartials |= Copy.Count != Build.getInt64(1);
    Result.Combiners.push_back(makeCombiner(Item));
    callRuntime(Build, "gpu_reduce", Build.getVoidTy(),
                {Copy.Original, Copy.Memory, Copy.Count,
                 Build.getInt64(Item.number(key::Size)),
                 Result.Combiners.back(),
                 Build.getInt64(Result.Combiners.size() - 1)});
  } else {
    emitCombine(Build, Item, Copy.Original, Copy.Memory, Copy.Count);
  }
  Build.SetInsertPoint(After);
}

void KernelLowering::makeCopies(Directive &Where) {
  if (auto Share = Shares.find(&Where); Share != Shares.end()) {
    Section Extent =
        sectionBetween(Where.Body, Where.Ends.front()->getNextNode());
    for (const Clause &Each : Where.Clauses)
      if (Each.Kind == ClauseKind::Use || abi::isPrivatizing(Each.Kind))
        Extent.Outer.emplace_back(getUnderlyingObject(Each.operand(0), 0));
    Loops[&Where] = {Share->second, std::move(Extent), {}};
  } else if (Where.Kind == DirectiveKind::Loop && !Where.number(key::Gang)) {
    Where.Keys.set(key::Parallel, false);
  }
  privatize(Where, Side::Device,
            [&](IRBuilder<> &Build, const Clause &Item,
                const ReductionCopy &Copy) { fold(Build, Where, Item, Copy); });
}

void KernelLowering::spread(Directive &Loop, LaneShare Share) {
  IRBuilder<> Build(Loop.Body);
  Type *Narrow = Build.getInt32Ty(), *Wide = Build.getInt64Ty();
  Value *Within = Build.getInt8(static_cast<uint8_t>(Share.Within));
  Value *Lane = Build.CreateZExt(Share.ByWorkers
                                     ? callRuntime(Build, "gpu_worker", Narrow)
                                     : laneIn(Build, Share.Within),
                                 Wide);
  Value *Lanes = Build.CreateZExt(
      Share.ByWorkers ? callRuntime(Build, "gpu_workers", Narrow)
                      : callRuntime(Build, "gpu_lanes", Narrow, {Within}),
      Wide);
  Iterations Space(Build, Loop);
  Gangs All = gangsOf(Build, Loop);
  auto IsGangLoop = [](const Directive &Each) {
    return Each.number(key::Gang);
  };
  if (count_if(Found, IsGangLoop) <= 1)
    return stepThrough(Loop, Space,
                       Build.CreateAdd(Build.CreateMul(All.Index, Lanes), Lane),
                       Space.total(), Build.CreateMul(All.Count, Lanes));
  // A gang must get the same iterations of loops of equal length, whatever
  // their lanes (OpenACC 3.3, 2.9.2).
  GangRun Own = runOf(Build, All, Space.total());
  stepThrough(Loop, Space, Build.CreateAdd(Own.First, Lane),
              Build.CreateAdd(Own.First, Own.Count), Lanes);
}

/// Gives each worker loop its vector loops, and returns the outermost sections.
SmallVector<Section, 2> KernelLowering::nestSections() {
  SmallVector<Section, 2> Outermost;
  LaneLoop *Latest = nullptr;
  for (auto &[Where, Loop] : Loops)
    if (Loop.Share.Within == Team::Worker) {
      Latest->Inner.push_back(Loop.Extent);
    } else {
      Latest = &Loop;
      Outermost.push_back(Loop.Extent);
    }
  return Outermost;
}

LoweredKernel KernelLowering::run() {
  for (Directive &Each : Found)
    makeCopies(Each);
  for (Directive &Each : Found)
    if (Each.Kind == DirectiveKind::Atomic)
      lowerGpuAtomic(Each);
    else if (Shares.contains(&Each))
      spread(Each, Shares[&Each]);
    else if (Each.Kind == DirectiveKind::Loop && Each.flag(key::Parallel))
      partition(Each);
  for (Directive &Each : Found)
    Each.erase();
  replaceDynamicAllocas(Code);
  if (Loops.empty())
    return Result;

  Result.HasLanes = true;
  // The gang's lanes receive their values before the workers part.
  SmallVector<Section, 2> Outermost = nestSections();
  SmallVector<std::pair<Section, ArrayRef<Section>>, 2> OfWorkers;
  for (auto &[Where, Loop] : Loops) {
    if (!Loop.Share.ByWorkers)
      continue;
    Instruction *Last =
        Loop.Extent.Exit->getSinglePredecessor()->getTerminator();
    OfWorkers.emplace_back(sectionBetween(&Loop.Extent.Entry->front(), Last),
                           Loop.Inner);
  }
  leaveToLeader(wholeOf(Code), Team::Gang, Outermost);
  for (const auto &[Whole, Inner] : OfWorkers)
    leaveToLeader(Whole, Team::Worker, Inner);
  return Result;
}

} // namespace

LoweredKernel lowerGpuKernel(Function &Code) {
  return KernelLowering(Code).run();
}

void lowerGpuRoutine(Function &Code) {
  Directives Found = readDirectives(Code);
  for (Directive &Each : Found) {
    if (!Each.number(key::Gang))
      Each.Keys.set(key::Parallel, false);
    privatize(Each, Side::Device);
  }
  for (Directive &Each : Found)
    if (Each.Kind == DirectiveKind::Atomic)
      lowerGpuAtomic(Each);
    else if (Each.flag(key::Parallel))
      partition(Each);
  for (Directive &Each : Found)
    Each.erase();
  replaceDynamicAllocas(Code);
}

} // namespace acctwin::pass
