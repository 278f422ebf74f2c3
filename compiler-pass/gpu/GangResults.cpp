// Folds the results of reductions across the gangs of a kernel.
#include "compiler-pass/gpu/GangResults.h"
#include "compiler-pass/gpu/Frames.h"
#include "compiler-pass/gpu/Leader.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Operators.h"
#include "compiler-pass/passes/Outliner.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {

static uint64_t wordsOf(const Clause &Item) {
  return divideCeil(Item.number(key::Size), sizeof(uint64_t));
}

static CallInst *gather(IRBuilder<> &Build, StringRef Name,
                        const LaneCopies &Copies, Value *Room) {
  return callRuntime(Build, Name, Build.getVoidTy(),
                     {Copies.Memory, Copies.Count,
                      Build.getInt64(Copies.ElementSize), Room,
                      Copies.Combine});
}

void gatherLanes(IRBuilder<> &Build, const LaneCopies &Copies) {
  gather(Build, "gpu_gather_lanes", Copies,
         makeLocal(*Build.GetInsertBlock()->getParent(), Copies.ElementSize));
}

CallInst *gatherWorkers(IRBuilder<> &Build, const LaneCopies &Copies,
                        uint32_t MostLanes) {
  return gather(Build, "gpu_gather_workers", Copies,
                makeShared(*Build.GetInsertBlock()->getModule(),
                           Copies.ElementSize *
                               divideCeil(MostLanes, abi::NarrowestWarp)));
}

void GangResults::add(IRBuilder<> &Build, const Clause &Item,
                      const ReductionCopy &Copy, bool IsAlwaysReached) {
  Function *Combine = makeCombiner(Item);
  CallInst *Listing = callRuntime(Build, "gpu_reduce", Build.getVoidTy(),
                                  {Copy.Original, Copy.Memory, Copy.Count,
                                   Build.getInt64(Item.number(key::Size)),
                                   Combine, Build.getInt64(Results.size())});
  Value *Target = Copy.Original->stripPointerCasts();
  std::optional<unsigned> Entry = argumentIndex(Target);
  if (Entry)
    Target = getUnderlyingObject(getLoadStorePointerOperand(Target));
  bool IsLarge = Copy.Count != Build.getInt64(1);
  // A loop that is skipped may name a variable that is not there.
  Results.push_back(
      {Item, IsLarge, Listing,
       IsAlwaysReached && !IsLarge ? dyn_cast<Argument>(Target) : nullptr,
       Entry, Combine});
}

void GangResults::settle() {
  uint64_t Words = 0;
  for (const Result &Each : Results)
    Words += wordsOf(Each.Item);
  HasTotals = Words * sizeof(uint64_t) <= abi::BytesOfTotals &&
              all_of(Results, [](const Result &Each) { return Each.Target; });
  if (!HasTotals)
    return;
  for (Result &Each : Results) {
    IRBuilder<> Build(Each.Listing);
    Each.Total = makeShared(*Each.Listing->getModule(),
                            wordsOf(Each.Item) * sizeof(uint64_t));
    emitCombine(Build, Each.Item, Each.Total, Each.Listing->getArgOperand(1),
                Build.getInt64(1));
    std::exchange(Each.Listing, nullptr)->eraseFromParent();
  }
}

bool GangResults::areLarge() const {
  return any_of(Results, [](const Result &Each) { return Each.IsLarge; });
}

bool GangResults::isTarget(const Value *Parameter) const {
  return any_of(Results, [&](const Result &Each) {
    return Each.Target == Parameter && !Each.Entry;
  });
}

/// Calls \p Emit with \p Build under \p Condition.
static void emitIf(IRBuilder<> &Build, Value *Condition,
                   function_ref<void()> Emit) {
  Instruction *After = &*Build.GetInsertPoint();
  Build.SetInsertPoint(
      SplitBlockAndInsertIfThen(Condition, After->getIterator(), false));
  Emit();
  Build.SetInsertPoint(After);
}

