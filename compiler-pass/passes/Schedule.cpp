// Decides how each loop runs, and which copy of each scalar it works on.
#include "compiler-pass/passes/Schedule.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Dependence.h"
#include "compiler-pass/passes/Outliner.h"
#include "compiler-pass/passes/Scalars.h"

namespace acctwin::pass {
namespace {

const Clause *findPrivatizing(const Directive &Where, const Value *Address) {
  for (const Clause &Each : Where.Clauses)
    if (abi::isPrivatizing(Each.Kind) &&
        (Each.is(abi::Category::Scalar) || Each.flag(key::Unsized) ||
         Each.Kind == ClauseKind::Reduction ||
         !Each.Keys.has(key::Dimensions)) &&
        isSameAddress(Each.operand(0), Address))
      return &Each;
  return nullptr;
}

/// The nearest clause around \p Inner that gives it a copy of \p Address.
const Clause *findEnclosing(const Directive &Inner, const Value *Address) {
  for (const Directive *Outer = Inner.Parent; Outer; Outer = Outer->Parent)
    if (const Clause *Found = findPrivatizing(*Outer, Address))
      return Found;
  return nullptr;
}

bool anyEnclosing(Directive &Inner, function_ref<bool(Directive &)> Test) {
  return Inner.Parent &&
         (Test(*Inner.Parent) || anyEnclosing(*Inner.Parent, Test));
}

bool hasLanes(Directive &Loop) {
  return Loop.find(ClauseKind::Worker) || Loop.find(ClauseKind::Vector);
}

/// Whether the loops around and inside \p Loop, which names no level, leave it
/// none (OpenACC 3.3, 2.9.2 to 2.9.4).
bool hasNoLevelLeft(Directive &Loop, Directives &Found) {
  if (Loop.find(ClauseKind::Gang) || hasLanes(Loop))
    return false;
  auto IsInside = [&](ClauseKind Level) {
    return anyEnclosing(Loop, [&](Directive &Outer) {
      return Outer.flag(key::Parallel) && Outer.find(Level);
    });
  };
  return IsInside(ClauseKind::Vector) ||
         (IsInside(ClauseKind::Worker) && any_of(Found, [&](Directive &Inner) {
            return Inner.isWithin(Loop) && Inner.find(ClauseKind::Vector);
          }));
}

class Scheduler {
public:
  Scheduler(Directives &Found, const Model &Analysed, Region *Owner,
            const Settings &Chosen)
      : Found(Found), Analysed(Analysed), Owner(Owner), Chosen(Chosen) {}

  void run();

private:
  bool isIn(DirectiveKind Kind) const {
    return Owner && Owner->Construct->Kind == Kind;
  }
  RegionVariable *outerVariable(const Directive &Where, Value *Address) const;
  bool isNamed(const Directive &Loop, const LoopScalar &Each) const;
  bool isNeededAfter(const Directive &Loop, const LoopScalar &Each) const;
  std::string scalarObstacle(Directive &Loop, ArrayRef<LoopScalar> Scalars);
  std::string decideParallel(Directive &Loop, ArrayRef<LoopScalar> Scalars);
  int64_t gangDimension(Directive &Loop);
  void addReduction(Directive &Loop, const LoopScalar &Each);
  void placeScalar(Directive &Loop, const LoopScalar &Each);
  void scheduleLoop(Directive &Loop);
  void shareResults(Directive &Where);
  void shareAtomicTarget(Directive &Atomic);

