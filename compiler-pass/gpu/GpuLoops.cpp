// Carries out the loop, gang and atomic directives of GPU code.
//
// Neighbouring lanes take neighbouring iterations, so that their accesses
// coalesce.
#include "compiler-pass/gpu/GpuLoops.h"
#include "compiler-pass/gpu/AllLanes.h"
#include "compiler-pass/gpu/Bitcode.h"
#include "compiler-pass/gpu/Demand.h"
#include "compiler-pass/gpu/Frames.h"
#include "compiler-pass/gpu/Glue.h"
#include "compiler-pass/gpu/GpuAtomics.h"
#include "compiler-pass/gpu/Mentions.h"
#include "compiler-pass/gpu/Strides.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/CpuLoops.h"
#include "compiler-pass/passes/Operators.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {
namespace {

/// For a shape that only the launch knows. More would leave each lane fewer
/// registers.
constexpr uint32_t MostLanesUnforeseen = 256;
/// Many workers could not exchange larger elements in shared memory.
constexpr int64_t LargestReducedByMany = 64;

/// Runs the nest once for each iteration from \p First, \p Stride apart, that
/// is before \p End. Unlike stride(), it takes numbers of 64 bits.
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

uint32_t mostLanes(const GangClauses &Clauses, Directives &Found,
                   bool HasWorkerLoops) {
  uint32_t Most = Clauses.ShapeVaries
                      ? MostLanesUnforeseen
                      : abi::lanesFor(Clauses.Shape, HasWorkerLoops,
                                      2 * abi::NarrowestWarp);
  for (Directive &Each : Found)
    for (const Clause &Item : Each.clauses(ClauseKind::Reduction))
      if (Item.number(key::Size) > LargestReducedByMany)
        Most = std::min(Most, abi::DefaultGpuLanes);
  return Most;
}

class KernelLowering {
public:
  KernelLowering(Function &Code, const GangClauses &Clauses)
      : Code(Code), Clauses(Clauses), Found(readDirectives(Code)),
        Shares(chooseLanes(Found)) {}

  LoweredKernel run(const Signature &Takes);

private:
  /// A loop that has lanes, with the making and folding of its private copies.
  struct LaneLoop {
    LaneShare Share;
    Section Extent;
    /// If the workers share it: what all lanes of a worker run.
    SmallVector<Section, 2> Inner;
  };

  void chooseShape();
  void makeCopies(Directive &Where);
  void gather(IRBuilder<> &Build, LaneLoop &Loop, const Clause &Item,
              const ReductionCopy &Copy);
  void fold(IRBuilder<> &Build, Directive &Where, const Clause &Item,
            const ReductionCopy &Copy);
  Stride lanesOf(IRBuilder<> &Build, const Directive &Loop) const;
  void spread(Directive &Loop);
  void listAllocations();
  SmallVector<Section, 2> nestSections();
  void divideAmongLanes();