static void emitInFirstLane(IRBuilder<> &Build, function_ref<void()> Emit) {
  emitIf(Build, Build.CreateIsNull(laneIn(Build, Team::Gang)), Emit);
}

void GangResults::start(IRBuilder<> &Build) const {
  if (HasTotals && !Results.empty())
    emitInFirstLane(Build, [&] {
      for (const Result &Each : Results)
        emitIdentity(Build, Each.Item, Each.Total, Build.getInt64(1));
    });
}

void GangResults::foldTotals(IRBuilder<> &Build, ArrayRef<Value *> Arguments,
                             uint32_t MostLanes) const {
  Function &Kernel = *Build.GetInsertBlock()->getParent();
  uint64_t Offset = 0;
  for (const Result &Each : Results) {
    uint64_t Words = wordsOf(Each.Item);
    Value *Own = makeLocal(Kernel, Words * sizeof(uint64_t));
    emitIdentity(Build, Each.Item, Own, Build.getInt64(1));
    callRuntime(Build, "gpu_collect_totals", Build.getVoidTy(),
                {Own, Build.getInt64(Offset), Build.getInt64(Words),
                 makeLocal(Kernel, Words * sizeof(uint64_t)), Each.Combine});
    LaneCopies Copies{Own, Build.getInt64(1),
                      static_cast<uint64_t>(Each.Item.number(key::Size)),
                      Each.Combine};
    gatherLanes(Build, Copies);
    gatherWorkers(Build, Copies, MostLanes);
    emitInFirstLane(Build, [&] {
      Value *Target = Arguments[Each.Target->getArgNo()];
      if (Type *Pointer = Build.getPtrTy(); Each.Entry)
        Target = Build.CreateLoad(
            Pointer, Build.CreateConstGEP1_64(Pointer, Target, *Each.Entry));
      emitCombine(Build, Each.Item, Target, Own, Copies.Count);
    });
    Offset += Words;
  }
}

/// A function that calls the combiner of one of the results, given its number.
Function *GangResults::makeFolder(Module &Unit) const {
  IRBuilder<> Build(Unit.getContext());
  Type *Number = Build.getInt64Ty(), *Pointer = Build.getPtrTy();
  Function *Fold = Function::Create(
      FunctionType::get(Build.getVoidTy(), {Number, Pointer, Pointer, Number},
                        false),
      GlobalValue::InternalLinkage, "acctwin.fold", Unit);
  Build.SetInsertPoint(BasicBlock::Create(Unit.getContext(), "", Fold));
  Build.SetInsertPoint(Build.CreateRetVoid());
  for (size_t Index = 0; Index < Results.size(); ++Index)
    emitIf(
        Build, Build.CreateICmpEQ(Fold->getArg(0), Build.getInt64(Index)), [&] {
          Build.CreateCall(Results[Index].Combine,
                           {Fold->getArg(1), Fold->getArg(2), Fold->getArg(3)});
        });
  return Fold;
}

void GangResults::finish(IRBuilder<> &Build, ArrayRef<Value *> Arguments,
                         uint32_t MostLanes,
                         std::vector<Function *> &Made) const {
  if (Results.empty())
    return;
  if (!HasTotals) {
    Made.push_back(makeFolder(*Build.GetInsertBlock()->getModule()));
    callRuntime(Build, "gpu_fold_blocks", Build.getVoidTy(), {Made.back()});
    return;
  }
  uint64_t Offset = 0;
  for (const Result &Each : Results) {
    callRuntime(Build, "gpu_publish_total", Build.getVoidTy(),
                {Each.Total, Build.getInt64(Offset),
                 Build.getInt64(wordsOf(Each.Item))});
    Offset += wordsOf(Each.Item);
  }
  emitIf(Build, callRuntime(Build, "gpu_finishes_last", Build.getInt1Ty()),
         [&] { foldTotals(Build, Arguments, MostLanes); });
}

} // namespace acctwin::pass
