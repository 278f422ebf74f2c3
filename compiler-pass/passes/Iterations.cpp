// Steps a marked loop nest through any run of its iterations.
#include "compiler-pass/passes/Iterations.h"
#include "compiler-pass/passes/Addresses.h"

namespace acctwin::pass {

enum RangeOperand : uint8_t { Start, Bound, Step };

static Value *countTrips(IRBuilder<> &Build, const Clause &Range) {
  StringRef Test = Range.text(key::Test);
  Value *Zero = Build.getInt64(0), *One = Build.getInt64(1);
  // Steps and distances wrap as the counter does: `i += -2u` goes down by 2.
  Type *Counter = Build.getIntNTy(8 * Range.number(key::Size));
  auto Wrap = [&](Value *Number) {
    return Build.CreateZExt(Build.CreateTrunc(Number, Counter),
                            Build.getInt64Ty());
  };
  Value *Down =
      Test == "!="
          ? Build.CreateIsNeg(Build.CreateTrunc(Range.operand(Step), Counter))
          : Build.getInt1(Test[0] == '>');
  Value *Stride = Wrap(Build.CreateSelect(
      Down, Build.CreateNeg(Range.operand(Step)), Range.operand(Step)));
  Stride = Build.CreateSelect(Build.CreateICmpEQ(Stride, Zero), One, Stride);
  Value *Low =
      Build.CreateSelect(Down, Range.operand(Bound), Range.operand(Start));
  Value *High =
      Build.CreateSelect(Down, Range.operand(Start), Range.operand(Bound));
  if (Test == "!=" && Range.flag(key::Wraps))
    return Build.CreateUDiv(Wrap(Build.CreateSub(High, Low)), Stride);

  bool Inclusive = Test == "<=" || Test == ">=";
  CmpInst::Predicate Enters = Inclusive ? CmpInst::ICMP_ULE : CmpInst::ICMP_ULT;
  if (Range.flag(key::Signed))
    Enters = ICmpInst::getSignedPredicate(Enters);
  Value *Distance =
      Build.CreateSub(Build.CreateSub(High, Low), Inclusive ? Zero : One);
  return Build.CreateSelect(
      Build.CreateICmp(Enters, Low, High),
      Build.CreateAdd(Build.CreateUDiv(Distance, Stride), One), Zero);
}

Iterations::Iterations(IRBuilder<> &Build, Directive &Nest, size_t MostLevels)
    : Nest(Nest), Total(Build.getInt64(1)) {
  for (const Clause &Range : Nest.clauses(ClauseKind::Range)) {
    // A level that control never reaches has lost its test.
    if (Levels.size() == std::min(Nest.Tests.size(), MostLevels))
      break;
    Levels.push_back({&Range, countTrips(Build, Range)});
    Total = Build.CreateMul(Total, Levels.back().Trips);
  }
}

static Value *load(IRBuilder<> &Build, AllocaInst *Variable) {
  return Build.CreateLoad(Variable->getAllocatedType(), Variable);
}

/// Sets up the level at \p Depth, which is about to start if \p Runs.
void Iterations::enter(IRBuilder<> &Build, size_t Depth, Value *Runs) {
  const Level &Own = Levels[Depth];
  Value *Index = load(Build, Own.Resume);
  Build.CreateStore(Build.getInt64(0), Own.Resume);
  Value *Left = Build.CreateSub(Own.Trips, Index);
  if (Depth + 1 == Levels.size()) {
    Value *Wanted = load(Build, Remaining);
    Left = Build.CreateSelect(
        Runs, Build.CreateBinaryIntrinsic(Intrinsic::umin, Left, Wanted),
        Build.getInt64(0));
    Build.CreateStore(Build.CreateSub(Wanted, Left), Remaining);
  }
  Build.CreateStore(Left, Own.Left);

  Value *Counter =
      Build.CreateAdd(Own.Range->operand(Start),
                      Build.CreateMul(Index, Own.Range->operand(Step)));
  Type *Stored = Own.Counter->getAllocatedType();
  Build.CreateStore(Stored->isPointerTy()
                        ? Build.CreateIntToPtr(Counter, Stored)
                        : Build.CreateTrunc(Counter, Stored),
                    Own.Counter);
}

void Iterations::replaceTest(size_t Depth) {
  const Level &Own = Levels[Depth];
  CallInst *Test = Nest.Tests[Depth];
  IRBuilder<> Build(Test);
  Value *Left = load(Build, Own.Left);
  Value *Runs = Build.CreateIsNotNull(Left);
  Build.CreateStore(Build.CreateSub(Left, Build.getInt64(1)), Own.Left);

  Value *Counter = load(Build, Own.Counter), *Amount = Own.Range->operand(Step);
  Build.CreateStore(Counter, Test->getArgOperand(2));
  Build.CreateStore(
      Counter->getType()->isPointerTy()
          ? Build.CreatePtrAdd(Counter, Amount)
          : Build.CreateAdd(Counter,
                            Build.CreateTrunc(Amount, Counter->getType()), "",
                            false, /*HasNSW=*/!Own.Range->flag(key::Wraps)),
      Own.Counter);
  if (Depth + 1 < Levels.size()) {
    Runs = Build.CreateAnd(Runs, Build.CreateIsNotNull(load(Build, Remaining)));
    enter(Build, Depth + 1, Runs);
  }
  Test->replaceAllUsesWith(Runs);
}

void Iterations::select(IRBuilder<> &Build, Value *First, Value *Count) {
  Function &Code = *Nest.Body->getFunction();
  Remaining = makeLocal(Code, Build.getInt64Ty());
  Build.CreateStore(Count, Remaining);
  for (Level &Each : reverse(Levels)) {
    Each.Left = makeLocal(Code, Build.getInt64Ty());
    Each.Resume = makeLocal(Code, Build.getInt64Ty());
    Each.Counter = makeLocal(
        Code, Each.Range->flag(key::Pointer)
                  ? static_cast<Type *>(Build.getPtrTy())
                  : Build.getIntNTy(8 * Each.Range->number(key::Size)));
    Value *Index = First;
    if (&Each != &Levels.front()) {
      Value *Divisor = Build.CreateBinaryIntrinsic(Intrinsic::umax, Each.Trips,
                                                   Build.getInt64(1));
      Index = Build.CreateURem(First, Divisor);
      First = Build.CreateUDiv(First, Divisor);
    }
    Build.CreateStore(Index, Each.Resume);
  }
  enter(Build, 0, Build.getTrue());
  for (size_t Depth = 0; Depth < Levels.size(); ++Depth)
    replaceTest(Depth);
}

} // namespace acctwin::pass
