// Carries out `private`, `firstprivate` and `reduction` clauses.
#include "compiler-pass/passes/Privates.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/DebugViews.h"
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

/// The memory for all clauses of a directive that name parts of one variable.
struct Storage {
  SmallVector<Span, 1> Parts;
  Span Whole;
  Value *Memory = nullptr;
  Value *Variable = nullptr;
  Value *Outer = nullptr; ///< The start of the original array or target.
};

bool isCopied(const Directive &Where, const Clause &Item, Side For) {
  if (!abi::isPrivatizing(Item.Kind) ||
      // A copy that no clause asked for would only hide a routine's variable.
      (For == Side::Model && Item.flag(key::Implicit)))
    return false;
  return Item.Kind == ClauseKind::Reduction
             ? For == Side::Device && Where.flag(key::Parallel)
             : For == Side::Device || !Item.flag(key::DeviceOnly);
}

void addPart(IRBuilder<> &Build, Storage &Shared, const Span &Part) {
  Span &Whole = Shared.Whole;
  Shared.Parts.push_back(Part);
  if (Shared.Parts.size() == 1) {
    Whole = Part;
    return;
  }
  auto Pick = [&](CmpInst::Predicate Test, Value *Left, Value *Right) {
    return Build.CreateSelect(Build.CreateICmp(Test, Left, Right), Left, Right);
  };
  Value *End =
      Pick(CmpInst::ICMP_SGT, Build.CreateAdd(Whole.Offset, Whole.Bytes),
           Build.CreateAdd(Part.Offset, Part.Bytes));
  Whole.Offset = Pick(CmpInst::ICMP_SLT, Whole.Offset, Part.Offset);
  Whole.Bytes = Build.CreateSub(End, Whole.Offset);
}

class PrivateCopy {
public:
  PrivateCopy(Directive &Where, const Clause &Item, Side For)
      : Where(Where), Item(Item), For(For), Build(Where.Body),
        Range(spanOf(Build, Item)) {}

