// A write that steps evenly through its loops is told once, before them. Any
// other marks a card, unless that might keep its loop from being vectorised.
#include "compiler-pass/passes/WriteMarks.h"
#include "acctwin/abi/Runtime.h"
#include "acctwin/abi/Writes.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

#include <set>

namespace acctwin::pass {
namespace {

struct Write {
  Instruction *At;
  Value *Address = nullptr; ///< Null if it may be anywhere.
  Value *Size = nullptr;
  uint64_t Alignment = 1;
};

/// An abi::Sweep, and where it can be computed.
struct Sweep {
  Instruction *At;
  SmallVector<const SCEV *> Fields;

  size_t levels() const { return (Fields.size() / 2) - 1; }
};

bool isRuntimeCall(const Value *Candidate, StringRef Name) {
  const auto *Call = dyn_cast<CallBase>(Candidate);
  return Call && Call->getCalledOperand()->getName() == Name;
}

bool isPrivate(const Value *Address) {
  SmallVector<const Value *, 2> Bases;
  getUnderlyingObjects(Address, Bases, nullptr, /*MaxLookup=*/0);
  return all_of(Bases, [](const Value *Base) {
    return isa<AllocaInst>(Base) ||
           isRuntimeCall(Base, "__acctwin_private_allocate");
  });
}

/// Whether \p Call may write a program's data and not tell. A twin ends before
/// it would call, through a pointer, a function that is no twin.
bool writesUntold(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  if (!Callee)
    return Call.isInlineAsm();
  StringRef Name = Callee->getName();
  if (Callee->hasFnAttribute(TwinAttribute) ||
      Name.ends_with(abi::TwinSuffix) || Call.isLifetimeStartOrEnd() ||
      Call.onlyAccessesInaccessibleMemory() || Call.doesNotReturn() ||
      Call.getIntrinsicID() == Intrinsic::stackrestore)
    return false;
  Known Kind = classify(*Callee);
  if (Kind == Known::Pure || (Kind == Known::Runtime && !Callee->isIntrinsic()))
    return false;
  // Flang's runtime follows the descriptors that it is given.
  return any_of(Call.args(), [&](const Value *Operand) {
    return Operand->getType()->isPtrOrPtrVectorTy() &&
           (Kind == Known::No || !isPrivate(Operand));
  });
}

std::optional<Write> writeOf(Instruction &Each) {
  if (!Each.mayWriteToMemory() || isa<LoadInst, FenceInst>(Each))
    return std::nullopt;
  Write Found{&Each};
  if (auto *Fill = dyn_cast<MemIntrinsic>(&Each)) {
    Found = {&Each, Fill->getDest(), Fill->getLength()};
  } else if (auto *Call = dyn_cast<CallBase>(&Each)) {
    if (!writesUntold(*Call))
      return std::nullopt;
  } else if (std::optional Place = MemoryLocation::getOrNone(&Each);
             Place && Place->Size.hasValue()) {
    Found = {&Each, const_cast<Value *>(Place->Ptr),
             ConstantInt::get(Type::getInt64Ty(Each.getContext()),
                              Place->Size.getValue()),
             isa<StoreInst>(Each) ? getLoadStoreAlignment(&Each).value() : 1};
  }
  if (Found.Address && isPrivate(Found.Address))
    return std::nullopt;
  return Found;
}

bool isLoadedIn(const Loop &Within, Value *Address) {
  SetVector<Value *> Steps;
  Steps.insert(Address);
  for (size_t Next = 0; Next < Steps.size(); ++Next) {
    auto *Step = dyn_cast<Instruction>(Steps[Next]);
    if (!Step || !Within.contains(Step))
      continue;
    if (isa<LoadInst, CallBase>(Step))
      return true;
    Steps.insert_range(Step->operand_values());
  }
  return false;
}

/// Takes a 32-bit subscript not to wrap, which LLVM forgets as it reassociates.
/// One that did would span gigabytes, and its writes be found as strays.
struct SubscriptWidener : SCEVRewriteVisitor<SubscriptWidener> {
  using SCEVRewriteVisitor::SCEVRewriteVisitor;

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): LLVM's way.
  const SCEV *visitSignExtendExpr(const SCEVSignExtendExpr *Wide) {
    return widen(Wide);
  }
  const SCEV *visitZeroExtendExpr(const SCEVZeroExtendExpr *Wide) {
    return widen(Wide);
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
  const SCEV *widen(const SCEVIntegralCastExpr *Wide) {
    const auto *Steps = dyn_cast<SCEVAddRecExpr>(Wide->getOperand());
    if (!Steps || !Steps->isAffine() || !Steps->getType()->isIntegerTy(32))
      return Wide;
    return SE.getAddRecExpr(
        visit(SE.getCastExpr(Wide->getSCEVType(), Steps->getStart(),
                             Wide->getType())),
        SE.getSignExtendExpr(Steps->getOperand(1), Wide->getType()),
        Steps->getLoop(), SCEV::FlagAnyWrap);
  }
};

/// Scalar evolution would see through them, and then refuse to compute them
/// again for fear of a zero.
void hideQuotients(Function &Code) {
  for (Instruction &Each : make_early_inc_range(instructions(Code)))
    if ((Each.getOpcode() == Instruction::UDiv ||
         Each.getOpcode() == Instruction::URem) &&
        !isa<Constant>(Each.getOperand(1))) {
      auto *Hidden = new FreezeInst(&Each, "", std::next(Each.getIterator()));
      Each.replaceUsesWithIf(
          Hidden, [&](const Use &By) { return By.getUser() != Hidden; });
    }
}

class Marker {
public:
  Marker(Function &Code, FunctionAnalysisManager &Analyses)
      : Code(Code), Loops(Analyses.getResult<LoopAnalysis>(Code)),
        Evolution(Analyses.getResult<ScalarEvolutionAnalysis>(Code)),
        Expander(Evolution, "writes", /*PreserveLCSSA=*/false),
        Build(Code.getContext()) {
    for (Loop *Outermost : to_vector(Loops))
      simplifyLoop(Outermost, &Analyses.getResult<DominatorTreeAnalysis>(Code),
                   &Loops, &Evolution,
                   &Analyses.getResult<AssumptionAnalysis>(Code), nullptr,
                   /*PreserveLCSSA=*/false);
  }

