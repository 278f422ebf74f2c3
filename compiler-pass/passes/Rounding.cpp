// Makes the twin measure how much a reduction's order could change its result.
//
// The worst case for a sum of n terms is n units of rounding, which for a long
// sum of floats would excuse any bug. So the twin measures the error that it
// really makes, wherever it can see the term that is added.
#include "compiler-pass/passes/Rounding.h"
#include "acctwin/abi/Runtime.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "compiler-pass/passes/Types.h"
#include "llvm/IR/IntrinsicInst.h"

namespace acctwin::pass {

bool canRound(const Clause &Reduction) {
  auto Given = Reduction.word(key::Operator);
  return (Given == abi::Operator::Add || Given == abi::Operator::Multiply) &&
         anyScalar(*Reduction.Keys.get(key::Type), Reduction.Call->getContext(),
                   [](Scalar Kind) { return Kind.Part->isFloatingPointTy(); });
}

double unitRoundoff(const Type *Floating) {
  return std::ldexp(1.0, -static_cast<int>(APFloat::semanticsPrecision(
                             Floating->getFltSemantics())));
}

namespace {

/// A struct larger than this is not watched across calls.
constexpr int64_t MaxWatchedBytes = 256;

class Meter {
public:
  Meter(Directive &Where, const Clause &Item)
      : Where(Where), Item(Item), Build(Where.Body),
        Totals(makeLocal(*Where.Body->getFunction(), sizeof(abi::Rounding))) {}

  void install();

private:
  bool isTarget(const Value *Address) const;
  Value *widen(Value *Number);
  Value *magnitude(Value *Number) {
    return Build.CreateUnaryIntrinsic(Intrinsic::fabs, Number);
  }
  void addTo(size_t Field, Value *Amount);
  Value *termOf(Value *Sum, const Value *Address);
  void record(Value *Old, Value *New, Value *Term);
  void forEachPart(function_ref<void(Type *, Value *Offset)> Emit);
  void watchCall(CallBase &Call);

