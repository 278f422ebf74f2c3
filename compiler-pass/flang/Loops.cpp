// Marks loops, and gives them the form of C's, which the pass can count.
#include "compiler-pass/flang/Loops.h"
#include "acctwin/abi/Markers.h"
#include "compiler-pass/flang/Clauses.h"
#include "compiler-pass/flang/LoopForm.h"
#include "compiler-pass/flang/Subscripts.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace acctwin::fortran {
namespace scf = mlir::scf;
namespace {

/// `for (Counter = Start; Counter Test Bound; Counter += Step)`
struct Level {
  Value Counter;
  Value Start;
  Value Bound;
  Value Step;
  StringRef Test;
};

/// Only `!=` serves a step of either sign, or a last value near a short
/// integer's limit.
Level levelOfTrips(Builder &Build, Value Counter, Value Start, Value Trips,
                   Value Step) {
  Type Integer = Start.getType();
  Value Distance =
      Build.multiply(Build.convert(Integer, Build.atLeastZero(Trips)), Step);
  return {Counter, Start, Build.add(Start, Distance), Step, "!="};
}

Level levelOf(Builder &Build, Value Counter, Value Start, Value Last,
              Value Step) {
  Type Integer = fir::unwrapRefType(Counter.getType());
  int64_t Fixed = fir::getIntIfConstant(withoutConversions(Step)).value_or(0);
  auto Narrow = [&](Value Number) {
    Value Source = withoutConversions(Number);
    return Source.getType() == Integer ? Source
                                       : Build.convert(Integer, Number);
  };
  if (Fixed && Integer.getIntOrFloatBitWidth() >= 32)
    return {Counter, Narrow(Start), Narrow(Last),
            Build.createIntegerConstant(Build.Place, Integer, Fixed),
            Fixed > 0 ? "<=" : ">="};
  Value Trips = Build.make<arith::DivSIOp>(
      Build.add(Build.subtract(Build.integer(Last), Build.integer(Start)),
                Build.integer(Step)),
      Build.integer(Step));
  return levelOfTrips(Build, Counter, Narrow(Start), Trips, Narrow(Step));
}

Level levelOf(Builder &Build, BranchLoop &Loop) {
  Value Start = Loop.SetCounter.getValue(), Trips = Loop.SetTrips.getValue();
  std::optional<int64_t> Fixed = fir::getIntIfConstant(Loop.Step);
  if (!Fixed || Start.getType().getIntOrFloatBitWidth() < 32)
    return levelOfTrips(Build, Loop.counter(), Start, Trips, Loop.Step);
  Value Step =
      Build.createIntegerConstant(Build.Place, Start.getType(), *Fixed);
  Level Made = levelOfTrips(Build, Loop.counter(), Start, Trips, Step);
  Made.Test = *Fixed > 0 ? "<" : ">";
  return Made;
}

/// \p Directive is null for a loop with no test marker.
Value test(Builder &Build, const Level &Own, Marked *Directive, size_t Depth) {
  using enum arith::CmpIPredicate;
  Value Runs = Build.make<arith::CmpIOp>(
      llvm::StringSwitch<arith::CmpIPredicate>(Own.Test)
          .Case("<", slt)
          .Case("<=", sle)
          .Case(">", sgt)
          .Case(">=", sge)
          .Default(ne),
      Build.load(Own.Counter), Own.Bound);
  if (!Directive)
    return Runs;
  return Build.call(marker::Test,
                    {Directive->Token, Build.integer(Depth),
                     Build.address(Own.Counter), Runs},
                    Runs.getType());
}

void emitNest(Builder &Build, ArrayRef<Level> Levels, Marked *Directive,
              mlir::Region &Body, size_t Depth = 0) {
  if (Depth == Levels.size())
    return Build.moveHere(Body);
  const Level &Own = Levels[Depth];
  Build.store(Own.Start, Own.Counter);
  // Unlike a structured loop, this lets Flang turn what it holds into branches.
  mlir::Region &Loop =
      Build.make<scf::ExecuteRegionOp>(mlir::TypeRange()).getRegion();
  Builder::InsertionGuard Guard(Build);
  Block *Entry = &Loop.emplaceBlock(), *Header = &Loop.emplaceBlock();
  Block *Inside = &Loop.emplaceBlock(), *Exit = &Loop.emplaceBlock();
  Build.setInsertionPointToEnd(Entry);
  Build.make<mlir::cf::BranchOp>(Header);
  Build.setInsertionPointToEnd(Header);
  Build.make<mlir::cf::CondBranchOp>(test(Build, Own, Directive, Depth), Inside,
                                     Exit);
  Build.setInsertionPointToEnd(Exit);
  Build.make<scf::YieldOp>();
  Build.setInsertionPointToEnd(Inside);
  Build.setInsertionPoint(Build.make<mlir::cf::BranchOp>(Header));
  emitNest(Build, Levels, Directive, Body, Depth + 1);
  Build.store(Build.make<arith::AddIOp>(Build.load(Own.Counter), Own.Step,
                                        Own.Test == "!="
                                            ? arith::IntegerOverflowFlags::none
                                            : arith::IntegerOverflowFlags::nsw),
              Own.Counter);
}

/// Adds the variables that \p Outer is, or is computed from.
void addVariables(Value Outer, llvm::SetVector<Value> &Found) {
  Outer = handleOf(Outer);
  Operation *Step = Outer.getDefiningOp();
  if (isa_and_present<fir::DeclareOp>(Step))
    Found.insert(Outer);
  else if (Step && mlir::isMemoryEffectFree(Step) &&
           !fir::isa_trivial(Outer.getType()))
    for (Value Operand : Step->getOperands())
      addVariables(Operand, Found);
}

bool dependsOn(Value Computed, Value Counter) {
  Operation *Step = Computed.getDefiningOp();
  return Computed == Counter ||
         (Step && !isa<fir::DeclareOp>(Step) &&
          llvm::any_of(Step->getOperands(), [&](Value Operand) {
            return dependsOn(Operand, Counter);
          }));
}

bool isSequential(acc::LoopOp Loop) {
  std::optional<acc::DeviceType> Group = activeType([&](acc::DeviceType Each) {
    return Loop.hasSeq(Each) || Loop.hasParallelismFlag(Each) ||
           Loop.hasAuto(Each) || Loop.hasIndependent(Each) ||
           Loop.getVectorValue(Each) || Loop.getWorkerValue(Each);
  });
  return Group && Loop.hasSeq(*Group);
}

void markSchedule(Marked &Directive, acc::LoopOp Loop) {
  using enum acc::GangArgType;
  using acc::DeviceType;
  if (auto Group = activeType([&](DeviceType Each) {
        return Loop.hasGang(Each) || Loop.getGangValue(Num, Each) ||
               Loop.getGangValue(Dim, Each) || Loop.getGangValue(Static, Each);
      })) {
    Value Given = Loop.getGangValue(Dim, *Group);
    KeyValues Keys{
        {key::Dimension, Given ? fir::getIntIfConstant(Given).value_or(1) : 1}};
    if (Loop.getGangValue(Static, *Group))
      Keys.set(key::Static, true);
    Directive.add(ClauseKind::Gang, std::move(Keys));
  }
  if (activeType([&](DeviceType Each) {
        return Loop.hasWorker(Each) || Loop.getWorkerValue(Each);
      }))
    Directive.add(ClauseKind::Worker);
  if (activeType([&](DeviceType Each) {
        return Loop.hasVector(Each) || Loop.getVectorValue(Each);
      }))
    Directive.add(ClauseKind::Vector);
  if (auto Group = activeType([&](DeviceType Each) {
        return Loop.hasAuto(Each) || Loop.hasIndependent(Each);
      }))
    Directive.add(Loop.hasAuto(*Group) ? ClauseKind::Auto
                                       : ClauseKind::Independent);
}

size_t depthOf(acc::LoopOp Loop) {
  for (acc::DeviceType Each : ActiveTypes)
    if (size_t Depth = std::max<size_t>(Loop.getCollapseValue(Each).value_or(0),
                                        Loop.getTileValues(Each).size()))
      return Depth;
  return 1;
}

/// The markers of one loop nest.
class LoopMarker : public Marked {
public:
  /// \p Loop is null if the nest has no directive.
  LoopMarker(Builder &Build, const Extent &Body, acc::LoopOp Loop)
      : Marked(Build, DirectiveKind::Loop,
               KeyValues{
                   {key::Combined, Loop && Loop.getCombined()},
                   {key::Directed, Loop != nullptr},
                   {key::InGangRoutine, Build.File.GangRoutines.contains(
                                            Build.function().getSymName())},
                   {key::CallsGangRoutine, Body.callsGangRoutine(Build.File)}}),
        Body(Body), Loop(Loop) {}

