// Builds the copy of marked code on which all analysis is done.
#include "compiler-pass/passes/Model.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/Outliner.h"
#include "compiler-pass/passes/Privates.h"
#include "compiler-pass/passes/Types.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace acctwin::pass {

static constexpr StringLiteral ProbeName = "acctwin.probe";
/// Instructions that inlining may add. Calls past it stay opaque.
static constexpr int64_t InliningBudget = 20000;
static constexpr unsigned InliningDepth = 12;

Model::Model(Function &Code, Directives &Found,
             ArrayRef<RegionVariable> Variables, const Bindings &Bound,
             FunctionAnalysisManager &Analyses)
    : Analyses(Analyses), Variables(Variables) {
  ValueToValueMapTy Map;
  Copy = CloneFunction(&Code, Map);
  Copy->removeFnAttr(Attribute::OptimizeNone);
  DenseMap<const Value *, Directive *> Originals;
  for (Directive &Each : Found)
    Originals[Map[Each.Begin]] = &Each;

  bindVariables();
  inlineCalls(Bound);
  Directives Cloned = readDirectives(*Copy);
  for (Directive &Each : Cloned) {
    Directive *Original = Originals.lookup(Each.Begin);
    if (Each.Kind == DirectiveKind::Atomic)
      probeAtomic(Each, Original);
    else if (Original)
      probeReductions(Each, *Original);
    privatize(Each, Side::Model);
    if (Original && !Each.Tests.empty())
      probeLoop(Each, *Original);
  }
  for (Directive &Each : Cloned)
    Each.erase();
  simplify();
  for (Instruction &Each : instructions(*Copy))
    collect(Each);
}

Model::~Model() {
  Module &Unit = *Copy->getParent();
  Analyses.clear(*Copy, Copy->getName());
  Copy->eraseFromParent();
  if (Function *Declared = Unit.getFunction(ProbeName))
    Declared->eraseFromParent();
}

CallInst *Model::addProbe(IRBuilderBase &Build, Probe Added,
                          ArrayRef<Value *> Values, Type *Result) {
  SmallVector<Value *> Operands{Build.getInt64(Probes.size())};
  append_range(Operands, Values);
  CallInst *Call = Build.CreateCall(
      Copy->getParent()->getOrInsertFunction(
          ProbeName,
          FunctionType::get(Result ? Result : Build.getVoidTy(), true)),
      Operands);
  Call->setCannotDuplicate();
  Call->setCannotMerge();
  Call->setDoesNotThrow();
  if (Added.Kind < ProbeKind::AtomicRead)
    Call->setOnlyAccessesInaccessibleMemory();
  Probes.push_back(std::move(Added));
  return Call;
}

static SmallVector<Value *, 2> loadParts(IRBuilderBase &Build, Scalar Kind,
                                         Value *Address) {
  SmallVector<Value *, 2> Parts;
  for (unsigned Part = 0; Part < Kind.parts(); ++Part)
    Parts.push_back(
        Build.CreateLoad(Kind.Part, Kind.partAddress(Build, Address, Part)));
  return Parts;
}

void Model::bindVariables() {
  Arguments.resize(Variables.size());
  for (auto [Index, Variable] : enumerate(Variables)) {
    LoadInst *Address = argumentOf(*Copy, Index);
    Arguments[Index].Memory = Address;
    std::optional<Scalar> Kind = variableType(*Variable.Use);
    if (!Kind)
      continue;
    AllocaInst *Local = bindLocally(*Copy, Index, *Variable.Use);
    Arguments[Index] = {Local, Address->getNextNode()};
    for (BasicBlock &Block : *Copy)
      if (isa<ReturnInst>(Block.getTerminator())) {
        IRBuilder<> Build(Block.getTerminator());
        addProbe(
            Build,
            {ProbeKind::Final, nullptr, nullptr, static_cast<unsigned>(Index)},
            loadParts(Build, *Kind, Local));
      }
  }
}

