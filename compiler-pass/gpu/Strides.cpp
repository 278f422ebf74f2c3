// Steps a lane through its share of a loop nest, dividing only in 32 bits.
//
// The lane keeps an index for each level, as the digits of its iteration's
// number, and adds the stride to them with carries.
#include "compiler-pass/gpu/Strides.h"
#include "compiler-pass/passes/Addresses.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {
namespace {

enum RangeOperand : uint8_t { Start, Bound, Step };

struct Level {
  const Clause *Range;
  Value *Trips; ///< As wide as the index.
  AllocaInst *Index;

  Value *index(IRBuilder<> &Build) const {
    return Build.CreateLoad(Trips->getType(), Index);
  }
};

/// Adds \p Amount to the index of an inner level, and returns the carry.
Value *advance(IRBuilder<> &Build, const Level &Inner, Value *Amount) {
  Type *Width = Inner.Trips->getType();
  Value *Divisor = Build.CreateTrunc(
      Build.CreateBinaryIntrinsic(Intrinsic::umin, Inner.Trips,
                                  ConstantInt::get(Width, UINT32_MAX)),
      Amount->getType());
  Value *Rounds = Build.CreateUDiv(Amount, Divisor);
  Value *Rest = Build.CreateZExt(
      Build.CreateSub(Amount, Build.CreateMul(Rounds, Divisor)), Width);
  Value *Index = Inner.index(Build);
  Value *Room = Build.CreateSub(Inner.Trips, Index);
  Value *Wraps = Build.CreateICmpUGE(Rest, Room);
  Build.CreateStore(Build.CreateSelect(Wraps, Build.CreateSub(Rest, Room),
                                       Build.CreateAdd(Index, Rest)),
                    Inner.Index);
  return Build.CreateAdd(Rounds, Build.CreateZExt(Wraps, Amount->getType()));
}

/// Makes the level of \p Test run once, after each pass of \p Build's place.
void runOnce(IRBuilder<> &Build, const Level &Own, CallInst &Test) {
  Value *Runs = makeLocal(*Test.getFunction(), Build.getInt1Ty());
  Build.CreateStore(Build.getTrue(), Runs);

  IRBuilder<> AtTest(&Test);
  Type *Counter = AtTest.getIntNTy(8 * Own.Range->number(key::Size));
  auto Narrow = [&](Value *Number) {
    return AtTest.CreateZExtOrTrunc(Number, Counter);
  };
  Value *Number =
      AtTest.CreateAdd(Narrow(Own.Range->operand(Start)),
                       AtTest.CreateMul(Narrow(Own.index(AtTest)),
                                        Narrow(Own.Range->operand(Step))));
  AtTest.CreateStore(Own.Range->flag(key::Pointer)
                         ? AtTest.CreateIntToPtr(Number, AtTest.getPtrTy())
                         : Number,
                     Test.getArgOperand(2));
  Test.replaceAllUsesWith(AtTest.CreateLoad(AtTest.getInt1Ty(), Runs));
  AtTest.CreateStore(AtTest.getFalse(), Runs);
}

/// Most lanes take one iteration, and more copies would cost registers.
MDNode *neverUnrolled(LLVMContext &Context) {
  MDNode *Hints = MDNode::getDistinct(
      Context,
      {nullptr,
       MDNode::get(Context,
                   MDString::get(Context, "llvm.loop.unroll.disable"))});
  Hints->replaceOperandWith(0, Hints);
  return Hints;
}

} // namespace

void stride(Directive &Loop, const Iterations &Space, Stride Own) {
  Function &Code = *Loop.Body->getFunction();
  IRBuilder<> Build(Loop.Body);
  SmallVector<Level> Levels;
  Value *Enters = Own.TakesPart ? Own.TakesPart : Build.getTrue();
  for (const Clause &Range : Loop.clauses(ClauseKind::Range)) {
    if (Levels.size() == Loop.Tests.size())
      break;
    Type *Width = Build.getIntNTy(Range.number(key::Size) > 4 ? 64 : 32);
    Value *Trips = Build.CreateTrunc(Space.trips(Levels.size()), Width);
    if (!Levels.empty())
      Enters = Build.CreateAnd(Build.CreateIsNotNull(Trips), Enters);
    Levels.push_back({&Range, Trips, makeLocal(Code, Width)});
    Build.CreateStore(ConstantInt::get(Width, 0), Levels.back().Index);
  }
  Value *Next = makeLocal(Code, Build.getInt32Ty());
  Build.CreateStore(Own.First, Next);

  BasicBlock *Guard = Loop.extent().front();
  BasicBlock *Again = Guard->splitBasicBlock(Guard->begin());
  BasicBlock *Iteration = Again->splitBasicBlock(Again->begin());
  BasicBlock *Last = Loop.Ends.front()->getParent();
  BasicBlock *Done = Last->splitBasicBlock(Loop.Ends.front());
  Last->getTerminator()->setSuccessor(0, Again);
  Last->getTerminator()->setMetadata(LLVMContext::MD_loop,
                                     neverUnrolled(Code.getContext()));
  ReplaceInstWithInst(Guard->getTerminator(),
                      BranchInst::Create(Again, Done, Enters));

  Again->getTerminator()->eraseFromParent();
  Build.SetInsertPoint(Again);
  Value *Amount = Build.CreateLoad(Build.getInt32Ty(), Next);
  Build.CreateStore(Own.Length, Next);
  for (const Level &Inner : reverse(drop_begin(Levels)))
    Amount = advance(Build, Inner, Amount);
  const Level &Outer = Levels.front();
  Value *Index = Outer.index(Build);
  Amount = Build.CreateZExt(Amount, Index->getType());
  Build.CreateStore(Build.CreateAdd(Index, Amount), Outer.Index);
  Build.CreateCondBr(
      Build.CreateICmpULT(Amount, Build.CreateSub(Outer.Trips, Index)),
      Iteration, Done);

  Build.SetInsertPoint(Iteration, Iteration->begin());
  for (auto [Each, Test] : zip(Levels, Loop.Tests))
    runOnce(Build, Each, *Test);
}

} // namespace acctwin::pass