  Directives &Found;
  const Model &Analysed;
  Region *Owner;
  const Settings &Chosen;
};

/// The region's variable at \p Address, unless a clause around \p Where hides
/// it.
RegionVariable *Scheduler::outerVariable(const Directive &Where,
                                         Value *Address) const {
  std::optional<unsigned> Index = argumentIndex(Address);
  if (!Owner || !Index || findEnclosing(Where, Address))
    return nullptr;
  return &Owner->Variables[*Index];
}

bool Scheduler::isNamed(const Directive &Loop, const LoopScalar &Each) const {
  const RegionVariable *Variable = outerVariable(Loop, Each.Use->operand(0));
  return Variable && Variable->Use->flag(key::Named) &&
         !Each.Use->is(abi::Category::Pointer);
}

bool Scheduler::isNeededAfter(const Directive &Loop,
                              const LoopScalar &Each) const {
  if (Each.ReadLater)
    return true;
  const RegionVariable *Variable = outerVariable(Loop, Each.Use->operand(0));
  return Each.ReachesEnd && Variable &&
         (isNamed(Loop, Each) || (isIn(DirectiveKind::Kernels) &&
                                  Variable->Afterwards != Liveness::Dead));
}

std::string Scheduler::scalarObstacle(Directive &Loop,
                                      ArrayRef<LoopScalar> Scalars) {
  for (const LoopScalar &Each : Scalars) {
    if (findPrivatizing(Loop, Each.Use->operand(0)))
      continue;
    std::string Name = ("'" + Each.Use->text(key::Name) + "'").str();
    if (Each.Plays == Role::Carried)
      return Name + " carries a value from one iteration to the next";
    // OpenACC 3.3, 2.6.1, makes the counter of a loop with a directive private.
    bool IsPrivate = Each.Plays == Role::Counter && Loop.flag(key::Directed);
    if ((Each.Plays == Role::Temporary || Each.Plays == Role::Counter) &&
        !IsPrivate && isNeededAfter(Loop, Each))
      return "the last value of " + Name + " may be needed";
  }
  return "";
}

/// Returns why the loop must run in order, or "".
std::string Scheduler::decideParallel(Directive &Loop,
                                      ArrayRef<LoopScalar> Scalars) {
  if (isIn(DirectiveKind::Serial))
    return "it is in a 'serial' region";
  if (Loop.find(ClauseKind::Seq) || Loop.Tests.empty())
    return "it is 'seq'";
  bool InKernels = isIn(DirectiveKind::Kernels);
  if (Loop.find(ClauseKind::Independent) ||
      (!InKernels && !Loop.find(ClauseKind::Auto)))
    return hasNoLevelLeft(Loop, Found) ? "no level is left for it" : "";
  if (std::string Obstacle = scalarObstacle(Loop, Scalars); !Obstacle.empty())
    return Obstacle;
  Independence Proof = proveIndependent(Analysed, Loop);
  if (!Proof.Obstacle.empty())
    return Proof.Obstacle;
  // Only `kernels` can fall back to one gang when its data overlap.
  if (!InKernels && !Proof.Distinct.empty())
    return "its pointers may overlap";
  for (unsigned Index : Proof.Distinct)
    Owner->Variables[Index].Use->Keys.set(key::Distinct, true);
  Loop.Keys.set(key::Proved, true);
  return "";
}

int64_t Scheduler::gangDimension(Directive &Loop) {
  if (isIn(DirectiveKind::Kernels))
    return !anyEnclosing(
        Loop, [](Directive &Outer) { return Outer.flag(key::Fork); });
  if (Clause *Gang = Loop.find(ClauseKind::Gang)) {
    int64_t Dimension = Gang->number(key::Dimension);
    return anyEnclosing(Loop,
                        [&](Directive &Outer) {
                          return Outer.number(key::Gang) == Dimension;
                        })
               ? 0
               : Dimension;
  }
  // An implicit `gang` (OpenACC 3.3, 2.9.2) goes on the outermost loop that may
  // have one.
  bool Taken = anyEnclosing(Loop, [](Directive &Outer) {
    return Outer.number(key::Gang) == 1 || hasLanes(Outer);
  });
  bool NeededInside = any_of(Found, [&](Directive &Inner) {
    return Inner.isWithin(Loop) && Inner.find(ClauseKind::Gang);
  });
  return (Owner || Loop.flag(key::InGangRoutine)) && !Taken && !NeededInside &&
         !Loop.flag(key::CallsGangRoutine) &&
         (Loop.flag(key::Combined) || !hasLanes(Loop));
}

void Scheduler::addReduction(Directive &Loop, const LoopScalar &Each) {
  Value *Address = Each.Use->operand(0);
  const Clause *Outer = findEnclosing(Loop, Address);
  abi::Operator Operator = Each.Operator;
  KeyValues Keys = Each.Use->Keys;
  if (Outer && Outer->Kind == ClauseKind::Reduction &&
      (Each.Plays == Role::Carried || Outer->word(key::Operator) == Operator)) {
    Operator = *Outer->word(key::Operator);
  } else if (Each.Plays != Role::Reduction) {
    return;
  } else if (!Loop.flag(key::Proved) && !isIn(DirectiveKind::Kernels)) {
    if (!Chosen.ImplicitReduction)
      return;
    StringRef Name = Each.Use->text(key::Name);
    Chosen.warn(Loop, "'" + Name +
                          "' has no reduction clause; it is read as "
                          "'reduction(" +
                          abi::spell(Operator) + ":" + Name + ")'");
    Keys.set(key::Assumed, true);
  }
  Keys.set(key::Implicit, true);
  Keys.set(key::Operator, Operator);
  Loop.add(ClauseKind::Reduction, std::move(Keys), {Address});
}

void Scheduler::placeScalar(Directive &Loop, const LoopScalar &Each) {
  Value *Address = Each.Use->operand(0);
  if (Each.Plays == Role::Untouched || findPrivatizing(Loop, Address))
    return;
  if (Each.Plays == Role::Reduction || Each.Plays == Role::Carried)
    addReduction(Loop, Each);
  if (findPrivatizing(Loop, Address) ||
      (Each.Plays != Role::Counter && !Each.CountsInnerLoop &&
       isNamed(Loop, Each)))
    return;

  KeyValues Keys = Each.Use->Keys;
  Keys.set(key::Implicit, true);
  if (Each.Plays == Role::Counter) {
    Loop.add(ClauseKind::Private, std::move(Keys), {Address});
  } else if (Each.Plays == Role::Temporary) {
    // One that is only ever set, and read afterwards, is a flag for all to see.
    if (!Each.ReadLater && (!isNeededAfter(Loop, Each) ||
                            isAccessed<LoadInst>(Address, Loop.extent())))
      Loop.add(ClauseKind::Private, std::move(Keys), {Address});
  } else if (Loop.flag(key::Fork)) {
    // As under `parallel`, each gang starts from the value before the loop. If
    // the value is read afterwards, the twin shows what was lost.
    const RegionVariable *Variable = outerVariable(Loop, Address);
    Keys.set(key::DeviceOnly,
             Each.ReadLater ||
                 (Variable && Variable->Afterwards == Liveness::Read));
    Loop.add(ClauseKind::FirstPrivate, std::move(Keys), {Address});
  } else if (Each.Plays == Role::Carried && !Loop.number(key::Gang) &&
             !Each.ComesBack && !isNeededAfter(Loop, Each)) {
    // Often only a path that is never taken leaves it unset. With a copy for
    // each lane, the race is in reading what another iteration wrote.
    Loop.add(ClauseKind::FirstPrivate, std::move(Keys), {Address});
  } else if (Each.Plays == Role::Carried && Loop.number(key::Gang) &&
             hasLanes(Loop) && !Each.ReadLater && Loop.Picks.empty()) {
    // The same holds for the lanes of a gang loop.
    Keys.set(key::DeviceOnly, true);
    Loop.add(ClauseKind::FirstPrivate, std::move(Keys), {Address});
  }
}

void Scheduler::scheduleLoop(Directive &Loop) {
  SmallVector<LoopScalar> Scalars = findScalars(Analysed, Loop);
  std::string Obstacle = decideParallel(Loop, Scalars);
  if (!Obstacle.empty())
    return Chosen.inform(Loop, "the loop runs in order, because " + Obstacle);

  Loop.Keys.set(key::Parallel, true);
  int64_t Dimension = gangDimension(Loop);
  if (Dimension) {
    Loop.Keys.set(key::Gang, Dimension);
    if (isIn(DirectiveKind::Kernels))
      Loop.Keys.set(key::Fork, true);
    else if (Owner)
      Owner->Construct->Keys.set(key::GangLoops, true);
  }
  for (const LoopScalar &Each : Scalars)
    placeScalar(Loop, Each);

  std::string Added;
  for (const Clause &Each : Loop.Clauses)
    if (Each.flag(key::Implicit) && Each.Kind == ClauseKind::Reduction)
      Added += ("; implicit reduction(" +
                Twine(abi::spell(*Each.word(key::Operator))) + ":" +
                Each.text(key::Name) + ")")
                   .str();
  Chosen.inform(Loop, Twine("the loop is shared among ") +
                          (Dimension ? "gangs" : "the lanes of a gang") +
                          ", because it is " +
                          (Loop.flag(key::Proved) ? "proved" : "declared") +
                          " independent" + Added);
}

/// The result of an outermost reduction goes to the host's variable, unless
/// each gang computes it for itself.
void Scheduler::shareResults(Directive &Where) {
  bool Repeated = isGangRedundant(Where, *Owner) ||
                  anyEnclosing(Where, [](Directive &Outer) {
                    return Outer.number(key::Gang) != 0;
                  });
  for (Clause &Each : Where.clauses(ClauseKind::Reduction))
    if (RegionVariable *Variable = outerVariable(Where, Each.operand(0)))
      Variable->MustBeShared |= !Repeated && !Variable->IsFirstPrivate;
}

void Scheduler::shareAtomicTarget(Directive &Atomic) {
  const Clause &Target = *Atomic.find(ClauseKind::Target);
  RegionVariable *Variable = outerVariable(Atomic, Target.operand(0));
  if (!Variable || !Target.flag(key::Writes) || !Chosen.ImplicitReduction ||
      !isIn(DirectiveKind::Parallel) || Variable->IsFirstPrivate ||
      Variable->MustBeShared || Variable->Use->flag(key::Named) ||
      !Variable->Use->is(abi::Category::Scalar))
    return;
  Variable->MustBeShared = true;
  StringRef Name = Variable->Use->text(key::Name);
  Chosen.warn(Atomic, "'" + Name +
                          "' has no data clause; it is read as 'copy(" + Name +
                          ")', so that all gangs update one copy");
}

void Scheduler::run() {
  if (Owner && Owner->Construct->flag(key::CallsGangRoutine) &&
      isIn(DirectiveKind::Parallel))
    Owner->Construct->Keys.set(key::GangLoops, true);
  for (Directive &Each : Found)
    if (Each.Kind == DirectiveKind::Loop)
      scheduleLoop(Each);
    else if (Each.Kind == DirectiveKind::Gang)
      Each.Keys.set(key::Parallel, isIn(DirectiveKind::Parallel));
  if (!Owner)
    return;
  for (Directive &Each : Found)
    if (Each.Kind == DirectiveKind::Atomic)
      shareAtomicTarget(Each);
    else
      shareResults(Each);
}

} // namespace

void schedule(Directives &Found, const Model &Analysed, Region *Owner,
              const Settings &Chosen) {
  Scheduler(Found, Analysed, Owner, Chosen).run();
}

bool isGangRedundant(const Directive &Inner, const Region &Owner) {
  Directive &Construct = *Owner.Construct;
  const Clause *Gangs = Construct.find(ClauseKind::NumGangs);
  if (Construct.Kind != DirectiveKind::Parallel)
    return false;
  for (unsigned Index = 0; Index < (Gangs ? Gangs->size() : 1); ++Index) {
    auto *Count =
        Gangs ? dyn_cast<ConstantInt>(Gangs->operand(Index)) : nullptr;
    bool Several =
        Gangs ? !Count || !Count->isOne() : Construct.flag(key::GangLoops);
    for (const Directive *Outer = &Inner; Outer; Outer = Outer->Parent)
      Several &= Outer->number(key::Gang) != Index + 1;
    // A loop around the missing dimension's loop is not repeated in effect.
    if (Several && (Index + 1 == (Gangs ? Gangs->size() : 1) ||
                    Inner.Kind == DirectiveKind::Atomic))
      return true;
  }
  return false;
}

} // namespace acctwin::pass
