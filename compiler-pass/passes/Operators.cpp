// The reduction operators of OpenACC 3.3, section 2.5.15.
#include "compiler-pass/passes/Operators.h"
#include "compiler-pass/passes/Types.h"
#include "llvm/IR/Module.h"

namespace acctwin::pass {
using abi::Operator;

static Operator operatorOf(const Clause &Reduction) {
  return *Reduction.word(key::Operator);
}

bool isReducible(const Clause &Reduction) {
  using enum Operator;
  std::optional<Operator> Given = Reduction.word(key::Operator);
  auto Unfit = [&](Scalar Kind) {
    if (Kind.IsComplex)
      return Given != Add && Given != Multiply;
    if (Kind.Part->isFloatingPointTy())
      return Given == BitAnd || Given == BitOr || Given == BitXor;
    return Kind.Part->isPointerTy();
  };
  return Given && !Reduction.flag(key::Unsized) &&
         !anyScalar(*Reduction.Keys.get(key::Type),
                    Reduction.Call->getContext(), Unfit, /*BitFields=*/true);
}

/// Arithmetic on truth values is logic.
static Operator effective(Operator Given, Scalar Kind) {
  using enum Operator;
  if (!Kind.IsBoolean || Given == BitXor || Given == Equivalent)
    return Given;
  return Given == Add || Given == Max || Given == BitOr || Given == Or ? Or
                                                                       : And;
}

static Constant *identity(Operator Given, Scalar Kind) {
  using enum Operator;
  bool IsOne = Given == Multiply || Given == And || Given == Equivalent;
  if (Kind.Part->isFloatingPointTy()) {
    if (Given == Max || Given == Min)
      return ConstantFP::getInfinity(Kind.Part, Given == Max);
    return ConstantFP::get(Kind.Part, IsOne ? 1 : 0);
  }
  unsigned Bits = Kind.Part->getIntegerBitWidth();
  APInt Value(Bits, IsOne);
  if (Given == BitAnd || (Given == Min && !Kind.IsSigned))
    Value.setAllBits();
  else if (Given == Min)
    Value = APInt::getSignedMaxValue(Bits);
  else if (Given == Max && Kind.IsSigned)
    Value = APInt::getSignedMinValue(Bits);
  return ConstantInt::get(Kind.Part, Value);
}

static Value *apply(IRBuilder<> &Build, Operator Given, Scalar Kind,
                    Value *Left, Value *Right) {
  bool IsFloat = Kind.Part->isFloatingPointTy();
  auto IsTrue = [&](Value *Each) {
    return Build.CreateCmp(IsFloat ? CmpInst::FCMP_UNE : CmpInst::ICMP_NE, Each,
                           Constant::getNullValue(Kind.Part));
  };
  auto FromTruth = [&](Value *Truth) {
    return IsFloat ? Build.CreateUIToFP(Truth, Kind.Part)
                   : Build.CreateZExt(Truth, Kind.Part);
  };
  CmpInst::Predicate Above =
      Kind.IsSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT;
  if (IsFloat)
    Above = CmpInst::FCMP_OGT;
  switch (Given) {
  case Operator::Add:
    return IsFloat ? Build.CreateFAdd(Left, Right)
                   : Build.CreateAdd(Left, Right);
  case Operator::Multiply:
    return IsFloat ? Build.CreateFMul(Left, Right)
                   : Build.CreateMul(Left, Right);
  case Operator::Max:
    return Build.CreateSelect(Build.CreateCmp(Above, Right, Left), Right, Left);
  case Operator::Min:
    return Build.CreateSelect(Build.CreateCmp(Above, Left, Right), Right, Left);
  case Operator::BitAnd:
    return Build.CreateAnd(Left, Right);
  case Operator::BitOr:
    return Build.CreateOr(Left, Right);
  case Operator::BitXor:
    return Build.CreateXor(Left, Right);
  case Operator::And:
    return FromTruth(Build.CreateAnd(IsTrue(Left), IsTrue(Right)));
  case Operator::Or:
    return FromTruth(Build.CreateOr(IsTrue(Left), IsTrue(Right)));
  case Operator::Equivalent:
    return FromTruth(Build.CreateICmpEQ(IsTrue(Left), IsTrue(Right)));
  }
  llvm_unreachable("all operators are handled");
}

static void forEachIn(IRBuilder<> &Build, const Clause &Reduction, Value *Count,
                      function_ref<void(Operator, Scalar, Value *)> Emit) {
  forEachScalar(Build, *Reduction.Keys.get(key::Type),
                Reduction.number(key::Size), Count,
                [&](Scalar Kind, Value *Offset) {
                  Emit(effective(operatorOf(Reduction), Kind), Kind, Offset);
                });
}

/// A packed struct's members may be at any address.
static void storeParts(IRBuilder<> &Build, Scalar Kind, Value *Address,
                       std::array<Value *, 2> Parts) {
  for (unsigned Part = 0; Part < Kind.parts(); ++Part)
    Build.CreateAlignedStore(Parts[Part],
                             Kind.partAddress(Build, Address, Part), Align(1));
}

static std::array<Value *, 2> loadParts(IRBuilder<> &Build, Scalar Kind,
                                        Value *Address) {
  std::array<Value *, 2> Parts{};
  for (unsigned Part = 0; Part < Kind.parts(); ++Part)
    Parts[Part] = Build.CreateAlignedLoad(
        Kind.Part, Kind.partAddress(Build, Address, Part), Align(1));
  return Parts;
}

void emitIdentity(IRBuilder<> &Build, const Clause &Reduction, Value *Memory,
                  Value *Count) {
  forEachIn(
      Build, Reduction, Count, [&](Operator Given, Scalar Kind, Value *Offset) {
        storeParts(Build, Kind, Build.CreatePtrAdd(Memory, Offset),
                   {identity(Given, Kind), Constant::getNullValue(Kind.Part)});
      });
}

void emitCombine(IRBuilder<> &Build, const Clause &Reduction, Value *Into,
                 Value *From, Value *Count) {
  auto Combine = [&](Operator Given, Scalar Kind, Value *Offset) {
    Value *Target = Build.CreatePtrAdd(Into, Offset);
    auto [A, B] = loadParts(Build, Kind, Target);
    auto [C, D] = loadParts(Build, Kind, Build.CreatePtrAdd(From, Offset));
    Value *Real = apply(Build, Given, Kind, A, C), *Imaginary = nullptr;
    if (Kind.IsComplex && Given == Operator::Multiply) {
      Real = Build.CreateFSub(Real, Build.CreateFMul(B, D));
      Imaginary =
          Build.CreateFAdd(Build.CreateFMul(A, D), Build.CreateFMul(B, C));
    } else if (Kind.IsComplex) {
      Imaginary = Build.CreateFAdd(B, D);
    }
    storeParts(Build, Kind, Target, {Real, Imaginary});
  };
  forEachIn(Build, Reduction, Count, Combine);
}

Function *makeCombiner(const Clause &Reduction) {
  IRBuilder<> Build(Reduction.Call->getContext());
  Function *Made = Function::Create(
      FunctionType::get(
          Build.getVoidTy(),
          {Build.getPtrTy(), Build.getPtrTy(), Build.getInt64Ty()}, false),
      GlobalValue::InternalLinkage, "acctwin.combine",
      Reduction.Call->getModule());
  Made->setDoesNotThrow();
  Build.SetInsertPoint(BasicBlock::Create(Made->getContext(), "", Made));
  Build.SetInsertPoint(Build.CreateRetVoid());
  emitCombine(Build, Reduction, Made->getArg(0), Made->getArg(1),
              Made->getArg(2));
  return Made;
}

} // namespace acctwin::pass
