// On one thread, such a twin must still do just what the source says. So a loop
// is shared only if its iterations can be counted before it starts.
#include "compiler-pass/passes/SharedTwins.h"
#include "compiler-pass/passes/Counters.h"
#include "compiler-pass/passes/CpuLoops.h"
#include "compiler-pass/passes/Iterations.h"
#include "compiler-pass/passes/RuntimeCalls.h"

namespace acctwin::pass {

/// Whether \p Address is in memory that no statement of the region writes.
static bool isOnlyRead(const Model &Analysed, const Region &Owner,
                       const Value *Address) {
  return all_of(basesOf(Address), [&](const Value *Base) {
    std::optional<unsigned> Index = Analysed.variableAt(Base);
    return Index ? !Owner.Variables[*Index].Use->flag(key::Written)
                 : !isa<AllocaInst>(Base) &&
                       !Owner.Construct->flag(key::WritesElsewhere);
  });
}

/// Whether the body of \p Counted can change neither its counter nor its test.
static bool isCountedAhead(const Model &Analysed, const Region &Owner,
                           const Probe &Counted) {
  const Loop *Of = Analysed.loops().getLoopFor(Counted.Call->getParent());
  if (!Of)
    return false;
  SetVector<const Value *> Steps;
  Steps.insert(Counted.value());
  SmallVector<Loop::Edge> Exits;
  Of->getExitEdges(Exits);
  for (auto [From, To] : Exits) {
    if (isa<UnreachableInst>(To->getTerminator()))
      continue;
    if (From != Counted.Call->getParent())
      return false;
    Steps.insert(From->getTerminator()->getOperand(0));
  }
  for (size_t Next = 0; Next < Steps.size(); ++Next) {
    const auto *Step = dyn_cast<Instruction>(Steps[Next]);
    if (!Step || !Of->contains(Step) || asCounter(Analysed, Step))
      continue;
    if (const auto *Load = dyn_cast<LoadInst>(Step);
        Load ? !isOnlyRead(Analysed, Owner, Load->getPointerOperand())
             : isa<PHINode>(Step) || Step->mayReadOrWriteMemory())
      return false;
    Steps.insert_range(Step->operand_values());
  }
  return true;
}

static bool canShare(Directive &Loop, const Model &Analysed,
                     const Region &Owner) {
  auto NeedsGangs = [&](const Clause &Each) {
    return Each.Kind == ClauseKind::Reduction ||
           (Loop.flag(key::Fork) && Each.flag(key::DeviceOnly));
  };
  return Loop.number(key::Gang) == 1 && Loop.find(ClauseKind::Range) &&
         none_of(Loop.Clauses, NeedsGangs) &&
         any_of(Analysed.probes(), [&](const Probe *Each) {
           return Each->Kind == ProbeKind::Counter && Each->Owner == &Loop &&
                  Each->Detail == 0 && isCountedAhead(Analysed, Owner, *Each);
         });
}

static bool isInGangLoop(const Directive &Inner) {
  return Inner.Parent &&
         (Inner.Parent->number(key::Gang) || isInGangLoop(*Inner.Parent));
}

void chooseSharedLoops(Directives &Found, const Model &Analysed,
                       Region &Owner) {
  Directive &Construct = *Owner.Construct;
  auto IsAtomic = [](const Probe *Each) {
    return Each->Kind >= ProbeKind::AtomicRead;
  };
  if (Construct.flag(key::CallsGangRoutine) ||
      any_of(Analysed.probes(), IsAtomic))
    return;
  // Each thread runs the whole of a `parallel` region, as a gang does.
  bool IsWhole = Construct.Kind == DirectiveKind::Parallel;
  SmallVector<Directive *> Chosen;
  for (Directive &Each : Found)
    if (canShare(Each, Analysed, Owner))
      Chosen.push_back(&Each);
    else if (IsWhole &&
             (Each.number(key::Gang) ||
              (Each.find(ClauseKind::Reduction) && !isInGangLoop(Each))))
      return;
  for (Directive *Loop : Chosen) {
    Loop->Keys.set(key::TwinShares, true);
    Construct.Keys.set(key::TwinShares, true);
  }
}

void shareInOrder(Directive &Loop) {
  IRBuilder<> Build(Loop.Body);
  Iterations Outermost(Build, Loop, 1);
  Gangs Own = gangsOf(Build, Loop);
  Value *Taken = queryRuntime(Build, "gang_count", Build.getInt64Ty(),
                              {Build.getInt64(1)});
  // Where the kernel's gang starts or, under `collapse`, as near as may be.
  auto StartOf = [&](Value *Gang) {
    return Loop.Tests.size() == 1
               ? runOf(Build, {Gang, Own.Count}, Outermost.total()).First
               : Build.CreateUDiv(Build.CreateMul(Gang, Outermost.total()),
                                  Own.Count);
  };
  Value *First = StartOf(Own.Index);
  Value *End = StartOf(Build.CreateAdd(Own.Index, Taken));
  Outermost.select(Build, First, Build.CreateSub(End, First));
}

} // namespace acctwin::pass