  Directive &Where;
  const Clause &Item;
  IRBuilder<> Build;
  AllocaInst *Totals;
};

bool Meter::isTarget(const Value *Address) const {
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

Value *Meter::widen(Value *Number) {
  return Number->getType()->getScalarSizeInBits() < 64
             ? Build.CreateFPExt(Number, Build.getDoubleTy())
             : Number;
}

void Meter::addTo(size_t Field, Value *Amount) {
  Value *Address = Build.CreatePtrAdd(Totals, Build.getInt64(Field));
  Build.CreateStore(
      Build.CreateFAdd(Build.CreateLoad(Build.getDoubleTy(), Address),
                       Build.CreateFPCast(Amount, Build.getDoubleTy())),
      Address);
}

/// What \p Sum adds to the value at \p Address, as a double; null if unknown.
Value *Meter::termOf(Value *Sum, const Value *Address) {
  if (auto *Load = dyn_cast<LoadInst>(Sum))
    return isSameAddress(Load->getPointerOperand(), Address)
               ? ConstantFP::get(Build.getDoubleTy(), 0)
               : nullptr;
  if (isa<FPExtInst, FPTruncInst>(Sum))
    return termOf(cast<CastInst>(Sum)->getOperand(0), Address);
  auto *Binary = dyn_cast<BinaryOperator>(Sum);
  bool Adds = Binary && Binary->getOpcode() == Instruction::FAdd;
  if (!Adds && (!Binary || Binary->getOpcode() != Instruction::FSub))
    return nullptr;
  for (unsigned Running = 0; Running < (Adds ? 2 : 1); ++Running)
    if (Value *Term = termOf(Binary->getOperand(Running), Address)) {
      Value *Other = Build.CreateFPCast(Binary->getOperand(1 - Running),
                                        Build.getDoubleTy());
      if (!Adds)
        Other = Build.CreateFNeg(Other);
      return isa<Constant>(Term) && cast<Constant>(Term)->isNullValue()
                 ? Other
                 : Build.CreateFAdd(Term, Other);
    }
  return nullptr;
}

void Meter::record(Value *Old, Value *New, Value *Term) {
  Old = widen(Old);
  New = widen(New);
  Value *Taken = Build.CreateFSub(New, Old);
  addTo(offsetof(abi::Rounding, Terms), ConstantFP::get(Old->getType(), 1));
  if (!Term || !Old->getType()->isDoubleTy()) {
    addTo(offsetof(abi::Rounding, Magnitude), magnitude(Taken));
    addTo(offsetof(abi::Rounding, Worst), magnitude(New));
    return;
  }
  // Dekker's fast two-sum. It is exact unless the term outweighs the sum, and
  // then errs by a rounding of the term, which the runtime's bound allows.
  addTo(offsetof(abi::Rounding, Magnitude), magnitude(Term));
  addTo(offsetof(abi::Rounding, Drift), Build.CreateFSub(Term, Taken));
}

/// Visits the floating parts of a variable that is no array.
void Meter::forEachPart(function_ref<void(Type *, Value *Offset)> Emit) {
  if (Item.Keys.has(key::Dimensions) ||
      Item.number(key::Size) > MaxWatchedBytes)
    return;
  forEachScalar(
      Build, *Item.Keys.get(key::Type), Item.number(key::Size),
      Build.getInt64(1), [&](Scalar Kind, Value *Offset) {
        uint64_t Size = Totals->getDataLayout().getTypeAllocSize(Kind.Part);
        for (unsigned Part = 0; Part < Kind.parts(); ++Part)
          if (Kind.Part->isFloatingPointTy())
            Emit(Kind.Part,
                 Build.CreateAdd(Offset, Build.getInt64(Part * Size)));
      });
}

/// A callee, such as `operator+=`, shows only the values before and after.
void Meter::watchCall(CallBase &Call) {
  if (Item.Keys.has(key::Dimensions) ||
      Item.number(key::Size) > MaxWatchedBytes)
    return;
  Value *Before = makeLocal(*Call.getFunction(), Item.number(key::Size));
  Build.SetInsertPoint(&Call);
  Build.CreateMemCpy(Before, {}, Item.operand(0), {}, Item.number(key::Size));
  Build.SetInsertPoint(Call.getNextNode());
  forEachPart([&](Type *Part, Value *Offset) {
    auto Read = [&](Value *Base) {
      return Build.CreateAlignedLoad(Part, Build.CreatePtrAdd(Base, Offset),
                                     Align(1));
    };
    record(Read(Before), Read(Item.operand(0)), nullptr);
  });
}

void Meter::install() {
  double Unit = 0;
  anyScalar(*Item.Keys.get(key::Type), Build.getContext(), [&](Scalar Kind) {
    if (Kind.Part->isFloatingPointTy())
      Unit = std::max(Unit, unitRoundoff(Kind.Part));
    return false;
  });
  Build.CreateMemSet(Totals, Build.getInt8(0), sizeof(abi::Rounding), {});
  addTo(offsetof(abi::Rounding, Unit),
        ConstantFP::get(Build.getDoubleTy(), Unit));
  forEachPart([&](Type *Part, Value *Offset) {
    addTo(offsetof(abi::Rounding, Magnitude),
          magnitude(Build.CreateAlignedLoad(
              Part, Build.CreatePtrAdd(Item.operand(0), Offset), Align(1))));
  });

  SmallVector<Instruction *> Changes;
  for (BasicBlock *Block : Where.extent())
    for (Instruction &Each : *Block)
      if (isa<StoreInst, CallInst>(Each) && !isMarker(&Each) &&
          any_of(Each.operands(), [&](Value *Used) { return isTarget(Used); }))
        Changes.push_back(&Each);
  for (Instruction *Each : Changes) {
    auto *Store = dyn_cast<StoreInst>(Each);
    if (!Store) {
      watchCall(*cast<CallBase>(Each));
    } else if (Value *New = Store->getValueOperand();
               New->getType()->isFloatingPointTy()) {
      Build.SetInsertPoint(Store);
      Value *Address = Store->getPointerOperand();
      record(
          Build.CreateAlignedLoad(New->getType(), Address, Store->getAlign()),
          New, termOf(New, Address));
    }
  }

  for (CallInst *End : Where.Ends) {
    Build.SetInsertPoint(End->getNextNode());
    // The runtime gets a copy, so that the totals can stay in registers.
    Value *Copy = makeLocal(*End->getFunction(), sizeof(abi::Rounding));
    Build.CreateMemCpy(Copy, {}, Totals, {}, sizeof(abi::Rounding));
    callRuntime(
        Build, "twin_rounding", Build.getVoidTy(),
        {Build.getInt64(Item.Keys.has(key::Rounding)
                            ? Item.number(key::Rounding)
                            : abi::AnyReduction),
         Build.getInt1(Item.word(key::Operator) == abi::Operator::Multiply),
         Copy});
  }
}

bool isTrackedOutside(const Directive &Inner, const Clause &Item) {
  for (Directive *Outer = Inner.Parent; Outer; Outer = Outer->Parent)
    for (const Clause &Each : Outer->clauses(ClauseKind::Reduction))
      if (Outer->flag(key::Parallel) &&
          isSameAddress(Each.operand(0), Item.operand(0)))
        return true;
  return false;
}

} // namespace

void trackRounding(Directive &Where) {
  for (const Clause &Item : Where.clauses(ClauseKind::Reduction))
    if (Where.flag(key::Parallel) && canRound(Item) &&
        !isTrackedOutside(Where, Item))
      Meter(Where, Item).install();
}

} // namespace acctwin::pass
