// Carries out `private`, `firstprivate` and `reduction` clauses.
#include "compiler-pass/passes/Privates.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Operators.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/Analysis/ValueTracking.h"

namespace acctwin::pass {
namespace {

constexpr uint64_t MaxStackBytes = 64 << 10;
/// Filling a larger copy would cost more than some of the loops that use it.
constexpr uint64_t MaxFilledBytes = 4 << 10;

/// The bytes that a clause names, relative to the array's or target's start.
struct Span {
  bool BehindPointer = false;
  Value *Offset;
  Value *Bytes;
};

Span spanOf(IRBuilder<> &Build, const Clause &Item) {
  StringRef Dimensions =
      Item.flag(key::Unsized) ? "" : Item.text(key::Dimensions);
  bool IsPointer = Item.is(abi::Category::Pointer);
  Value *Zero = Build.getInt64(0), *One = Build.getInt64(1);
  Span Found{IsPointer && !Dimensions.empty(), Zero,
             Build.getInt64(IsPointer && Dimensions.empty()
                                ? Item.Call->getDataLayout().getPointerSize()
                                : Item.number(key::Size))};
  Value *Empty = Build.getFalse();
  for (unsigned Index = 0; Index < Dimensions.size(); ++Index) {
    auto Operand = [&](abi::DimensionOperand Which) {
      return Item.operand(1 + (Index * abi::PerDimension) + Which);
    };
    Value *Stride = Operand(abi::Stride), *Length = Operand(abi::Length);
    Found.Offset = Build.CreateAdd(
        Found.Offset, Build.CreateMul(Operand(abi::Lower), Stride));
    Found.Bytes = Build.CreateAdd(
        Found.Bytes, Build.CreateMul(Build.CreateSub(Length, One), Stride));
    Empty = Build.CreateOr(Empty, Build.CreateICmpSLT(Length, One));
  }
  Found.Bytes = Build.CreateSelect(Empty, Zero, Found.Bytes);
  return Found;
}

class PrivateCopy {
public:
  PrivateCopy(Directive &Where, const Clause &Item, Side For)
      : Where(Where), Item(Item), For(For), Build(Where.Body),
        Range(spanOf(Build, Item)) {}

  PrivateData make(Folder Fold);
  /// The variable's own memory.
  PrivateData locate() { return {&Item, nullptr, original(), Range.Bytes}; }

private:
  Value *original();
  void initialize();
  void fold();

