// Lets every lane run the code between parallel loops, where that is harmless.
//
// Each lane has its own copy of every variable, and the leader's is always
// right. A value is *partial* if other lanes may have a wrong one.
#include "compiler-pass/gpu/AllLanes.h"
#include "compiler-pass/gpu/Frames.h"
#include "compiler-pass/gpu/Mentions.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {
namespace {

/// A copy of a larger variable in each lane would cost more than sharing it.
constexpr uint64_t LargestCopied = 256;

/// What may have touched memory since the last barrier.
enum Traffic : uint8_t { AllRead = 1, LeaderActed = 2, LoopRan = 4 };

bool isGather(const Instruction &Each) {
  const auto *Call = dyn_cast<CallInst>(&Each);
  return Call && Call->getCalledOperand()->getName().starts_with(
                     "__acctwin_gpu_gather_");
}

bool neverReturns(const Instruction &Each) {
  return isa<CallInst>(Each) && isa<UnreachableInst>(Each.getNextNode());
}

class Plan {
public:
  explicit Plan(const TeamCode &Code);

  bool isPossible() const { return Possible; }
  void carryOut();

private:
  bool isSerial(const Instruction &Each) const {
    return Serial.contains(Each.getParent());
  }
  bool isByLanes(const Instruction &Each) const {
    return SectionOf.contains(Each.getParent()) && !isFolding(Each);
  }
  bool isFolding(const Instruction &Each) const {
    return Folding.contains(Each.getParent()) || isGather(Each);
  }
  bool mayBeCopied(AllocaInst &Variable);
  bool isLeadersTask(Instruction &Each) const;
  bool followValues();
  bool needsPartialValue() const;
  uint8_t trafficOf(Instruction &Each) const;
  SetVector<Instruction *> placeBarriers() const;
  void guard(Instruction &Task);