void Model::inlineCalls(const Bindings &Bound) {
  removeExceptionHandling(*Copy);
  SmallVector<std::pair<CallBase *, unsigned>> Pending;
  for (Instruction &Each : instructions(*Copy))
    if (auto *Call = dyn_cast<CallBase>(&Each))
      Pending.emplace_back(Call, 0);
  int64_t Budget = InliningBudget;
  for (size_t Next = 0; Next < Pending.size(); ++Next) {
    auto [Call, Depth] = Pending[Next];
    Function *Callee = calleeOf(*Call);
    if (!Callee || Callee->getFunctionType() != Call->getFunctionType())
      continue;
    if (classify(*Callee) == Known::Pure) {
      Call->setDoesNotAccessMemory();
      Call->setDoesNotThrow();
      continue;
    }
    Callee = Bound.lookup_or(Callee, Callee);
    Call->setCalledOperand(Callee);
    if (Callee->isDeclaration() || Callee->isInterposable() ||
        Callee->isVarArg() || Depth == InliningDepth ||
        Callee->getInstructionCount() > Budget)
      continue;
    Budget -= Callee->getInstructionCount();
    InlineFunctionInfo Info;
    if (InlineFunction(*Call, Info, false, nullptr, /*InsertLifetime=*/false)
            .isSuccess())
      for (CallBase *Inner : Info.InlinedCallSites)
        Pending.emplace_back(Inner, Depth + 1);
  }
  removeExceptionHandling(*Copy);
  expandGlobalExpressions(*Copy);
}

/// Where a loop only ever stores one constant in a variable that has no value
/// yet, simplifying would else conclude that the loop leaves it alone.
static void giveUnknownValue(Scalar Kind, Value *Address) {
  auto *Local = dyn_cast<AllocaInst>(Address);
  if (!Local)
    return;
  IRBuilder<> Build(Local->getNextNode());
  for (unsigned Part = 0; Part < Kind.parts(); ++Part)
    Build.CreateStore(Build.CreateFreeze(PoisonValue::get(Kind.Part)),
                      Kind.partAddress(Build, Local, Part));
}

void Model::probeLoop(Directive &Cloned, Directive &Original) {
  auto Ranges =
      to_vector(make_pointer_range(Cloned.clauses(ClauseKind::Range)));
  for (auto [Level, Test] : enumerate(Cloned.Tests)) {
    IRBuilder<> Build(Test);
    Value *Counter = Build.getInt64(0);
    if (Level < Ranges.size())
      Counter = Build.CreateLoad(
          Ranges[Level]->flag(key::Pointer)
              ? static_cast<Type *>(Build.getPtrTy())
              : Build.getIntNTy(8 * Ranges[Level]->number(key::Size)),
          Test->getArgOperand(2));
    addProbe(
        Build,
        {ProbeKind::Counter, &Original, nullptr, static_cast<unsigned>(Level)},
        {Counter});
  }
  IRBuilder<> Build(Cloned.Tests.front());
  for (auto [Use, OriginalUse] : zip(Cloned.clauses(ClauseKind::Use),
                                     Original.clauses(ClauseKind::Use))) {
    if (std::optional<Scalar> Kind = variableType(Use)) {
      giveUnknownValue(*Kind, Use.operand(0));
      addProbe(Build, {ProbeKind::Scalar, &Original, &OriginalUse},
               loadParts(Build, *Kind, Use.operand(0)));
    } else {
      addProbe(Build, {ProbeKind::Memory, &Original, &OriginalUse},
               {Use.operand(0)});
    }
  }
}

void Model::probeReductions(Directive &Cloned, Directive &Original) {
  IRBuilder<> Build(Cloned.Body);
  for (auto [Item, OriginalItem] :
       zip(Cloned.clauses(ClauseKind::Reduction),
           Original.clauses(ClauseKind::Reduction))) {
    Value *Address = Item.operand(0);
    if (variableType(Item) && isa<AllocaInst>(Address) &&
        !Item.is(abi::Category::Pointer))
      continue;
    if (Item.is(abi::Category::Pointer))
      Address = Build.CreateLoad(Build.getPtrTy(), Address);
    addProbe(Build, {ProbeKind::Reduced, &Original, &OriginalItem}, {Address});
  }
}

void Model::probeAtomic(Directive &Cloned, Directive *Original) {
  const Clause &Target = *Cloned.find(ClauseKind::Target);
  IRBuilder<> Build(Cloned.Body);
  Type *Stored = cast<AllocaInst>(Target.operand(1))->getAllocatedType();
  // All probes share one declaration, so the value travels as an integer.
  Type *Bits = Build.getIntNTy(8 * Target.number(key::Size));
  Probe Added{ProbeKind::AtomicRead, Original, nullptr, 0, Target};
  Build.CreateStore(addProbe(Build, Added, {Target.operand(0)}, Bits),
                    Target.operand(1));
  if (!Target.flag(key::Writes))
    return;
  Added.Kind = ProbeKind::AtomicWrite;
  for (CallInst *End : Cloned.Ends) {
    Build.SetInsertPoint(End);
    addProbe(Build, Added,
             {Target.operand(0), Build.CreateLoad(Stored, Target.operand(1))});
  }
}