  Function &Code;
  const GangClauses &Clauses;
  Directives Found;
  LaneShares Shares;
  Directive *SoleLoop = nullptr;
  SmallPtrSet<const Directive *, 4> AlwaysReached;
  MapVector<Directive *, LaneLoop> Loops;
  SmallVector<Section, 2> Folds;
  Needs Wanted;
  LoweredKernel Result;
};

void KernelLowering::chooseShape() {
  Result.HasGangDimensions = Clauses.Dimensions > 1;
  Result.HasWorkerLoops =
      any_of(Shares, [](const auto &Each) { return Each.second.ByWorkers; });
  if (!Shares.empty())
    Result.MostLanes = mostLanes(Clauses, Found, Result.HasWorkerLoops);
  if (!Clauses.CallsGangRoutine && !Result.HasGangDimensions)
    SoleLoop = findSoleGangLoop(Code, Found);
  if (SoleLoop)
    Result.IterationTakes = !Shares.contains(SoleLoop)   ? "gang"
                            : Shares[SoleLoop].ByWorkers ? "worker"
                                                         : "lane";
  DominatorTree Dominators(Code);
  for (Directive &Each : Found)
    if (all_of(Code, [&](BasicBlock &Block) {
          return !isa<ReturnInst>(Block.getTerminator()) ||
                 Dominators.dominates(Each.Body->getParent(), &Block);
        }))
      AlwaysReached.insert(&Each);
}

/// Folds the lanes' copies into the leader's.
void KernelLowering::gather(IRBuilder<> &Build, LaneLoop &Loop,
                            const Clause &Item, const ReductionCopy &Copy) {
  LaneCopies Copies{Copy.Memory, Copy.Count,
                    static_cast<uint64_t>(Item.number(key::Size)),
                    makeCombiner(Item)};
  if (!Loop.Share.ByWorkers)
    gatherLanes(Build, Copies);
  if (Loop.Share.Within == Team::Worker)
    return;
  CallInst *Across = gatherWorkers(Build, Copies, Result.MostLanes);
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
  Team Within = Team::Gang;
  if (auto *Loop = Loops.find(&Where); Loop != Loops.end()) {
    gather(Build, Loop->second, Item, Copy);
    Within = Loop->second.Share.Within;
  }
  Build.SetInsertPoint(SplitBlockAndInsertIfThen(
      Build.CreateIsNull(laneIn(Build, Within)), After->getIterator(), false));
  Folds.push_back({Build.GetInsertBlock(), After->getParent(), {}});
  if ((Where.Kind == DirectiveKind::Gang || Where.number(key::Gang)) &&
      !variableAt(Copy.Original))
    Result.Results.add(Build, Item, Copy, AlwaysReached.contains(&Where));
  else
    emitCombine(Build, Item, Copy.Original, Copy.Memory, Copy.Count);
  Build.SetInsertPoint(After);
}

void KernelLowering::makeCopies(Directive &Where) {
  if (auto Share = Shares.find(&Where); Share != Shares.end()) {
    Section Extent =
        sectionBetween(Where.Body, Where.Ends.front()->getNextNode());
    for (const Clause &Each : Where.Clauses)
      if (Each.Kind == ClauseKind::Use || abi::isPrivatizing(Each.Kind))
        Extent.Outer.emplace_back(getUnderlyingObject(Each.operand(0), 0));
    if (&Where == SoleLoop) {
      Extent.MayBeAnyGangs = !Share->second.ByWorkers;
      // Only with one gang could it safely change what its gang read before.
      Extent.KeepsItsInputs = !Clauses.Dimensions ||
                              Where.flag(key::Combined) ||
                              Where.flag(key::Fork);
    }
    Loops[&Where] = {Share->second, std::move(Extent), {}};
  } else if (Where.Kind == DirectiveKind::Loop && !Where.number(key::Gang)) {
    Where.Keys.set(key::Parallel, false);
  }
  privatize(Where, Side::Device,
            [&](IRBuilder<> &Build, const Clause &Item,
                const ReductionCopy &Copy) { fold(Build, Where, Item, Copy); });
}

/// How the lanes or workers of one gang share \p Loop.
Stride KernelLowering::lanesOf(IRBuilder<> &Build,
                               const Directive &Loop) const {
  auto Share = Shares.find(&Loop);
  Type *Narrow = Build.getInt32Ty();
  if (Share == Shares.end())
    return {Build.getInt32(0), Build.getInt32(1)};
  if (Share->second.ByWorkers)
    return {queryRuntime(Build, "gpu_worker", Narrow),
            queryRuntime(Build, "gpu_workers", Narrow)};
  Team Within = Share->second.Within;
  return {laneIn(Build, Within),
          queryRuntime(Build, "gpu_lanes", Narrow,
                       {Build.getInt8(static_cast<uint8_t>(Within))})};
}

void KernelLowering::spread(Directive &Loop) {
  auto IsGangLoop = [](const Directive &Each) {
    return Each.number(key::Gang);
  };
  // A gang must get the same iterations of loops of equal length, whatever
  // their lanes (OpenACC 3.3, 2.9.2).
  bool TakesRuns = IsGangLoop(Loop) && count_if(Found, IsGangLoop) > 1;
  if (!Shares.contains(&Loop) && (TakesRuns || &Loop != SoleLoop))
    return partition(Loop);

  IRBuilder<> Build(Loop.Body);
  Iterations Space(Build, Loop);
  Stride Own = lanesOf(Build, Loop);
  Gangs All = gangsOf(Build, Loop);
  if (TakesRuns) {
    GangRun Run = runOf(Build, All, Space.total());
    auto Widen = [&](Value *Number) {
      return Build.CreateZExt(Number, Build.getInt64Ty());
    };
    return stepThrough(
        Loop, Space, Build.CreateAdd(Run.First, Widen(Own.First)),
        Build.CreateAdd(Run.First, Run.Count), Widen(Own.Length));
  }
  if (&Loop == SoleLoop) {
    Wanted.Trips = Space.total();
  } else if (IsGangLoop(Loop)) {
    All.Count = Build.CreateBinaryIntrinsic(Intrinsic::umin, All.Count,
                                            Build.getInt64(abi::MostGpuBlocks));
    Own.TakesPart = Build.CreateICmpULT(All.Index, All.Count);
  }
  auto InLanes = [&](Value *Gangs) {
    return Build.CreateMul(Build.CreateTrunc(Gangs, Build.getInt32Ty()),
                           Own.Length);
  };
  stride(Loop, Space,
         {Build.CreateAdd(InLanes(All.Index), Own.First), InLanes(All.Count),
          Own.TakesPart});
}

/// The GPU linker counts those whose sizes are constants.
void KernelLowering::listAllocations() {
  Blocks ByLanes;
  for (auto &[Where, Loop] : Loops)
    ByLanes.insert_range(Loop.Extent.blocks());
  for (Instruction &Each : instructions(Code)) {
    auto *Call = dyn_cast<CallInst>(&Each);
    if (!Call ||
        Call->getCalledOperand()->getName() != "__acctwin_private_allocate")
      continue;
    bool PerLane = ByLanes.contains(Call->getParent());
    if (!PerLane)
      Call->setMetadata(bitcode::PerGangMetadata,
                        MDNode::get(Code.getContext(), {}));
    if (Value *Size = Call->getArgOperand(0); !isa<Constant>(Size))
      (PerLane ? Wanted.LaneBytes : Wanted.GangBytes).push_back(Size);
  }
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

void KernelLowering::divideAmongLanes() {
  SmallVector<Section, 2> Outermost = nestSections();
  SmallVector<TeamCode, 2> Teams;
  for (auto &[Where, Loop] : Loops) {
    if (!Loop.Share.ByWorkers)
      continue;
    Instruction *Last =
        Loop.Extent.Exit->getSinglePredecessor()->getTerminator();
    Teams.push_back({sectionBetween(&Loop.Extent.Entry->front(), Last),
                     Team::Worker, Loop.Inner, Folds});
  }
  // The gang's lanes receive their values before the workers part.
  Teams.insert(Teams.begin(), {wholeOf(Code), Team::Gang, Outermost, Folds});
  // A worker's leader would share the variables that each lane has a copy of.
  bool InAllLanes = all_of(Teams, canRunInAllLanes);
  for (const TeamCode &Each : Teams)
    if (InAllLanes)
      runInAllLanes(Each);
    else
      leaveToLeader(Each.Whole, Each.Within, Each.Parallel, Result.MostLanes);
}

LoweredKernel KernelLowering::run(const Signature &Takes) {
  chooseShape();
  for (Directive &Each : Found)
    makeCopies(Each);
  Result.Results.settle();
  for (Directive &Each : Found)
    if (Each.Kind == DirectiveKind::Atomic)
      lowerGpuAtomic(Each);
    else if (Each.Kind == DirectiveKind::Loop && Each.flag(key::Parallel))
      spread(Each);
  for (Directive &Each : Found)
    Each.erase();
  replaceDynamicAllocas(Code);
  listAllocations();
  Result.Demand = makeDemand(Code, Takes, Wanted);
  forwardParameters(Code);
  if (!Loops.empty())
    divideAmongLanes();
  return std::move(Result);
}

} // namespace

GangClauses::GangClauses(Directive &Construct)
    : CallsGangRoutine(Construct.flag(key::CallsGangRoutine)) {
  if (const Clause *Gangs = Construct.find(ClauseKind::NumGangs))
    Dimensions = Gangs->size();
  auto Read = [&](ClauseKind Kind) -> uint64_t {
    const Clause *Given = Construct.find(Kind);
    auto *Fixed = Given ? dyn_cast<ConstantInt>(Given->operand(0)) : nullptr;
    ShapeVaries |= Given && !Fixed;
    return Fixed && !Fixed->isNegative() ? Fixed->getZExtValue() : 0;
  };
  Shape = {Read(ClauseKind::NumWorkers), Read(ClauseKind::VectorLength)};
}

LoweredKernel lowerGpuKernel(Function &Code, const Signature &Takes,
                             const GangClauses &Clauses) {
  return KernelLowering(Code, Clauses).run(Takes);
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