  /// With no \p Levels, the nest runs in order.
  void describe(ArrayRef<Level> Levels);
  /// Applies the `private` and `reduction` clauses at \p Start of the body.
  void isolatePrivates(Builder &Start) const;

private:
  void markUses(ArrayRef<Value> Counters);

  const Extent &Body;
  acc::LoopOp Loop;
  SmallVector<Variable, 0> Privates;
  SmallVector<Value> Pointers;
};

void LoopMarker::markUses(ArrayRef<Value> Counters) {
  llvm::SetVector<Value> Found(Counters.begin(), Counters.end());
  for (mlir::OpOperand *Input : Body.inputs())
    addVariables(Input->get(), Found);
  for (Value Each : Found) {
    if (auto Box =
            dyn_cast<fir::BaseBoxType>(fir::unwrapRefType(Each.getType()));
        Box && Box.isAssumedRank())
      continue;
    Variable Data(Build, Each);
    KeyValues Keys{{key::Name, Data.Name},
                   {key::Category, abi::Category::Aggregate}};
    if (Data.isScalar() && fir::isa_trivial(Data.Element))
      Keys = Data.data(Build).Keys;
    else if (areIterationsApart(Each, Counters, Body))
      Keys.set(key::Apart, true);
    add(ClauseKind::Use, std::move(Keys), {Data.Base});
  }
}

void LoopMarker::describe(ArrayRef<Level> Levels) {
  SmallVector<Value> Counters;
  for (const Level &Each : Levels) {
    Counters.push_back(Each.Counter);
    add(ClauseKind::Range,
        KeyValues{{key::Name, Variable(Build, Each.Counter).Name},
                  {key::Test, Each.Test},
                  {key::Size, sizeOf(Build, Each.Start.getType())},
                  {key::Wraps, Each.Test == "!="},
                  {key::Signed, true}},
        {Build.integer(Each.Start), Build.integer(Each.Bound),
         Build.integer(Each.Step)});
  }
  if (Levels.empty())
    add(ClauseKind::Seq);
  else
    markUses(Counters);
  if (!Loop)
    return;
  if (!Levels.empty())
    markSchedule(*this, Loop);
  for (Value Item :
       llvm::concat<Value>(SmallVector<Value>(Loop.getPrivateOperands()),
                           SmallVector<Value>(Loop.getFirstprivateOperands()),
                           SmallVector<Value>(Loop.getReductionOperands()))) {
    // The pass makes a counter private by itself.
    if (Item.getDefiningOp<acc::PrivateOp>() &&
        (acc::getImplicitFlag(Item.getDefiningOp()) ||
         llvm::is_contained(Counters, variableOf(Item))))
      continue;
    if (isPrivatePointer(Item))
      Pointers.push_back(Item);
    else
      markPrivatizing(*this, Item,
                      Privates.emplace_back(describeItem(Build, Item)));
  }
}

void LoopMarker::isolatePrivates(Builder &Start) const {
  for (Value Item : Pointers)
    privatizePointer(Start, Item, Body);
  // Nothing is computed from a scalar's address that Flang could merge.
  for (const Variable &Data : Privates)
    if (!Data.isScalar() || !fir::isa_trivial(Data.Element))
      isolate(Start, Data, Body);
}

class Lowering {
public:
  Lowering(Unit &File, Operation *Root) : File(File), Root(Root) {}
  void run();

private:
  void lowerCounted(acc::LoopOp Loop);
  void lowerContainer(acc::LoopOp Loop);
  void markBranchLoops(SmallVector<BranchLoop> Nest, acc::LoopOp Loop);
  void lowerPlain(fir::DoLoopOp Loop);
  void lowerMade(fir::DoLoopOp Loop);
  /// Says that what is in \p Body is shared among gangs already.
  void cover(const Extent &Body) { Covered.insert_range(Body.operations()); }