  /// The copy goes in \p Shared, which the first call for a variable makes.
  PrivateData make(Folder Fold, Storage &Shared);
  /// The variable's own memory.
  PrivateData locate() { return {&Item, nullptr, original(), Range.Bytes}; }

private:
  Value *original();
  void allocate(Storage &Shared);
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

void PrivateCopy::allocate(Storage &Shared) {
  Function &Code = *Where.Body->getFunction();
  const Span &Whole = Shared.Whole;
  auto *Fixed = dyn_cast<ConstantInt>(Whole.Bytes);
  bool OnStack = Fixed && Fixed->getZExtValue() <= MaxStackBytes;
  if (OnStack || For == Side::Model)
    Shared.Memory =
        makeLocal(Code, OnStack ? Fixed->getZExtValue() : MaxStackBytes);
  else
    Shared.Memory =
        callRuntime(Build, "private_allocate", Build.getPtrTy(), {Whole.Bytes});

  Shared.Variable = Shared.Memory;
  if (Whole.Offset != Build.getInt64(0))
    Shared.Variable =
        Build.CreatePtrAdd(Shared.Memory, Build.CreateNeg(Whole.Offset));
  if (Whole.BehindPointer) {
    AllocaInst *Pointer = makeLocal(Code, Build.getPtrTy());
    Pointer->setMetadata("acctwin.private", MDNode::get(Code.getContext(), {}));
    Build.CreateStore(Shared.Variable, Pointer);
    Shared.Variable = Pointer;
  }
  // Each fold goes in before this.
  if (!isa<AllocaInst>(Shared.Memory))
    for (CallInst *End : Where.Ends) {
      IRBuilder<> After(End->getNextNode());
      callRuntime(After, "private_free", After.getVoidTy(), {Shared.Memory});
    }
}

/// Whether \p Item names one element of an array.
bool isElement(const Clause &Item) {
  size_t Rank = Item.text(key::Dimensions).size();
  return Rank && !Item.flag(key::Whole) && all_of(seq(Rank), [&](size_t Index) {
           auto *Length = dyn_cast<ConstantInt>(
               Item.operand(1 + (Index * abi::PerDimension) + abi::Length));
           return Length && Length->isOne();
         });
}

PrivateData PrivateCopy::make(Folder Fold, Storage &Shared) {
  if (!Shared.Memory)
    allocate(Shared);
  Memory = Shared.Memory;
  if (Shared.Parts.size() > 1)
    Memory = Build.CreatePtrAdd(
        Memory, Build.CreateSub(Range.Offset, Shared.Whole.Offset));
  initialize();
  if (Item.Kind == ClauseKind::Reduction && isElement(Item))
    Shared.Outer = Build.CreatePtrAdd(Original, Build.CreateNeg(Range.Offset));

  if (Item.Kind == ClauseKind::Reduction)
    for (CallInst *End : Where.Ends) {
      Build.SetInsertPoint(End->getNextNode());
      if (Fold)
        Fold(Build, Item, {Original, Memory, Count});
      else
        fold();
    }
  return {&Item,       Shared.Variable,     Memory,
          Range.Bytes, Range.BehindPointer, Range.Offset};
}

/// A reduction on an element leaves the other elements shared, so this points
/// the accesses that miss the copy back at the original. An inner directive's
/// copy of the same variable would be missed too, so then nothing changes.
void shareOtherElements(const Blocks &Code, const Storage &Shared) {
  for (User *Each : Shared.Variable->users())
    if (auto *Call = dyn_cast<CallInst>(Each); isMarker(Each) &&
                                               Call->arg_size() > 3 &&
                                               Code.contains(Call->getParent()))
      return;
  for (BasicBlock *Block : Code)
    for (Instruction &Access : *Block) {
      Value *Address = getLoadStorePointerOperand(&Access), *Start = Address;
      while (Start != Shared.Variable && isa_and_present<GEPOperator>(Start))
        Start = cast<GEPOperator>(Start)->getPointerOperand();
      Value *Variable = Start && Shared.Whole.BehindPointer
                            ? getLoadStorePointerOperand(Start)
                            : Start;
      if (Variable != Shared.Variable)
        continue;
      IRBuilder<> Build(&Access);
      Value *Offset = Build.CreatePtrDiff(Build.getInt8Ty(), Address, Start);
      Value *IsOwn = Build.getFalse();
      for (const Span &Part : Shared.Parts)
        IsOwn = Build.CreateOr(
            Build.CreateICmpULT(Build.CreateSub(Offset, Part.Offset),
                                Part.Bytes),
            IsOwn);
      Access.setOperand(
          isa<StoreInst>(Access) ? 1 : 0,
          Build.CreateSelect(IsOwn, Address,
                             Build.CreatePtrAdd(Shared.Outer, Offset)));
    }
}

} // namespace

SmallVector<PrivateData> privatize(Directive &Where, Side For, Folder Fold) {
  SmallVector<std::pair<Value *, Storage>, 0> Variables;
  auto StorageOf = [&](const Clause &Item) -> Storage & {
    for (auto &[Address, Shared] : Variables)
      if (isSameAddress(Address, Item.operand(0)))
        return Shared;
    return Variables.emplace_back(Item.operand(0), Storage()).second;
  };
  IRBuilder<> Build(Where.Body);
  for (const Clause &Item : Where.Clauses)
    if (isCopied(Where, Item, For))
      addPart(Build, StorageOf(Item), spanOf(Build, Item));

  SmallVector<PrivateData> Made;
  for (const Clause &Item : Where.Clauses)
    if (isCopied(Where, Item, For))
      Made.push_back(PrivateCopy(Where, Item, For).make(Fold, StorageOf(Item)));
    else if (For == Side::Trace && abi::isPrivatizing(Item.Kind))
      Made.push_back(PrivateCopy(Where, Item, For).locate());
  if (Variables.empty())
    return Made;
  SmallVector<Replacement> Changes;
  for (auto &[Address, Shared] : Variables)
    Changes.push_back({Address, Shared.Variable});
  for (const Replacement &Change : Changes) {
    relocateVariable(Change, *Where.Body);
    for (CallInst *End : Where.Ends)
      relocateVariable({Change.Old, Change.Old}, *End->getNextNode());
  }
  replaceAddresses(Where.extent(), Changes);
  for (auto &[Address, Shared] : Variables)
    if (Shared.Outer)
      shareOtherElements(Where.extent(), Shared);
  return Made;
}

} // namespace acctwin::pass
