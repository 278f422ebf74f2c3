// Outlines compute regions, and lists what they take from the host.
#include "compiler-pass/passes/Region.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Outliner.h"
#include "compiler-pass/passes/Types.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace acctwin::pass {

/// Must run before any region leaves the function, since a later region reads a
/// scalar only if its code does so before writing it.
static Liveness livenessAfter(Directive &Construct, Value *Address,
                              const SmallPtrSetImpl<Value *> &Mapped) {
  for (CallInst *End : Construct.Ends)
    if (isReadBeforeWritten(Address, End))
      return Liveness::Read;
  auto *Local = dyn_cast<AllocaInst>(Address);
  return Local && isSimpleVariable(*Local) && !Mapped.contains(Local)
             ? Liveness::Dead
             : Liveness::Unknown;
}

static SmallPtrSet<Value *, 16> mappedVariables(Directives &Found) {
  SmallPtrSet<Value *, 16> Mapped;
  for (Directive &Each : Found)
    for (Clause &Item : Each.Clauses)
      if (Item.size() && Item.Kind != ClauseKind::Use &&
          !abi::isPrivatizing(Item.Kind))
        Mapped.insert(Item.operand(0));
  return Mapped;
}

static Clause *findUse(Directive &Construct, Value *Address) {
  for (Clause &Use : Construct.clauses(ClauseKind::Use))
    if (isSameAddress(Use.operand(0), Address))
      return &Use;
  return nullptr;
}

/// Makes each `firstprivate` the use of its variable, so that the runtime takes
/// a snapshot of just what it names.
static void mergeFirstPrivates(Directive &Construct) {
  for (Clause &Item :
       make_early_inc_range(Construct.clauses(ClauseKind::FirstPrivate))) {
    if (Clause *Implicit = findUse(Construct, Item.operand(0)))
      Construct.remove(*Implicit);
    Construct.add(ClauseKind::Use, Item.Keys, Item.operands())
        .Keys.set(key::FirstPrivate, true);
    // Every gang has its own copy of these anyway.
    if (Item.is(abi::Category::Pointer) ? Item.flag(key::Unsized)
                                        : variableType(Item).has_value())
      Construct.remove(Item);
  }
}

static void addGangDirective(Directive &Construct, ArrayRef<Value *> Roots) {
  Directive Gang =
      makeDirective(DirectiveKind::Gang,
                    KeyValues{{key::File, Construct.text(key::File).str()},
                              {key::Line, Construct.number(key::Line)}},
                    &Construct.extent().front()->front(),
                    to_vector_of<Instruction *>(Construct.Ends));
  for (Clause &Item : make_early_inc_range(Construct.Clauses)) {
    if (!abi::isPrivatizing(Item.Kind))
      continue;
    SmallVector<Value *> Operands = Item.operands();
    Operands[0] = recomputeAddress(Operands[0], Roots, Gang.Body);
    Gang.add(Item.Kind, Item.Keys, Operands);
    Construct.remove(Item);
  }
}

static void addCapture(Region &Made, const Capture &Hidden) {
  KeyValues Keys = describeVariable("a temporary", Hidden.Stored,
                                    Made.Body->getDataLayout());
  Keys.set(key::FirstPrivate, Hidden.ByValue);
  if (Hidden.Stored->isPointerTy())
    Keys.set(key::Category, abi::Category::Pointer);
  Made.Variables.push_back(
      {&Made.Construct->add(ClauseKind::Use, std::move(Keys), {Hidden.Address}),
       Liveness::Unknown, Hidden.ByValue});
}

static Region listVariables(Directive &Construct,
                            const SmallPtrSetImpl<Value *> &Mapped) {
  mergeFirstPrivates(Construct);
  Region Made{&Construct};
  for (Clause &Use : make_early_inc_range(Construct.clauses(ClauseKind::Use))) {
    // A constant is the same in every memory.
    if (auto *Global = dyn_cast<GlobalVariable>(Use.operand(0));
        Global && Global->isConstant() && Global->hasDefinitiveInitializer() &&
        !Global->getInitializer()->needsRelocation() &&
        !Use.flag(key::FirstPrivate)) {
      Construct.remove(Use);
      continue;
    }
    Made.Variables.push_back(
        {&Use,
         variableType(Use) ? livenessAfter(Construct, Use.operand(0), Mapped)
                           : Liveness::Unknown,
         Use.flag(key::FirstPrivate)});
  }
  return Made;
}

static void outlineRegion(Region &Made) {
  Directive &Construct = *Made.Construct;
  SmallVector<Value *> Addresses;
  for (const RegionVariable &Variable : Made.Variables)
    Addresses.push_back(
        Variable.Use->flag(key::Indirect)
            ? PoisonValue::get(Variable.Use->operand(0)->getType())
            : Variable.Use->operand(0));
  addGangDirective(Construct, Addresses);
  Outlined Result = outline(Construct, Addresses, {},
                            Construct.Body->getFunction()->getName() + ".line" +
                                Twine(Construct.number(key::Line)));
  Made.Body = Result.Code;
  for (const Capture &Hidden : Result.Captures)
    addCapture(Made, Hidden);
}

/// No exception leaves a region. The handlers that go with this may hold
/// markers, so the directives are read again.
static void cutHandlers(Directives &Found) {
  Function &Code = *Found.front().Begin->getFunction();
  for (Directive &Each : Found)
    if (abi::isCompute(Each.Kind))
      for (BasicBlock *Block : Each.extent())
        if (auto *Invoke = dyn_cast<InvokeInst>(Block->getTerminator()))
          changeToCall(Invoke);
  if (EliminateUnreachableBlocks(Code))
    Found = readDirectives(Code);
}

std::vector<Region> outlineRegions(Directives &Found) {
  if (!Found.empty())
    cutHandlers(Found);
  SmallPtrSet<Value *, 16> Mapped = mappedVariables(Found);
  SmallPtrSet<const Directive *, 16> Inside;
  std::vector<Region> Regions;
  for (Directive &Each : Found) {
    if (Each.Parent &&
        (abi::isCompute(Each.Parent->Kind) || Inside.contains(Each.Parent))) {
      Inside.insert(&Each);
    } else if (abi::isCompute(Each.Kind)) {
      Regions.push_back(listVariables(Each, Mapped));
      Each.Keys.set(key::Ordinal, Regions.size());
    }
  }
  Found.remove_if(
      [&](const Directive &Each) { return Inside.contains(&Each); });
  for (Region &Each : Regions)
    outlineRegion(Each);
  return Regions;
}

AllocaInst *bindLocally(Function &Body, unsigned Index, const Clause &Use) {
  Scalar Kind = *variableType(Use);
  LoadInst *Address = argumentOf(Body, Index);
  AllocaInst *Local = makeLocal(
      Body, Kind.IsComplex ? ArrayType::get(Kind.Part, 2) : Kind.Part);
  Address->replaceAllUsesWith(Local);
  IRBuilder<> Build(Address->getNextNode());
  for (unsigned Part = 0; Part < Kind.parts(); ++Part) {
    LoadInst *Initial =
        Build.CreateLoad(Kind.Part, Kind.partAddress(Build, Address, Part));
    markOwn(*Initial);
    Build.CreateStore(Initial, Kind.partAddress(Build, Local, Part));
  }
  return Local;
}

} // namespace acctwin::pass
