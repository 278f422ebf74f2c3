// Lets reruns of a twin make the errors that a device may make.
//
// Rounding each of n additions upwards moves a sum by n units, which for a long
// sum of floats would excuse any bug. So a rerun measures the error that it
// makes in a scalar's sum, takes that out again, and adds what another order
// may cost, which grows as a random walk.
#include "compiler-pass/passes/Rounding.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "compiler-pass/passes/Types.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {
namespace {

/// Half the distance from 1 to the next value of \p Floating.
double unitRoundoff(const Type *Floating) {
  return std::ldexp(1.0, -static_cast<int>(APFloat::semanticsPrecision(
                             Floating->getFltSemantics())));
}

/// The rerun's number, which \p Code asks for once, as it starts.
Value *trialOf(Function &Code) {
  BasicBlock &Entry = Code.getEntryBlock();
  for (Instruction &Each : Entry)
    if (auto *Call = dyn_cast<CallInst>(&Each);
        Call && Call->getCalledOperand()->getName() == "__acctwin_twin_trial")
      return Call;
  IRBuilder<> Build(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  return queryRuntime(Build, "twin_trial", Build.getInt64Ty());
}

/// What \p Emit makes runs only in reruns. \p Build then goes on after it.
void whenRerun(IRBuilder<> &Build, function_ref<void()> Emit) {
  Instruction *After = &*Build.GetInsertPoint();
  Build.SetInsertPoint(SplitBlockAndInsertIfThen(
      Build.CreateIsNotNull(trialOf(*After->getFunction())),
      After->getIterator(), false));
  Emit();
  Build.SetInsertPoint(After);
}

Value *asDouble(IRBuilder<> &Build, Value *Number) {
  return Build.CreateFPCast(Number, Build.getDoubleTy());
}

Value *magnitude(IRBuilder<> &Build, Value *Number) {
  return Build.CreateUnaryIntrinsic(Intrinsic::fabs, asDouble(Build, Number));
}

/// An error of up to \p Units roundings of a \p Floating of size \p Magnitude.
Value *noise(IRBuilder<> &Build, Type *Floating, Value *Units,
             Value *Magnitude) {
  Value *Unit = ConstantFP::get(Build.getDoubleTy(), unitRoundoff(Floating));
  return callRuntime(
      Build, "twin_noise", Build.getDoubleTy(),
      {Build.CreateFMul(Build.CreateFMul(Unit, Units), Magnitude)});
}

void addInPlace(IRBuilder<> &Build, Type *Floating, Value *Address,
                Value *Amount) {
  Value *Old = Build.CreateAlignedLoad(Floating, Address, Align(1));
  Build.CreateAlignedStore(
      Build.CreateFAdd(Old, Build.CreateFPCast(Amount, Floating)), Address,
      Align(1));
}

/// What \p Sum adds to the value at \p Address, as a double; null if unknown.
Value *termOf(IRBuilder<> &Build, Value *Sum, const Value *Address) {
  if (auto *Load = dyn_cast<LoadInst>(Sum))
    return isSameAddress(Load->getPointerOperand(), Address)
               ? ConstantFP::getNegativeZero(Build.getDoubleTy())
               : nullptr;
  if (isa<FPExtInst, FPTruncInst>(Sum))
    return termOf(Build, cast<CastInst>(Sum)->getOperand(0), Address);
  auto *Binary = dyn_cast<BinaryOperator>(Sum);
  bool Adds = Binary && Binary->getOpcode() == Instruction::FAdd;
  if (!Adds && (!Binary || Binary->getOpcode() != Instruction::FSub))
    return nullptr;
  for (unsigned Running = 0; Running < (Adds ? 2 : 1); ++Running)
    if (Value *Term = termOf(Build, Binary->getOperand(Running), Address)) {
      Value *Other = asDouble(Build, Binary->getOperand(1 - Running));
      return Adds ? Build.CreateFAdd(Term, Other)
                  : Build.CreateFSub(Term, Other);
    }
  return nullptr;
}

bool isTarget(const Clause &Item, const Value *Address) {
  for (;;) {
    const auto *Load = dyn_cast<LoadInst>(Address);
    if (Item.is(abi::Category::Pointer)
            ? Load && isSameAddress(Load->getPointerOperand(), Item.operand(0))
            : isSameAddress(Address, Item.operand(0)))
      return true;
    const auto *Step = dyn_cast<GetElementPtrInst>(Address);
    if (!Step)
      return false;
    Address = Step->getPointerOperand();
  }
}

SmallVector<StoreInst *> floatingStores(Directive &Where, const Clause &Item) {
  SmallVector<StoreInst *> Found;
  for (BasicBlock *Block : Where.extent())
    for (Instruction &Each : *Block)
      if (auto *Store = dyn_cast<StoreInst>(&Each);
          Store && Store->getValueOperand()->getType()->isFloatingPointTy() &&
          isTarget(Item, Store->getPointerOperand()))
        Found.push_back(Store);
  return Found;
}

Value *loadBefore(IRBuilder<> &Build, StoreInst &Store) {
  return Build.CreateAlignedLoad(Store.getValueOperand()->getType(),
                                 Store.getPointerOperand(), Store.getAlign());
}

void perturbScalarSum(Directive &Where, const Clause &Item, Type *Floating) {
  SmallVector<StoreInst *> Stores = floatingStores(Where, Item);
  IRBuilder<> Build(Where.Body);
  Type *Double = Build.getDoubleTy();
  auto Start = [&](Value *Initial) {
    Value *Total = makeLocal(*Where.Body->getFunction(), Double);
    Build.CreateStore(Initial, Total);
    return Total;
  };
  Value *Sum = Item.operand(0);
  Value *Terms = Start(ConstantFP::get(Double, 0));
  Value *Lost = Start(ConstantFP::get(Double, 0));
  Value *Size = Start(magnitude(Build, Build.CreateLoad(Floating, Sum)));

  for (StoreInst *Store : Stores) {
    Build.SetInsertPoint(Store);
    whenRerun(Build, [&] {
      Value *New = Store->getValueOperand();
      Value *Taken = Build.CreateFSub(
          asDouble(Build, New), asDouble(Build, loadBefore(Build, *Store)));
      addInPlace(Build, Double, Terms, ConstantFP::get(Double, 1));
      Value *Term = termOf(Build, New, Store->getPointerOperand());
      addInPlace(Build, Double, Size, magnitude(Build, Term ? Term : Taken));
      // Dekker's fast two-sum. It is exact unless the term outweighs the sum,
      // and then errs by a rounding of the term, which the noise exceeds.
      if (Term)
        addInPlace(Build, Double, Lost, Build.CreateFSub(Term, Taken));
    });
  }
  for (CallInst *End : Where.Ends) {
    Build.SetInsertPoint(End->getNextNode());
    whenRerun(Build, [&] {
      Value *Units = Build.CreateFAdd(
          ConstantFP::get(Double, 2),
          Build.CreateUnaryIntrinsic(Intrinsic::sqrt,
                                     Build.CreateLoad(Double, Terms)));
      Value *Error =
          noise(Build, Floating, Units, Build.CreateLoad(Double, Size));
      addInPlace(Build, Floating, Sum,
                 Build.CreateFAdd(Build.CreateLoad(Double, Lost), Error));
    });
  }
}

bool isReducedOutside(const Directive &Inner, const Clause &Item) {
  for (Directive *Outer = Inner.Parent; Outer; Outer = Outer->Parent)
    for (const Clause &Each : Outer->clauses(ClauseKind::Reduction))
      if (Outer->flag(key::Parallel) &&
          isSameAddress(Each.operand(0), Item.operand(0)))
        return true;
  return false;
}

/// Whether two maths libraries may give \p Call different results.
bool isApproximate(const CallInst &Call) {
  const Function *Callee = calleeOf(Call);
  if (!Callee || classify(*Callee) != Known::Pure ||
      (!Call.getType()->isFloatTy() && !Call.getType()->isDoubleTy()))
    return false;
  StringRef Name = Callee->getName();
  return !Name.contains("logb") && !Name.contains("ldexp") &&
         any_of(std::array{"sin", "cos", "tan", "exp", "log", "pow", "erf",
                           "gamma", "cbrt", "hypot", "cabs", "carg", "j0", "j1",
                           "jn", "y0", "y1", "yn"},
                [&](StringRef Part) { return Name.contains(Part); });
}

} // namespace

void perturbUpdate(IRBuilder<> &Build, Value *Address, Value *Old) {
  whenRerun(Build, [&] {
    Type *Floating = Old->getType();
    Value *New = Build.CreateAlignedLoad(Floating, Address, Align(1));
    addInPlace(
        Build, Floating, Address,
        noise(Build, Floating, ConstantFP::get(Build.getDoubleTy(), 2),
              Build.CreateFAdd(magnitude(Build, Old), magnitude(Build, New))));
  });
}

void perturbSums(Directive &Where) {
  for (const Clause &Item : Where.clauses(ClauseKind::Reduction)) {
    if (!Where.flag(key::Parallel) ||
        Item.word(key::Operator) != abi::Operator::Add ||
        isReducedOutside(Where, Item))
      continue;
    if (std::optional<Scalar> Kind = variableType(Item);
        Kind && !Kind->IsComplex &&
        (Kind->Part->isFloatTy() || Kind->Part->isDoubleTy())) {
      perturbScalarSum(Where, Item, Kind->Part);
      continue;
    }
    for (StoreInst *Store : floatingStores(Where, Item)) {
      IRBuilder<> Build(Store);
      Value *Old = loadBefore(Build, *Store);
      Build.SetInsertPoint(Store->getNextNode());
      perturbUpdate(Build, Store->getPointerOperand(), Old);
    }
  }
}

void perturbMaths(Function &Twin) {
  SmallVector<CallInst *> Calls;
  for (Instruction &Each : instructions(Twin))
    if (auto *Call = dyn_cast<CallInst>(&Each); Call && isApproximate(*Call))
      Calls.push_back(Call);
  for (CallInst *Call : Calls) {
    auto Uses = to_vector(make_pointer_range(Call->uses()));
    IRBuilder<> Build(Call->getNextNode());
    Type *Bits = Build.getIntNTy(Call->getType()->getScalarSizeInBits());
    // The rerun's number is small, so it flips only the last few bits.
    Value *Moved = Build.CreateBitCast(
        Build.CreateXor(Build.CreateBitCast(Call, Bits),
                        Build.CreateTrunc(trialOf(Twin), Bits)),
        Call->getType());
    Value *Result =
        Build.CreateSelect(Build.createIsFPClass(Call, fcNormal), Moved, Call);
    for (Use *Each : Uses)
      Each->set(Result);
  }
}

} // namespace acctwin::pass
