// Works out which bytes a region touches through each pointer.
//
// An offset that only rises or only falls with each counter has its extremes
// where every counter is at its first or last value. The function made here
// evaluates each access at all those corners.
#include "compiler-pass/passes/Bounds.h"
#include "compiler-pass/passes/Counters.h"
#include "compiler-pass/passes/Effects.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

namespace acctwin::pass {
namespace {

constexpr unsigned MaxFreeValues = 6;
/// Corners in one region, beyond which its pointers get no bounds.
constexpr size_t MaxCorners = 4096;

/// Evaluates the values of one access at one corner. Every result is an i64, or
/// null if it cannot be known before the region runs.
class Corner {
public:
  /// Bit n of \p Choices puts the nth of \p Free at its far end. Values that
  /// are found to be free are added to it.
  Corner(const Model &Analysed, IRBuilder<> &Build, const Access &Source,
         ArrayRef<Guard> Guards, SetVector<Value *> &Free, unsigned Choices)
      : Analysed(Analysed), Build(Build), Source(Source), Guards(Guards),
        Free(Free), Choices(Choices), Reached(Build.getTrue()) {}

  Value *offsetOf(Value *Address);
  Value *evaluate(Value *Integer);
  /// False if the access is known never to run.
  Value *reached();

private:
  struct Result {
    Value *Number = nullptr;
    unsigned Varies = 0; ///< A bit for each free value that it depends on.
  };

  Result get(Value *Integer);
  Result compute(Value *Integer);
  Result computeBinary(BinaryOperator &Binary);
  Result computeCounter(Value *Phi, const Counter &Counts);
  Result computeLoad(LoadInst &Load);
  Result choose(Value *Integer, Value *Near, Value *Far, unsigned Varies);
  Value *towards(int Direction, Value *Left, Value *Right) {
    return Build.CreateSelect(Direction > 0 ? Build.CreateICmpSGT(Left, Right)
                                            : Build.CreateICmpSLT(Left, Right),
                              Left, Right);
  }
  Value *nonZero(Value *Divisor) {
    return towards(1, Divisor, Build.getInt64(1));
  }
  Result limit(Value *Integer, int Direction);

