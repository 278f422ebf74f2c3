// Finds what a loop does with each scalar from outside it.
//
// A scalar that a loop changes is a phi in its header. What uses that phi says
// whether an iteration reads the value of the one before, and how.
#include "compiler-pass/passes/Scalars.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/Types.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

namespace acctwin::pass {
using abi::Operator;

namespace {

bool isAnalysisOnly(const Model &Analysed, const User *Each) {
  const Probe *Found = Analysed.asProbe(Each);
  return Found && Found->Kind < ProbeKind::AtomicRead;
}

/// Whether \p Each only chooses between its value and others.
bool passesOn(const Use &Each) {
  return isa<PHINode>(Each.getUser()) ||
         (isa<SelectInst>(Each.getUser()) && Each.getOperandNo() != 0);
}

/// Calls \p Visit on each instruction that gets the value of \p Start
/// unchanged.
/// \p Follow picks the users to look at.
void forEachReader(const Instruction *Start,
                   function_ref<bool(const Instruction *)> Follow,
                   function_ref<void(const Instruction *)> Visit) {
  SetVector<const Instruction *> Copies;
  Copies.insert(Start);
  for (size_t Next = 0; Next < Copies.size(); ++Next)
    for (const Use &Each : Copies[Next]->uses()) {
      const auto *Reader = cast<Instruction>(Each.getUser());
      if (Next == 0 && !Follow(Reader))
        continue;
      if (passesOn(Each))
        Copies.insert(Reader);
      else
        Visit(Reader);
    }
}

/// Recognises a value that each iteration only folds terms into.
class ReductionMatcher {
public:
  ReductionMatcher(const Model &Analysed, const Loop &Natural, Scalar Kind)
      : Analysed(Analysed), Natural(Natural), Kind(Kind) {}

  std::optional<Operator> match(const PHINode *Start);

private:
  std::optional<Operator> matchLogical(const PHINode *Start) const;
  std::pair<const Instruction *, Operator>
  shortCircuit(const BranchInst *Branch) const;
  const Instruction *onlyReader(const Value *Each) const;
  bool accept(const Instruction *Step);
  bool acceptCall(const CallBase *Call);
  bool acceptSelect(const SelectInst *Select);
  bool uses(Operator Found, const Value *Left, const Value *Right);
  bool has(const Value *Each) const { return Chain.contains(Each); }