  Unit &File;
  Operation *Root;
  llvm::DenseSet<Operation *> Covered;
  /// Loops that were lowered with one around them, and may no longer exist.
  llvm::DenseSet<Operation *> Done;
};

void Lowering::lowerCounted(acc::LoopOp Loop) {
  Builder Build(File, Loop);
  Extent Body(Loop.getRegion());
  SmallVector<Level> Levels;
  for (auto [Index, Start, Last, Step] :
       llvm::zip(Loop.getBody().getArguments(), Loop.getLowerbound(),
                 Loop.getUpperbound(), Loop.getStep())) {
    fir::StoreOp Store = counterStore(Index);
    Value Counter = Store ? Store.getMemref() : Build.local(Index.getType());
    for (const Level &Outer : Levels)
      for (Value Part : {Start, Last, Step})
        if (dependsOn(Part, Outer.Counter))
          Build.error("the bounds of a collapsed loop cannot depend on '" +
                      Variable(Build, Outer.Counter).Name +
                      "'; collapse fewer loops");
    Levels.push_back(levelOf(Build, Counter, Start, Last, Step));
    if (Store)
      Store.erase();
    if (Builder Inside(File, &Loop.getBody().front()); !Index.use_empty())
      Index.replaceAllUsesWith(
          Inside.convert(Index.getType(), Inside.load(Counter)));
  }
  bool InOrder = isSequential(Loop);
  if (!InOrder)
    cover(Body);
  LoopMarker Directive(Build, Body, Loop);
  Directive.describe(InOrder ? ArrayRef<Level>() : Levels);
  Builder Start(File, &Loop.getBody().front());
  Directive.isolatePrivates(Start);
  Directive.body();
  emitNest(Build, Levels, InOrder ? nullptr : &Directive, Loop.getRegion());
  Directive.end();
  Loop.erase();
}

/// The loop that is all that \p Outer holds, if it can be counted beforehand.
std::optional<BranchLoop> innerLoop(BranchLoop &Outer,
                                    ArrayRef<BranchLoop> Nest) {
  if (Outer.body()->getNumSuccessors() != 1)
    return std::nullopt;
  std::optional<BranchLoop> Inner =
      readBranchLoop(Outer.body()->getSuccessor(0));
  if (!Inner || Inner->LeavesEarly ||
      Inner->exit() != Outer.Advance->getBlock() ||
      llvm::range_size(Inner->exit()->getOps<fir::StoreOp>()) != 2)
    return std::nullopt;
  for (Operation &Each : Outer.body()->without_terminator()) {
    auto Store = dyn_cast<fir::StoreOp>(Each);
    bool IsSetUp =
        Store ? Store == Inner->SetCounter ||
                    Store.getMemref().getDefiningOp<fir::AllocaOp>()
              : isa<fir::LoadOp>(Each) || mlir::isMemoryEffectFree(&Each);
    if (!IsSetUp || llvm::any_of(Nest, [&](BranchLoop Around) {
          return llvm::is_contained(Each.getOperands(), Around.counter());
        }))
      return std::nullopt;
  }
  return Inner;
}

void Lowering::markBranchLoops(SmallVector<BranchLoop> Nest, acc::LoopOp Loop) {
  Builder Build(File, Nest[0].SetCounter);
  if (Loop)
    Build.Place = Loop.getLoc();
  for (BranchLoop &Inner : llvm::drop_begin(Nest))
    for (Operation &Each :
         llvm::make_early_inc_range(*Inner.SetCounter->getBlock()))
      if (&Each != Inner.SetCounter && !Each.getNumSuccessors())
        Each.moveBefore(Nest[0].SetCounter);
  SmallVector<Level> Levels;
  for (BranchLoop &Each : Nest) {
    Levels.push_back(levelOf(Build, Each));
    Done.insert(Each.Header->getTerminator());
  }
  Extent Body(Nest[0].Blocks);
  if (Loop)
    cover(Body);
  LoopMarker Directive(Build, Body, Loop);
  Directive.describe(Levels);
  Directive.body();
  Directive.isolatePrivates(Build);
  for (auto [Depth, Each] : llvm::enumerate(Nest)) {
    Operation *Branch = Each.Header->getTerminator();
    Build.setInsertionPoint(Branch);
    Branch->setOperand(0, test(Build, Levels[Depth], &Directive, Depth));
    Each.Advance.getValue().getDefiningOp()->setOperand(1, Levels[Depth].Step);
    for (Operation *User :
         llvm::make_early_inc_range(Each.SetTrips.getMemref().getUsers()))
      if (isa<fir::StoreOp>(User))
        User->erase();
  }
  Block *Exit = Nest[0].exit();
  Nest[0].Header->getTerminator()->setSuccessor(Build.createBlock(Exit), 1);
  Directive.end();
  Build.make<mlir::cf::BranchOp>(Exit);
}

/// Flang leaves the loop of a directive in branches if anything in it jumps.
void Lowering::lowerContainer(acc::LoopOp Loop) {
  Builder Build(File, Loop);
  SmallVector<BranchLoop> Nest;
  if (Block &Entry = Loop.getBody();
      Entry.getNumSuccessors() == 1 && !isSequential(Loop))
    if (std::optional<BranchLoop> Outer = readBranchLoop(Entry.getSuccessor(0));
        Outer && !Outer->LeavesEarly)
      Nest.push_back(*Outer);
  while (!Nest.empty() && Nest.size() < depthOf(Loop)) {
    std::optional<BranchLoop> Inner = innerLoop(Nest.back(), Nest);
    if (!Inner) {
      Build.warn("only the outer " + Twine(Nest.size()) +
                 " of these loops can be collapsed; the rest run in order");
      break;
    }
    Nest.push_back(*Inner);
  }
  if (!Nest.empty()) {
    markBranchLoops(Nest, Loop);
    Build.moveHere(Loop.getRegion());
    return Loop.erase();
  }
  if (!isSequential(Loop))
    Build.warn("this loop cannot be counted, or control can leave it early, so "
               "it runs in order; add 'seq' to say so");
  if (Block &Entry = Loop.getBody(); Entry.getNumSuccessors() == 1)
    Done.insert(Entry.getSuccessor(0)->getTerminator());
  Extent Body(Loop.getRegion());
  LoopMarker Directive(Build, Body, Loop);
  Directive.describe({});
  Builder Start(File, &Loop.getBody().front());
  Directive.isolatePrivates(Start);
  Directive.around(&Loop.getRegion());
  Loop.erase();
}

void Lowering::lowerPlain(fir::DoLoopOp Loop) {
  Builder Build(File, Loop);
  fir::StoreOp Store = counterStore(Loop);
  Value Counter = Store.getMemref();
  if (!Store.getValue().hasOneUse() || !Loop.getInductionVar().use_empty() ||
      llvm::any_of(Loop->getUsers(), [&](Operation *User) {
        return !isa<fir::StoreOp>(User) || User->getOperand(1) != Counter;
      }))
    return;
  Store.erase();
  for (Operation *User : llvm::make_early_inc_range(Loop->getUsers()))
    User->erase();
  Level Only = levelOf(Build, Counter, Loop.getInitArgs()[0],
                       Loop.getUpperBound(), Loop.getStep());
  if (isa<acc::KernelsOp>(Root)) {
    Extent Body(Loop.getRegion());
    LoopMarker Directive(Build, Body, nullptr);
    Directive.describe(Only);
    Directive.body();
    emitNest(Build, Only, &Directive, Loop.getRegion());
    Directive.end();
  } else {
    emitNest(Build, Only, nullptr, Loop.getRegion());
  }
  Loop.erase();
}

/// The loop that is all that \p Outer holds, and carries the same values.
fir::DoLoopOp innerLoop(fir::DoLoopOp Outer, const Extent &Nest) {
  Block &Body = *Outer.getBody();
  auto Inner = dyn_cast<fir::DoLoopOp>(Body.front());
  if (!Inner || Body.getOperations().size() != 2 || counterStore(Inner) ||
      Inner.getUnordered() != Outer.getUnordered() ||
      !llvm::equal(Inner.getInitArgs(), Outer.getRegionIterArgs()) ||
      !llvm::equal(Inner.getResults(), Body.getTerminator()->getOperands()))
    return {};
  for (Value Part :
       {Inner.getLowerBound(), Inner.getUpperBound(), Inner.getStep()})
    if (Nest.defines(Part))
      return {};
  return Inner;
}

/// Marks a DO CONCURRENT, an array assignment or a reduction intrinsic.
void Lowering::lowerMade(fir::DoLoopOp Loop) {
  Extent Whole(Loop.getRegion());
  cover(Whole);
  SmallVector<fir::DoLoopOp> Nest{Loop};
  while (fir::DoLoopOp Inner = innerLoop(Nest.back(), Whole))
    Nest.push_back(Inner);
  fir::DoLoopOp Last = Nest.back();
  // The twin would not see the terms of a sum that an inner loop keeps.
  if (Loop.getFinalValue() ||
      !llvm::all_of(Loop.getResultTypes(), fir::isa_trivial) ||
      llvm::is_contained(Loop.getResultTypes(),
                         mlir::IntegerType::get(Loop.getContext(), 1)) ||
      (Loop.getNumResults() ? collect<fir::DoLoopOp>(Last).size() > 1
                            : !Loop.getUnordered()))
    return;

  Builder Build(File, Loop), Inside(File, &Last.getBody()->front());
  Builder End(File, Last.getBody()->getTerminator());
  auto MakeVariable = [&](Type Stored, StringRef Name) -> Value {
    Value Memory = Build.local(Stored);
    return Build.make<fir::DeclareOp>(
        Memory.getType(), Memory, Value(), mlir::ValueRange(), Value(), Value(),
        0, Build.getStringAttr(Name), nullptr, nullptr, nullptr);
  };
  SmallVector<Level> Levels;
  for (fir::DoLoopOp Each : Nest) {
    Done.insert(Each);
    Value Index = Each.getInductionVar();
    fir::StoreOp Store = Index.use_empty() ? nullptr : counterStore(Index);
    Value Counter =
        MakeVariable(Build.getI64Type(),
                     Store ? Variable(Build, Store.getMemref()).Name : "index");
    Levels.push_back(levelOf(Build, Counter, Each.getLowerBound(),
                             Each.getUpperBound(), Each.getStep()));
    Index.replaceAllUsesWith(
        Inside.convert(Index.getType(), Inside.load(Counter)));
  }
  SmallVector<Value> Results;
  for (auto [Initial, Carried, Next] :
       llvm::zip(Loop.getInitArgs(), Last.getRegionIterArgs(),
                 Last.getBody()->getTerminator()->getOperands())) {
    Results.push_back(MakeVariable(Initial.getType(), "result"));
    Build.store(Initial, Results.back());
    End.store(Next, Results.back());
    Carried.replaceAllUsesWith(Inside.load(Results.back()));
  }
  Extent Body(Last.getRegion());
  LoopMarker Directive(Build, Body, nullptr);
  Directive.describe(Levels);
  if (Results.empty())
    Directive.add(ClauseKind::Independent);
  Directive.body();
  emitNest(Build, Levels, &Directive, Last.getRegion());
  Directive.end();
  for (auto [Old, Result] : llvm::zip(Loop.getResults(), Results))
    Old.replaceAllUsesWith(Build.load(Result));
  Loop.erase();
}

/// Programs list every counter of a nest as private to its inner loop, and
/// expect the outer ones to keep their values, as with NVIDIA's compiler.
void keepOuterCounters(Unit &File, Operation *Root) {
  llvm::DenseSet<Value> Counters = findCounters(Root);
  for (acc::LoopOp Loop : collect<acc::LoopOp>(Root))
    for (size_t Index = Loop.getPrivateOperands().size(); Index-- > 0;) {
      Value Handle = variableOf(Loop.getPrivateOperands()[Index]);
      if (!Counters.contains(Handle) ||
          llvm::any_of(Handle.getUsers(), [&](Operation *User) {
            return isa<fir::StoreOp>(User) && Loop->isAncestor(User);
          }))
        continue;
      Builder Build(File, Loop);
      Build.warn("'" + Variable(Build, Handle).Name +
                 "' counts another loop, so it keeps its value here in spite "
                 "of 'private'");
      Loop.getPrivateOperandsMutable().erase(Index);
    }
}

void Lowering::run() {
  keepOuterCounters(File, Root);
  bool InKernels = isa<acc::KernelsOp>(Root);
  bool InRegion = !isa<mlir::func::FuncOp>(Root);
  SmallVector<Operation *> Found = collect<Operation *>(Root);
  llvm::erase_if(
      Found,
      std::not_fn(
          llvm::IsaPred<acc::LoopOp, fir::DoLoopOp, mlir::cf::CondBranchOp>));
  for (Operation *Each : Found) {
    if (Done.contains(Each))
      continue;
    if (auto Loop = dyn_cast<acc::LoopOp>(Each)) {
      if (Loop.getLowerbound().empty())
        lowerContainer(Loop);
      else
        lowerCounted(Loop);
    } else if (auto Plain = dyn_cast<fir::DoLoopOp>(Each)) {
      auto Tag = dyn_cast<mlir::NameLoc>(Plain.getLoc());
      bool IsConcurrent = Tag && Tag.getName() == ConcurrentTag;
      if (InRegion && counterStore(Plain))
        lowerPlain(Plain);
      else if (!Covered.contains(Each) &&
               (InKernels || (IsConcurrent && isa<acc::ParallelOp>(Root))))
        lowerMade(Plain);
    } else if (InKernels) {
      if (std::optional<BranchLoop> Loop = readBranchLoop(Each->getBlock());
          Loop && !Loop->LeavesEarly)
        markBranchLoops({*Loop}, nullptr);
    }
  }
}

} // namespace

void lowerLoops(Unit &File, Operation *Root) { Lowering(File, Root).run(); }

} // namespace acctwin::fortran