  const Model &Analysed;
  IRBuilder<> &Build;
  const Access &Source;
  ArrayRef<Guard> Guards;
  SetVector<Value *> &Free;
  unsigned Choices;
  Value *Reached;
  DenseMap<Value *, Result> Known;
};

/// The tightest value that the guards allow \p Integer in \p Direction.
Corner::Result Corner::limit(Value *Integer, int Direction) {
  Result Tightest;
  for (const Guard &Holds : Guards) {
    if (Holds.Left != Integer || Holds.direction() != Direction)
      continue;
    // A counter is bounded by what is known outside its loop, not the reverse.
    auto *Other = dyn_cast<Instruction>(Holds.Right);
    if (Other && Analysed.loops().getLoopDepth(Other->getParent()) >
                     Analysed.loops().getLoopDepth(
                         cast<Instruction>(Integer)->getParent()))
      continue;
    Result Bound = get(Holds.Right);
    if (!Bound.Number)
      continue;
    Value *Last = Build.CreateSub(
        Bound.Number, Build.getInt64(Holds.isStrict() ? Direction : 0));
    Tightest = {Tightest.Number ? towards(-Direction, Tightest.Number, Last)
                                : Last,
                Tightest.Varies | Bound.Varies};
  }
  return Tightest;
}

Corner::Result Corner::choose(Value *Integer, Value *Near, Value *Far,
                              unsigned Varies) {
  Free.insert(Integer);
  unsigned Position = find(Free, Integer) - Free.begin();
  if (Position >= MaxFreeValues)
    return {};
  return {Choices >> Position & 1 ? Far : Near, Varies | 1U << Position};
}

Corner::Result Corner::computeCounter(Value *Phi, const Counter &Counts) {
  int Direction =
      Counts.constantStep().value_or(Counts.Subtracts ? -1 : 1) > 0 ? 1 : -1;
  Result Start = get(Counts.Start), Step = get(Counts.Step);
  Result End = limit(Phi, Direction), Skip = limit(Phi, -Direction);
  if (!Start.Number || !Step.Number || !End.Number ||
      !Counts.Of->contains(Source.At))
    return {};
  Value *First = Start.Number, *Last = End.Number;
  if (Skip.Number)
    First = towards(Direction, First, Skip.Number);
  Value *Stride =
      nonZero(towards(1, Step.Number, Build.CreateNeg(Step.Number)));
  Last = Build.CreateSub(
      Last, Build.CreateSRem(Build.CreateSub(Last, Start.Number), Stride));
  for (const Guard &Holds : Guards)
    if (Holds.Left == Phi && Holds.Relation == CmpInst::ICMP_NE)
      if (Result Other = get(Holds.Right); Other.Number)
        for (auto [Edge, Inward] :
             {std::pair{&First, Direction}, std::pair{&Last, -Direction}})
          *Edge = Build.CreateSelect(
              Build.CreateICmpEQ(*Edge, Other.Number),
              Build.CreateAdd(*Edge, Build.getInt64(Inward)), *Edge);

  // A range that is empty at this corner may not be at its neighbour, so it
  // shrinks to the end that does not vary.
  if (Start.Varies | Skip.Varies)
    First = towards(-Direction, First, Last);
  else if (End.Varies)
    Last = towards(Direction, First, Last);
  else
    Reached = Build.CreateAnd(
        Reached, Direction > 0 ? Build.CreateICmpSLE(First, End.Number)
                               : Build.CreateICmpSGE(First, End.Number));
  return choose(Phi, First, Last, Start.Varies | End.Varies | Skip.Varies);
}

/// A scalar argument, or a member of a struct that the region does not write.
Corner::Result Corner::computeLoad(LoadInst &Load) {
  int64_t Offset = 0;
  std::optional<unsigned> Index = Analysed.variableHolding(&Load);
  if (!Index) {
    Index = Analysed.variableAt(GetPointerBaseWithConstantOffset(
        Load.getPointerOperand(), Offset, Load.getDataLayout()));
    if (!Index)
      return {};
    const Clause &Use = *Analysed.variables()[*Index].Use;
    if (Use.is(abi::Category::Pointer) || Use.flag(key::Written) ||
        Use.flag(key::Unsized) || Offset < 0)
      return {};
  }
  Value *Variables = Build.GetInsertBlock()->getParent()->getArg(0);
  Value *Address = Build.CreateLoad(
      Build.getPtrTy(),
      Build.CreateConstGEP1_64(Build.getPtrTy(), Variables, *Index));
  Value *Loaded = Build.CreateAlignedLoad(
      Load.getType(), Build.CreatePtrAdd(Address, Build.getInt64(Offset)),
      Align(1));
  return {Build.CreateSExtOrTrunc(Loaded, Build.getInt64Ty())};
}

Corner::Result Corner::computeBinary(BinaryOperator &Binary) {
  Result Left = get(Binary.getOperand(0)), Right = get(Binary.getOperand(1));
  if (!Left.Number || !Right.Number)
    return {};
  unsigned Varies = Left.Varies | Right.Varies;
  switch (Instruction::BinaryOps Operation = Binary.getOpcode()) {
  case Instruction::Mul:
    if (Left.Varies & Right.Varies)
      return {};
    [[fallthrough]];
  case Instruction::Add:
  case Instruction::Sub:
    return {Build.CreateBinOp(Operation, Left.Number, Right.Number), Varies};
  case Instruction::Shl:
  case Instruction::AShr:
  case Instruction::LShr:
    return {Build.CreateBinOp(Operation, Left.Number,
                              Build.CreateAnd(Right.Number, 63)),
            Varies};
  case Instruction::SDiv:
  case Instruction::UDiv:
    return {Right.Varies ? nullptr
                         : Build.CreateSDiv(Left.Number, nonZero(Right.Number)),
            Varies};
  case Instruction::SRem:
  case Instruction::URem:
    if (!Varies)
      return {Build.CreateSRem(Left.Number, nonZero(Right.Number))};
    if (Right.Varies)
      return {};
    return choose(&Binary, Build.getInt64(0),
                  Build.CreateSub(Right.Number, Build.getInt64(1)), 0);
  default:
    return {Varies ? nullptr
                   : Build.CreateBinOp(Operation, Left.Number, Right.Number)};
  }
}

Corner::Result Corner::compute(Value *Integer) {
  using namespace PatternMatch;
  if (!Integer->getType()->isIntegerTy() ||
      Integer->getType()->getIntegerBitWidth() > 64)
    return {};
  if (auto *Number = dyn_cast<ConstantInt>(Integer))
    return {Build.getInt64(Number->getSExtValue())};
  if (std::optional<Counter> Counts = asCounter(Analysed, Integer))
    return computeCounter(Integer, *Counts);
  if (auto *Load = dyn_cast<LoadInst>(Integer))
    return computeLoad(*Load);
  if (auto *Widened = dyn_cast<SExtInst>(Integer))
    return get(Widened->getOperand(0));
  if (auto *Widened = dyn_cast<ZExtInst>(Integer)) {
    Result Narrow = get(Widened->getOperand(0));
    if (!Narrow.Number || Narrow.Varies)
      return {};
    return {
        Build.CreateZExt(Build.CreateTrunc(Narrow.Number, Widened->getSrcTy()),
                         Build.getInt64Ty())};
  }
  Value *First, *Second;
  if (match(Integer, m_MaxOrMin(m_Value(First), m_Value(Second)))) {
    Result Left = get(First), Right = get(Second);
    bool IsMax = match(Integer, m_SMax(m_Value(), m_Value())) ||
                 match(Integer, m_UMax(m_Value(), m_Value()));
    if (!Left.Number || !Right.Number)
      return {};
    return {towards(IsMax ? 1 : -1, Left.Number, Right.Number),
            Left.Varies | Right.Varies};
  }
  auto *Binary = dyn_cast<BinaryOperator>(Integer);
  Result Found = Binary ? computeBinary(*Binary) : Result();
  for (int Direction : {1, -1})
    if (Result Bound = Found.Varies ? limit(Integer, Direction) : Result();
        Bound.Number)
      Found.Number = towards(-Direction, Found.Number, Bound.Number);
  return Found;
}

Corner::Result Corner::get(Value *Integer) {
  Integer = withoutWidening(Integer);
  // The empty entry ends any cycle through the guards.
  if (auto [Entry, IsNew] = Known.try_emplace(Integer); !IsNew)
    return Entry->second;
  Result Found = compute(Integer);
  return Known[Integer] = Found;
}

Value *Corner::evaluate(Value *Integer) { return get(Integer).Number; }

Value *Corner::offsetOf(Value *Address) {
  const DataLayout &Layout = Source.At->getDataLayout();
  Value *Offset = Build.getInt64(0);
  for (; auto *Step = dyn_cast<GEPOperator>(Address);
       Address = Step->getPointerOperand())
    for (auto Index = gep_type_begin(Step); Index != gep_type_end(Step);
         ++Index) {
      Value *Part = evaluate(Index.getOperand());
      if (!Part)
        return nullptr;
      if (StructType *Struct = Index.getStructTypeOrNull())
        Part = Build.getInt64(Layout.getStructLayout(Struct)->getElementOffset(
            cast<ConstantInt>(Part)->getZExtValue()));
      else
        Part = Build.CreateMul(
            Part, Build.getInt64(Index.getSequentialElementStride(Layout)));
      Offset = Build.CreateAdd(Offset, Part);
    }
  return Analysed.variableAt(Address) ? Offset : nullptr;
}

Value *Corner::reached() {
  for (const Guard &Holds : Guards) {
    if (Analysed.loops().isLoopHeader(Source.At->getParent()) ||
        isa<PHINode>(Holds.Left) || isa<PHINode>(Holds.Right))
      continue;
    SetVector<Value *> Unused;
    Corner Fixed(Analysed, Build, Source, {}, Unused, 0);
    Result Left = Fixed.get(Holds.Left), Right = Fixed.get(Holds.Right);
    if (Left.Number && Right.Number && !Left.Varies && !Right.Varies)
      Reached = Build.CreateAnd(
          Reached, Build.CreateICmp(Holds.Relation, Left.Number, Right.Number));
  }
  return Reached;
}

/// Emits the bounds of argument \p Index, and returns whether it has any.
bool emitBounds(const Model &Analysed, IRBuilder<> &Build, unsigned Index,
                size_t &Corners) {
  Value *First = Build.getInt64(INT64_MAX), *End = Build.getInt64(INT64_MIN);
  for (const Access &Each : Analysed.accesses()) {
    if (none_of(basesOf(Each.Address), [&](const Value *Base) {
          return Analysed.variableAt(Base) == Index;
        }))
      continue;
    SmallVector<Guard> Guards = guardsOf(Analysed, Each.At->getParent());
    SetVector<Value *> Free;
    for (unsigned Choices = 0; Choices < 1U << Free.size(); ++Choices) {
      Corner At(Analysed, Build, Each, Guards, Free, Choices);
      Value *Offset = At.offsetOf(Each.Address);
      Value *Size = Each.Size ? At.evaluate(Each.Size) : nullptr;
      if (!Offset || !Size || Free.size() > MaxFreeValues ||
          ++Corners > MaxCorners)
        return false;
      Value *Reached = At.reached(), *Next = Build.CreateAdd(Offset, Size);
      First = Build.CreateSelect(
          Build.CreateAnd(Reached, Build.CreateICmpSLT(Offset, First)), Offset,
          First);
      End = Build.CreateSelect(
          Build.CreateAnd(Reached, Build.CreateICmpSGT(Next, End)), Next, End);
    }
  }
  Value *Out = Build.GetInsertBlock()->getParent()->getArg(1);
  Value *Touched = Build.CreateICmpSLT(First, End);
  for (auto [Slot, Bound] : enumerate(std::array{First, End}))
    Build.CreateStore(
        Build.CreateSelect(Touched, Bound, Build.getInt64(0)),
        Build.CreateConstGEP1_64(Build.getInt64Ty(), Out, (2 * Index) + Slot));
  return true;
}

} // namespace

void findBounds(const Model &Analysed, Region &Owner) {
  IRBuilder<> Build(Owner.Body->getContext());
  Function *Made = Function::Create(
      FunctionType::get(Build.getVoidTy(), {Build.getPtrTy(), Build.getPtrTy()},
                        false),
      GlobalValue::InternalLinkage, Owner.Body->getName() + ".bounds",
      Owner.Body->getParent());
  Made->setDoesNotThrow();
  Build.SetInsertPoint(BasicBlock::Create(Made->getContext(), "", Made));
  size_t Corners = 0;
  for (auto [Index, Variable] : enumerate(Owner.Variables)) {
    Clause &Use = *Variable.Use;
    // A clause that names a pointer has already made its target present.
    if (Use.is(abi::Category::Pointer) && !Use.flag(key::Named) &&
        !Use.flag(key::AlwaysPrivate) && !Use.flag(key::Indirect) &&
        !escapes(Analysed, Index) &&
        emitBounds(Analysed, Build, Index, Corners)) {
      Use.Keys.set(key::Bounded, true);
      Owner.Bounds = Made;
    }
  }
  Build.CreateRetVoid();
  if (!Owner.Bounds)
    return Made->eraseFromParent();
  Analysed.tidy(*Made);
}

} // namespace acctwin::pass