  Directive &Where;
  const Clause &Item;
  Side For;
  IRBuilder<> Build;
  Span Range;
  Value *Memory = nullptr;
  Value *Original = nullptr;
  Value *Count = nullptr;
};

Value *PrivateCopy::original() {
  Value *Start = Item.operand(0);
  if (Range.BehindPointer)
    Start = Build.CreateLoad(Build.getPtrTy(), Start);
  return Build.CreatePtrAdd(Start, Range.Offset);
}

void PrivateCopy::initialize() {
  auto *Fixed = dyn_cast<ConstantInt>(Range.Bytes);
  if (Item.Kind == ClauseKind::FirstPrivate) {
    Build.CreateMemCpy(Memory, {}, original(), {}, Range.Bytes);
  } else if (Item.Kind == ClauseKind::Reduction) {
    Original = original();
    Count =
        Build.CreateUDiv(Range.Bytes, Build.getInt64(Item.number(key::Size)));
    emitIdentity(Build, Item, Memory, Count);
  } else if (!Item.flag(key::Implicit) && Fixed &&
             Fixed->getZExtValue() <= MaxFilledBytes &&
             (For == Side::Device || isTwin(For))) {
    // The sides differ, so that a read before any write shows.
    Build.CreateMemSet(Memory, Build.getInt8(For == Side::Device ? 0xFF : 0),
                       Range.Bytes, {});
  }
}

/// Whether \p Address is in memory that only the running gang has.
bool isGangPrivate(const Value *Address) {
  const Value *Base = getUnderlyingObject(Address, 0);
  if (const auto *Load = dyn_cast<LoadInst>(Base)) {
    const auto *Pointer = dyn_cast<AllocaInst>(Load->getPointerOperand());
    return Pointer && Pointer->hasMetadata("acctwin.private");
  }
  return isa<AllocaInst, CallInst>(Base);
}

void PrivateCopy::fold() {
  bool AcrossGangs =
      Where.Kind == DirectiveKind::Gang || Where.number(key::Gang);
  if (!AcrossGangs || isGangPrivate(Original))
    return emitCombine(Build, Item, Original, Memory, Count);
  // The runtime gets a copy, so that the sum itself can stay in a register.
  Value *Result = Memory;
  if (Count == Build.getInt64(1)) {
    Result = makeLocal(*Where.Body->getFunction(), Item.number(key::Size));
    Build.CreateMemCpy(Result, {}, Memory, {}, Range.Bytes);
  }
  callRuntime(Build, "reduce", Build.getVoidTy(),
              {Original, Result, Count, Build.getInt64(Item.number(key::Size)),
               makeCombiner(Item)});
}

PrivateData PrivateCopy::make(Folder Fold) {
  Function &Code = *Where.Body->getFunction();
  auto *Fixed = dyn_cast<ConstantInt>(Range.Bytes);
  bool OnStack = Fixed && Fixed->getZExtValue() <= MaxStackBytes;
  if (OnStack || For == Side::Model)
    Memory = makeLocal(Code, OnStack ? Fixed->getZExtValue() : MaxStackBytes);
  else
    Memory =
        callRuntime(Build, "private_allocate", Build.getPtrTy(), {Range.Bytes});
  initialize();

  Value *Variable = Memory;
  if (Range.Offset != Build.getInt64(0))
    Variable = Build.CreatePtrAdd(Memory, Build.CreateNeg(Range.Offset));
  if (Range.BehindPointer) {
    AllocaInst *Pointer = makeLocal(Code, Build.getPtrTy());
    Pointer->setMetadata("acctwin.private", MDNode::get(Code.getContext(), {}));
    Build.CreateStore(Variable, Pointer);
    Variable = Pointer;
  }
  for (CallInst *End : Where.Ends) {
    Build.SetInsertPoint(End->getNextNode());
    if (Item.Kind == ClauseKind::Reduction && Fold)
      Fold(Build, Item, {Original, Memory, Count});
    else if (Item.Kind == ClauseKind::Reduction)
      fold();
    if (!isa<AllocaInst>(Memory))
      callRuntime(Build, "private_free", Build.getVoidTy(), {Memory});
  }
  return {&Item, Variable, Memory, Range.Bytes, Range.BehindPointer};
}

} // namespace

SmallVector<PrivateData> privatize(Directive &Where, Side For, Folder Fold) {
  SmallVector<PrivateData> Made;
  SmallVector<Replacement> Changes;
  for (const Clause &Item : Where.Clauses) {
    if (!abi::isPrivatizing(Item.Kind))
      continue;
    bool Wanted = Item.Kind == ClauseKind::Reduction
                      ? For == Side::Device && Where.flag(key::Parallel)
                      : For == Side::Device || !Item.flag(key::DeviceOnly);
    // A copy that no clause asked for would only hide a routine's variable.
    if (Wanted && !(For == Side::Model && Item.flag(key::Implicit))) {
      Made.push_back(PrivateCopy(Where, Item, For).make(Fold));
      Changes.push_back({Item.operand(0), Made.back().Variable});
    } else if (For == Side::Trace && Item.Kind == ClauseKind::Reduction) {
      Made.push_back(PrivateCopy(Where, Item, For).locate());
    }
  }
  if (!Changes.empty())
    replaceAddresses(Where.extent(), Changes);
  return Made;
}

} // namespace acctwin::pass