void Model::simplify() {
  auto Run = [&](auto Pass) {
    Analyses.invalidate(*Copy, Pass.run(*Copy, Analyses));
  };
  // The second round sees through pointers to locals that the first exposed.
  for (int Round = 0; Round < 2; ++Round) {
    Run(SROAPass(SROAOptions::PreserveCFG));
    Run(EarlyCSEPass());
    Run(SimplifyCFGPass());
  }
  Dominators.recalculate(*Copy);
  Loops.analyze(Dominators);
}

void Model::tidy(Function &Made) const {
  Analyses.invalidate(Made, EarlyCSEPass().run(Made, Analyses));
  Analyses.invalidate(Made, DCEPass().run(Made, Analyses));
}

const Probe *Model::asProbe(const Value *Candidate) const {
  const auto *Call = dyn_cast<CallInst>(Candidate);
  if (!Call || Call->getCalledOperand()->getName() != ProbeName)
    return nullptr;
  return &Probes[cast<ConstantInt>(Call->getArgOperand(0))->getZExtValue()];
}

void Model::collect(Instruction &Each) {
  auto Bytes = [&](uint64_t Count) {
    return ConstantInt::get(Type::getInt64Ty(Each.getContext()), Count);
  };
  if (isa<LoadInst, StoreInst>(Each)) {
    Accesses.push_back(
        {&Each, getLoadStorePointerOperand(&Each),
         Bytes(Each.getDataLayout().getTypeStoreSize(getLoadStoreType(&Each))),
         isa<StoreInst>(Each)});
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Each)) {
    Accesses.push_back({&Each, Each.getOperand(0), nullptr, true});
  } else if (auto *Fill = dyn_cast<MemIntrinsic>(&Each)) {
    Accesses.push_back({&Each, Fill->getDest(), Fill->getLength(), true});
    if (auto *Move = dyn_cast<MemTransferInst>(Fill))
      Accesses.push_back({&Each, Move->getSource(), Move->getLength(), false});
  } else if (const Probe *Seen = asProbe(&Each)) {
    Probe &Found = Probes[Seen - Probes.data()];
    Found.Call = cast<CallInst>(&Each);
    Live.push_back(&Found);
    if (Found.Kind >= ProbeKind::AtomicRead)
      Accesses.push_back({&Each, Found.value(),
                          Bytes(Found.Atomic.number(key::Size)),
                          Found.Kind == ProbeKind::AtomicWrite});
  } else if (auto *Call = dyn_cast<CallBase>(&Each)) {
    Known Kind = classify(*Call);
    if (Kind == Known::Memory) {
      for (Value *Operand : Call->args())
        if (Operand->getType()->isPointerTy())
          Accesses.push_back({&Each, Operand, nullptr, true});
    } else if (Kind != Known::Pure && Kind != Known::Stops &&
               !isa<IntrinsicInst>(Call)) {
      Opaque.push_back(Call);
    }
  }
}

const Loop *Model::loopOf(const Directive &Marked, unsigned Level) const {
  for (const Probe *Each : Live)
    if (Each->Kind == ProbeKind::Counter && Each->Owner == &Marked &&
        Each->Detail == Level)
      return Loops.getLoopFor(Each->Call->getParent());
  return nullptr;
}

std::optional<unsigned> Model::variableAt(const Value *Base) const {
  for (auto [Index, Each] : enumerate(Arguments))
    if (Base == (Variables[Index].Use->is(abi::Category::Pointer)
                     ? Each.Initial
                     : Each.Memory))
      return Index;
  return std::nullopt;
}

std::optional<unsigned> Model::variableHolding(const Value *Initial) const {
  for (auto [Index, Each] : enumerate(Arguments))
    if (Initial == Each.Initial)
      return Index;
  return std::nullopt;
}

SmallVector<const Value *, 2> basesOf(const Value *Address) {
  SmallVector<const Value *, 2> Bases;
  getUnderlyingObjects(Address, Bases, nullptr, /*MaxLookup=*/0);
  return Bases;
}

} // namespace acctwin::pass