  const Model &Analysed;
  const Loop &Natural;
  Scalar Kind;
  /// Everything in the loop that depends on the running value.
  SetVector<const Value *> Chain;
  std::optional<Operator> Result;
};

/// Strips the casts that keep values in their order.
const Value *withoutCasts(const Value *Each) {
  while (isa<SExtInst, ZExtInst, FPExtInst, FPTruncInst, SIToFPInst>(Each))
    Each = cast<CastInst>(Each)->getOperand(0);
  return Each;
}

/// One operand must be the running value, and the other a term.
bool ReductionMatcher::uses(Operator Found, const Value *Left,
                            const Value *Right) {
  if (has(Left) == has(Right) || (Result && Result != Found))
    return false;
  Result = Found;
  return true;
}

bool ReductionMatcher::acceptCall(const CallBase *Call) {
  const Function *Callee = calleeOf(*Call);
  StringRef Name =
      Callee && classify(*Callee) == Known::Pure ? Callee->getName() : "";
  if (Name.starts_with("llvm.fmuladd") || Name.starts_with("llvm.fma."))
    return !has(Call->getArgOperand(0)) && !has(Call->getArgOperand(1)) &&
           uses(Operator::Add, Call->getArgOperand(0), Call->getArgOperand(2));
  if (Call->arg_size() != 2 || !(Name.contains("max") || Name.contains("min")))
    return false;
  return uses(Name.contains("max") ? Operator::Max : Operator::Min,
              Call->getArgOperand(0), Call->getArgOperand(1));
}

bool ReductionMatcher::acceptSelect(const SelectInst *Select) {
  const Value *IfTrue = Select->getTrueValue();
  const Value *IfFalse = Select->getFalseValue();
  if (!has(Select->getCondition()))
    return has(IfTrue) && has(IfFalse);
  const auto *Test = dyn_cast<CmpInst>(Select->getCondition());
  if (!Test || Test->isEquality())
    return false;
  const Value *Left = withoutCasts(Test->getOperand(0));
  const Value *Right = withoutCasts(Test->getOperand(1));
  CmpInst::Predicate Relation = Test->getPredicate();
  if (Left != withoutCasts(IfTrue)) {
    std::swap(Left, Right);
    Relation = CmpInst::getSwappedPredicate(Relation);
  }
  // The comparison must order values as the variable's own type does.
  if (isa<ICmpInst>(Test) && Test->isSigned() != Kind.IsSigned &&
      !isa<ZExtInst>(Test->getOperand(has(Test->getOperand(0)) ? 0 : 1)))
    return false;
  for (const Value *Each : {Left, Right})
    if (Kind.Part->isIntegerTy() && !isa<Constant>(Each) &&
        Each->getType()->getScalarSizeInBits() >
            Kind.Part->getScalarSizeInBits())
      return false;
  bool Greater = CmpInst::getPredicateName(Relation)[1] == 'g';
  return Left == withoutCasts(IfTrue) && Right == withoutCasts(IfFalse) &&
         uses(Greater ? Operator::Max : Operator::Min, IfTrue, IfFalse);
}

bool ReductionMatcher::accept(const Instruction *Step) {
  auto Binary = [&](Operator Found) {
    return uses(Found, Step->getOperand(0), Step->getOperand(1));
  };
  switch (Step->getOpcode()) {
  case Instruction::PHI:
    return all_of(Step->operands(), [&](const Use &Incoming) {
      return has(Incoming) ||
             !Natural.contains(cast<PHINode>(Step)->getIncomingBlock(Incoming));
    });
  case Instruction::Sub:
  case Instruction::FSub:
    return has(Step->getOperand(0)) && Binary(Operator::Add);
  case Instruction::Add:
  case Instruction::FAdd:
    return Binary(Operator::Add);
  case Instruction::Mul:
  case Instruction::FMul:
    return Binary(Operator::Multiply);
  case Instruction::And:
    return Binary(Operator::BitAnd);
  case Instruction::Or:
    return Binary(Operator::BitOr);
  case Instruction::Xor:
    return Binary(Operator::BitXor);
  case Instruction::Select:
    return acceptSelect(cast<SelectInst>(Step));
  case Instruction::ICmp:
  case Instruction::FCmp:
    return all_of(Step->users(), IsaPred<SelectInst>);
  case Instruction::Call:
    return acceptCall(cast<CallBase>(Step));
  default:
    return isa<FPExtInst, FPTruncInst, SExtInst, ZExtInst, TruncInst>(Step) &&
           Step->getType()->getScalarSizeInBits() >=
               Kind.Part->getScalarSizeInBits();
  }
}

/// The loop's one instruction that reads \p Each; null if there is not just
/// one.
const Instruction *ReductionMatcher::onlyReader(const Value *Each) const {
  SmallVector<const Instruction *> Readers;
  for (const User *Reader : Each->users())
    if (Natural.contains(cast<Instruction>(Reader)) &&
        !isAnalysisOnly(Analysed, Reader))
      Readers.push_back(cast<Instruction>(Reader));
  return Readers.size() == 1 ? Readers.front() : nullptr;
}

/// The result and the operator of the `&&` or `||` that \p Branch starts. The
/// result is null if it is neither, or if what it skips has effects.
std::pair<const Instruction *, Operator>
ReductionMatcher::shortCircuit(const BranchInst *Branch) const {
  for (unsigned Way : {0, 1}) {
    auto Merged = Branch->getSuccessor(Way)->phis();
    if (!hasSingleElement(Merged) ||
        Merged.begin()->getIncomingValueForBlock(Branch->getParent()) !=
            ConstantInt::getBool(Branch->getContext(), Way == 0))
      continue;
    SmallVector<BasicBlock *> Skipped;
    Analysed.dominators().getDescendants(Branch->getSuccessor(1 - Way),
                                         Skipped);
    if (none_of(Skipped, [](const BasicBlock *Block) {
          return any_of(*Block, std::mem_fn(&Instruction::mayHaveSideEffects));
        }))
      return {&*Merged.begin(), Way == 0 ? Operator::Or : Operator::And};
  }
  return {};
}

/// Recognises `x = x && term` and `x = x || term`.
std::optional<Operator>
ReductionMatcher::matchLogical(const PHINode *Start) const {
  using namespace PatternMatch;
  using PatternMatch::match;
  const Instruction *Truth = onlyReader(Start);
  bool IsTruth =
      Truth &&
      (match(Truth, m_SpecificICmp(CmpInst::ICMP_NE, m_Value(), m_Zero())) ||
       (Kind.IsBoolean && isa<TruncInst>(Truth)));
  const Instruction *Combined = IsTruth ? onlyReader(Truth) : nullptr;
  if (!Combined)
    return std::nullopt;
  Operator Found =
      match(Combined, m_LogicalOr()) ? Operator::Or : Operator::And;
  if (const auto *Branch = dyn_cast<BranchInst>(Combined))
    std::tie(Combined, Found) = shortCircuit(Branch);
  else if (!match(Combined, m_LogicalOp()))
    return std::nullopt;
  const Instruction *Next = Combined ? onlyReader(Combined) : nullptr;
  if (!isa_and_present<ZExtInst>(Next) || onlyReader(Next) != Start)
    return std::nullopt;
  return Found;
}

std::optional<Operator> ReductionMatcher::match(const PHINode *Start) {
  if (std::optional<Operator> Logical = matchLogical(Start))
    return Logical;
  Chain.insert(Start);
  for (size_t Next = 0; Next < Chain.size(); ++Next)
    for (const User *Each : Chain[Next]->users())
      if (Natural.contains(cast<Instruction>(Each)) &&
          !isAnalysisOnly(Analysed, Each))
        Chain.insert(Each);
  for (const Value *Step : Chain) {
    // Another variable's phi would keep a partial result.
    const auto *Phi = dyn_cast<PHINode>(Step);
    if ((Phi && Phi != Start && Phi->getParent() == Start->getParent()) ||
        !accept(cast<Instruction>(Step)))
      return std::nullopt;
  }
  return Result;
}

/// Whether an iteration reads what was in \p Start as it began.
bool isCarried(const Model &Analysed, const Loop &Natural,
               const PHINode *Start) {
  SetVector<const Value *> Copies;
  Copies.insert(Start);
  for (size_t Next = 0; Next < Copies.size(); ++Next)
    for (const Use &Each : Copies[Next]->uses()) {
      const auto *Reader = cast<Instruction>(Each.getUser());
      if (!Natural.contains(Reader) || isAnalysisOnly(Analysed, Reader))
        continue;
      if (!passesOn(Each) || (Reader != Start && isa<PHINode>(Reader) &&
                              Reader->getParent() == Start->getParent()))
        return true;
      Copies.insert(Reader);
    }
  return false;
}

bool comesBack(const Loop &Natural, const PHINode *Start) {
  SetVector<const Value *> Sources;
  for (const Use &Each : Start->incoming_values())
    if (!Natural.contains(Start->getIncomingBlock(Each)))
      Sources.insert(Each);
  for (size_t Next = 0; Next < Sources.size(); ++Next)
    if (const auto *Step = dyn_cast<Instruction>(Sources[Next])) {
      if (Natural.contains(Step))
        return true;
      for (const Use &Each : Step->operands())
        if (passesOn(Each))
          Sources.insert(Each);
    }
  return false;
}

/// Adds what is known of one part of a scalar, which has two if it is complex.
void addPart(const Model &Analysed, const Loop &Natural, const Value *Part,
             LoopScalar &Found) {
  const auto *Start = dyn_cast<PHINode>(Part);
  if (!Start || Start->getParent() != Natural.getHeader())
    return;
  forEachReader(
      Start, [&](const Instruction *Each) { return !Natural.contains(Each); },
      [&](const Instruction *Reader) {
        if (!isAnalysisOnly(Analysed, Reader))
          Found.ReadLater |= !Natural.contains(Reader);
        else if (Analysed.asProbe(Reader)->Kind == ProbeKind::Final)
          Found.ReachesEnd = true;
      });
  Found.ComesBack |= comesBack(Natural, Start);
  Role Plays = Role::Temporary;
  if (isCarried(Analysed, Natural, Start)) {
    Scalar Kind = *variableType(*Found.Use);
    std::optional<Operator> Reduces =
        ReductionMatcher(Analysed, Natural, Kind).match(Start);
    Plays = Reduces && (!Kind.IsComplex || Reduces == Operator::Add)
                ? Role::Reduction
                : Role::Carried;
    Found.Operator = Reduces.value_or(Operator::Add);
  }
  Found.Plays = Found.Plays == Role::Untouched || Found.Plays == Plays
                    ? Plays
                    : Role::Carried;
}

/// Whether \p Store steps a loop inside \p Extent. In C the loop's test loads
/// the variable and its latch stores it. In Fortran its body starts by storing
/// the loop's own count.
bool stepsInnerLoop(const StoreInst &Store, const Blocks &Extent,
                    const LoopInfo &Loops) {
  const Loop *Inner = Loops.getLoopFor(Store.getParent());
  if (!Inner || !Extent.contains(Inner->getHeader()))
    return false;
  const Value *Stored = Store.getValueOperand();
  if (isa<TruncInst>(Stored))
    Stored = cast<TruncInst>(Stored)->getOperand(0);
  if (const auto *Count = dyn_cast<PHINode>(Stored))
    return Count->getParent() == Inner->getHeader();
  return Inner->isLoopLatch(Store.getParent()) &&
         any_of(*Inner->getHeader(), [&](const Instruction &Each) {
           return isa<LoadInst>(Each) &&
                  isSameAddress(Each.getOperand(0), Store.getPointerOperand());
         });
}

/// Adds what the model has optimised away, from the code as it is written.
void addWrittenForm(Directive &Marked, MutableArrayRef<LoopScalar> Scalars) {
  Blocks Extent = Marked.extent();
  DominatorTree Tree(*Marked.Body->getFunction());
  LoopInfo Loops(Tree);
  for (LoopScalar &Each : Scalars) {
    Value *Address = Each.Use->operand(0);
    auto *Local = dyn_cast<AllocaInst>(Address);
    // A variable that only ever gets one value has no phi.
    if (Each.Plays == Role::Untouched && Local && isSimpleVariable(*Local) &&
        isAccessed<StoreInst>(Local, Extent) &&
        !isReadBeforeWritten(Local, &Extent.front()->front(), &Extent)) {
      Each.Plays = Role::Temporary;
      Each.ReadLater = any_of(Marked.Ends, [&](CallInst *End) {
        return isReadBeforeWritten(Local, End);
      });
    }
    Each.CountsInnerLoop =
        Each.Plays == Role::Temporary && !Each.ReadLater &&
        any_of(Address->users(), [&](const User *Mention) {
          const auto *Store = dyn_cast<StoreInst>(Mention);
          return Store && Store->getPointerOperand() == Address &&
                 Extent.contains(Store->getParent()) && !Marked.Tests.empty() &&
                 Loops.getLoopFor(Store->getParent()) !=
                     Loops.getLoopFor(Marked.Tests.back()->getParent()) &&
                 stepsInnerLoop(*Store, Extent, Loops);
        });
  }
}

} // namespace

SmallVector<LoopScalar> findScalars(const Model &Analysed, Directive &Marked) {
  SmallVector<LoopScalar> Scalars;
  const Loop *Natural = Analysed.loopOf(Marked);
  for (const Probe *Each : Analysed.probes()) {
    if (Each->Kind != ProbeKind::Scalar || Each->Owner != &Marked)
      continue;
    LoopScalar &Found = Scalars.emplace_back(LoopScalar{Each->Item});
    if (Natural)
      for (const Value *Part : Each->values())
        addPart(Analysed, *Natural, Part, Found);
    for (CallInst *Test : Marked.Tests)
      if (isSameAddress(Test->getArgOperand(2), Found.Use->operand(0)))
        Found.Plays = Role::Counter;
  }
  addWrittenForm(Marked, Scalars);
  return Scalars;
}

} // namespace acctwin::pass