  const TeamCode &Code;
  Blocks All, Serial, Folding;
  DenseMap<const BasicBlock *, const Section *> SectionOf;
  /// Values, and variables that hold them.
  SmallPtrSet<const Value *, 16> Partial;
  SmallVector<AllocaInst *> ReadByLanes;
  bool Possible;
};

Plan::Plan(const TeamCode &Code) : Code(Code), All(Code.Whole.blocks()) {
  for (const Section &Each : Code.Parallel)
    for (BasicBlock *Block : Each.blocks())
      SectionOf[Block] = &Each;
  for (const Section &Each : Code.Folds)
    Folding.insert_range(Each.blocks());
  for (BasicBlock *Block : All)
    if (!SectionOf.contains(Block) && !Folding.contains(Block))
      Serial.insert(Block);
  Possible = all_of(variablesOf(*Code.Whole.Entry->getParent()),
                    [&](AllocaInst *Each) { return mayBeCopied(*Each); });
  while (Possible && followValues())
    continue;
  Possible = Possible && !needsPartialValue();
}

bool Plan::mayBeCopied(AllocaInst &Variable) {
  SmallVector<Mention> Found = mentionsOf(Variable);
  erase_if(Found,
           [&](Mention Each) { return !All.contains(Each.At->getParent()); });
  auto IsOuter = [&](const Section &Each) {
    return is_contained(Each.Outer, &Variable);
  };
  if (Found.empty() ||
      (none_of(Found, [&](Mention Each) { return isSerial(*Each.At); }) &&
       none_of(Code.Parallel, IsOuter)))
    return true;
  if (sizeOf(Variable) > LargestCopied)
    return false;

  // The iterations of a sole gang loop cannot tell which of them share a gang.
  bool MayDiverge = false;
  if (Code.Parallel.size() == 1 && Code.Parallel.front().MayBeAnyGangs) {
    Blocks After = Section{Code.Parallel.front().Exit, nullptr, {}}.blocks();
    MayDiverge = none_of(Found, [&](Mention Each) {
      return After.contains(Each.At->getParent());
    });
  }
  for (auto [At, Does] : Found) {
    if (isFolding(*At)) {
      if (Does != Mention::Reads)
        Partial.insert(&Variable);
    } else if (isByLanes(*At)) {
      ReadByLanes.push_back(&Variable);
      if (Does != Mention::Reads && !MayDiverge)
        return false;
    } else if (Does == Mention::Escapes &&
               !(MayDiverge && isa<StoreInst>(At))) {
      return false;
    }
  }
  return true;
}

bool Plan::isLeadersTask(Instruction &Each) const {
  if (Each.isTerminator() || isa<PHINode>(Each))
    return false;
  Value *To = destinationOf(Each), *From = sourceOf(Each);
  if (!To && !From && !isPure(Each))
    return true;
  if (Each.isAtomic() || Each.isVolatile() || (To && !variableAt(To)))
    return true;
  // A wrong address or divisor could trap.
  auto IsWrong = [&](const Value *Operand) {
    return !isa<AllocaInst>(Operand) && Partial.contains(Operand);
  };
  return isa<StoreInst>(Each)
             ? IsWrong(To)
             : any_of(Each.operand_values(), IsWrong) &&
                   (From || To || !isSafeToSpeculativelyExecute(&Each));
}

/// Says whether it found more partial values.
bool Plan::followValues() {
  size_t Before = Partial.size();
  for (BasicBlock *Block : Serial)
    for (Instruction &Each : *Block) {
      Value *To = destinationOf(Each), *From = sourceOf(Each);
      if (isLeadersTask(Each) || (From && Partial.contains(variableAt(From))) ||
          any_of(Each.operand_values(), [&](const Value *Operand) {
            return !isa<AllocaInst>(Operand) && Partial.contains(Operand);
          }))
        Partial.insert(To && variableAt(To) ? variableAt(To) : &Each);
    }
  return Partial.size() != Before;
}

bool Plan::needsPartialValue() const {
  for (const Value *Each : Partial) {
    const auto *Computed = cast<Instruction>(Each);
    if (isa<AllocaInst>(Computed)
            ? is_contained(ReadByLanes, Computed)
            : Computed->isTerminator() ||
                  any_of(Computed->users(), [&](const User *Later) {
                    return isByLanes(*cast<Instruction>(Later));
                  }))
      return true;
  }
  // When the leader stops, the other lanes can leave a kernel but not a loop.
  return any_of(Serial, [&](BasicBlock *Block) {
    Instruction *Last = Block->getTerminator();
    return isa<UnreachableInst>(Last) && Code.Within == Team::Worker;
  });
}

uint8_t Plan::trafficOf(Instruction &Each) const {
  Value *To = destinationOf(Each), *From = sourceOf(Each);
  bool IsLocal = To || From
                     ? (!To || variableAt(To)) && (!From || variableAt(From))
                     : Each.isTerminator() || isPure(Each);
  if (IsLocal || neverReturns(Each))
    return 0;
  return isLeadersTask(Each) ? LeaderActed : AllRead;
}

/// The instructions that must have a barrier before them.
SetVector<Instruction *> Plan::placeBarriers() const {
  SetVector<Instruction *> Places;
  DenseMap<const BasicBlock *, uint8_t> AtStart;
  for (bool Changed = true; std::exchange(Changed, false);) {
    Places.clear();
    for (BasicBlock *Block : All) {
      uint8_t Pending = AtStart.lookup(Block);
      auto Meet = [&](Instruction &At, uint8_t Harmless, uint8_t Own) {
        if (Pending & ~Harmless) {
          Places.insert(&At);
          Pending = 0;
        }
        Pending |= Own;
      };
      if (const Section *Loop = SectionOf.lookup(Block);
          Loop && Loop->Entry == Block)
        Meet(Block->front(), Loop->KeepsItsInputs ? AllRead : 0, LoopRan);
      if (Serial.contains(Block))
        for (Instruction &Each : *Block)
          if (uint8_t Own = trafficOf(Each))
            Meet(Each, Own, Own);
      for (BasicBlock *Next : successors(Block)) {
        Changed |= (Pending & ~AtStart[Next]) != 0;
        AtStart[Next] |= Pending;
      }
    }
  }
  return Places;
}

void Plan::guard(Instruction &Task) {
  IRBuilder<> Build(&Task);
  BasicBlock *Head = Task.getParent();
  Instruction *After = Task.getNextNode();
  Instruction *Then = SplitBlockAndInsertIfThen(
      Build.CreateIsNull(laneIn(Build, Code.Within)), Task.getIterator(),
      isa<UnreachableInst>(After));
  Task.moveBefore(Then->getIterator());
  if (isa<UnreachableInst>(After))
    return ReplaceInstWithInst(After, ReturnInst::Create(Task.getContext()));
  if (Task.use_empty())
    return;
  Build.SetInsertPoint(After);
  PHINode *Result = Build.CreatePHI(Task.getType(), 2);
  Task.replaceAllUsesWith(Result);
  Result->addIncoming(&Task, Task.getParent());
  Result->addIncoming(Constant::getNullValue(Task.getType()), Head);
}

void Plan::carryOut() {
  SmallVector<Instruction *> Tasks;
  for (BasicBlock *Block : Serial)
    for (Instruction &Each : *Block)
      if (isLeadersTask(Each))
        Tasks.push_back(&Each);
  for (Instruction *Place : placeBarriers()) {
    // The barrier of a section is not part of it.
    BasicBlock *Block = Place->getParent();
    IRBuilder<> Build(SectionOf.contains(Block)
                          ? Block->getSinglePredecessor()->getTerminator()
                          : Place);
    waitFor(Build, Code.Within);
  }
  for (Instruction *Task : Tasks)
    guard(*Task);
}

} // namespace

bool canRunInAllLanes(const TeamCode &Code) { return Plan(Code).isPossible(); }

void runInAllLanes(const TeamCode &Code) { Plan(Code).carryOut(); }

} // namespace acctwin::pass