  void mark(const Write &Each);

private:
  const SCEV *widen(const SCEV *Number) {
    return Evolution.getTruncateOrZeroExtend(Number, Build.getInt64Ty());
  }
  bool hoist(Sweep &Writes, const Loop &OutOf);
  bool mayBeVectorised(const Write &Each);
  void tell(const Sweep &Writes);
  void markCard(Value *Address);
  void tellAnywhere(Instruction &At);

  Function &Code;
  LoopInfo &Loops;
  ScalarEvolution &Evolution;
  SCEVExpander Expander;
  IRBuilder<> Build;
  Value *Cards = nullptr;
  AllocaInst *Buffer = nullptr;
  SmallPtrSet<Instruction *, 8> ToldAnywhere;
  std::set<std::pair<Instruction *, SmallVector<const SCEV *>>> Told;
};

bool Marker::hoist(Sweep &Writes, const Loop &OutOf) {
  if (!OutOf.getLoopPreheader())
    return false;
  Sweep Wider{OutOf.getLoopPreheader()->getTerminator(), Writes.Fields};
  if (const auto *Steps = dyn_cast<SCEVAddRecExpr>(Writes.Fields[0]);
      Steps && Steps->getLoop() == &OutOf) {
    const SCEV *Repeats = Evolution.getSymbolicMaxBackedgeTakenCount(&OutOf);
    if (isa<SCEVCouldNotCompute>(Repeats) ||
        Writes.levels() == abi::Sweep::MostLevels)
      return false;
    Wider.Fields[0] = Steps->getStart();
    Wider.Fields.push_back(Steps->getStepRecurrence(Evolution));
    Wider.Fields.push_back(Evolution.getAddExpr(
        widen(Repeats), Evolution.getOne(Build.getInt64Ty())));
  }
  if (!all_of(Wider.Fields, [&](const SCEV *Field) {
        return Evolution.isLoopInvariant(Field, &OutOf) &&
               Expander.isSafeToExpandAt(Field, Wider.At);
      }))
    return false;
  Writes = std::move(Wider);
  return true;
}

bool Marker::mayBeVectorised(const Write &Each) {
  const Loop *Within = Loops.getLoopFor(Each.At->getParent());
  SmallVector<const SCEVPredicate *> Assumed;
  return Within && Within->isInnermost() &&
         !isLoadedIn(*Within, Each.Address) &&
         !isa<SCEVCouldNotCompute>(
             Evolution.getPredicatedBackedgeTakenCount(Within, Assumed));
}

void Marker::tell(const Sweep &Writes) {
  if (!Told.emplace(Writes.At, Writes.Fields).second)
    return;
  if (!Buffer)
    Buffer = makeLocal(Code, sizeof(abi::Sweep));
  for (auto [Index, Field] : enumerate(Writes.Fields)) {
    Value *Number = Expander.expandCodeFor(Field, nullptr, Writes.At);
    Build.SetInsertPoint(Writes.At);
    // A loop that does not run may have left a value undefined.
    Number = Build.CreateFreeze(Number);
    // As an integer, so that the twin's memory does not seem to escape.
    if (Number->getType()->isPointerTy())
      Number = Build.CreatePtrToAddr(Number);
    Build.CreateStore(
        Number, Build.CreateConstGEP1_64(Build.getInt64Ty(), Buffer, Index));
  }
  callRuntime(Build, "twin_writes", Build.getVoidTy(),
              {Buffer, Build.getInt64(Writes.levels())})
      ->setMemoryEffects(MemoryEffects::argMemOnly(ModRefInfo::Ref) |
                         MemoryEffects::inaccessibleMemOnly());
}

void Marker::markCard(Value *Address) {
  Value *Number = Build.CreateAnd(
      Build.CreateLShr(Build.CreatePtrToAddr(Address), abi::CardShift),
      abi::CardCount - 1);
  Build.CreateStore(Build.getInt8(1), Build.CreatePtrAdd(Cards, Number))
      ->setAtomic(AtomicOrdering::Unordered);
}

void Marker::tellAnywhere(Instruction &At) {
  Instruction *Before = &At;
  for (const Loop *Each = Loops.getLoopFor(At.getParent());
       Each && Each->getLoopPreheader(); Each = Each->getParentLoop())
    Before = Each->getLoopPreheader()->getTerminator();
  Build.SetInsertPoint(Before);
  if (ToldAnywhere.insert(Before).second)
    callRuntime(Build, "twin_writes_anywhere", Build.getVoidTy())
        ->setOnlyAccessesInaccessibleMemory();
}

void Marker::mark(const Write &Each) {
  if (!Each.Address)
    return tellAnywhere(*Each.At);
  Sweep Writes{Each.At,
               {Evolution.getUnknown(Each.Address),
                widen(Evolution.getUnknown(Each.Size))}};
  Sweep Hoisted{
      Each.At,
      {SubscriptWidener(Evolution).visit(Evolution.getSCEV(Each.Address)),
       widen(Evolution.getSCEV(Each.Size))}};
  for (const Loop *Within = Loops.getLoopFor(Each.At->getParent());
       Within && hoist(Hoisted, *Within); Within = Within->getParentLoop())
    Writes = Hoisted;
  auto *Size = dyn_cast<ConstantInt>(Each.Size);
  if (Writes.At != Each.At || !Size ||
      Size->getZExtValue() > 1U << abi::CardShift)
    return tell(Writes);
  if (mayBeVectorised(Each))
    return tellAnywhere(*Each.At);

  if (!Cards) {
    Build.SetInsertPointPastAllocas(&Code);
    CallInst *Call = callRuntime(Build, "twin_cards", Build.getPtrTy());
    Call->setOnlyAccessesInaccessibleMemory();
    Call->addRetAttr(Attribute::NoAlias);
    Cards = Call;
  }
  Build.SetInsertPoint(Each.At);
  markCard(Each.Address);
  if (Each.Alignment < Size->getZExtValue())
    markCard(Build.CreatePtrAdd(Each.Address,
                                Build.getInt64(Size->getZExtValue() - 1)));
}

} // namespace

bool markWrites(Module &Unit, FunctionAnalysisManager &Analyses) {
  SmallVector<Function *> Twins;
  for (Function &Code : Unit)
    if (Code.hasFnAttribute(TwinAttribute) && !Code.isDeclaration())
      Twins.push_back(&Code);
  for (Function *Code : Twins) {
    if (!Code->onlyReadsMemory())
      Code->removeFnAttr(Attribute::Memory);
    hideQuotients(*Code);
    Analyses.invalidate(*Code, PreservedAnalyses::allInSet<CFGAnalyses>());
    Marker Marks(*Code, Analyses);
    SmallVector<Write> Writes;
    for (Instruction &Each : instructions(*Code))
      if (std::optional<Write> Found = writeOf(Each))
        Writes.push_back(*Found);
    for (const Write &Each : Writes)
      Marks.mark(Each);
  }
  return !Twins.empty();
}

} // namespace acctwin::pass
