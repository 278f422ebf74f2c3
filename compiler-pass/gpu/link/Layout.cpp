// Keeps data where the host has it, on a target that would lay it out
// otherwise.
//
// Each use of a type that would change is rewritten in bytes.
#include "compiler-pass/gpu/link/Layout.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"

namespace acctwin::link {
using namespace llvm;
namespace {

struct Member {
  unsigned Index;
  Type *Stored;
  uint64_t Offset;
};

class Pinner {
public:
  Pinner(const DataLayout &Old, const DataLayout &New) : Old(Old), New(New) {}

  void pin(GlobalVariable &Variable) const;
  void pin(Instruction &Each) const;
  void expandSteps(Function &Code) const;

private:
  bool changes(Type *Stored) const;
  SmallVector<Member> membersOf(Type *Aggregate) const;
  Constant *withPadding(Constant *Value) const;
  Value *load(IRBuilder<> &Build, Type *Stored, Value *From, Align Known) const;
  void store(IRBuilder<> &Build, Value *Stored, Value *To, Align Known) const;

  const DataLayout &Old, &New;
};

bool Pinner::changes(Type *Stored) const {
  if (!Stored->isAggregateType() || !Stored->isSized())
    return false;
  auto *Struct = dyn_cast<StructType>(Stored);
  return Old.getTypeAllocSize(Stored) != New.getTypeAllocSize(Stored) ||
         (Struct && Old.getStructLayout(Struct)->getMemberOffsets() !=
                        New.getStructLayout(Struct)->getMemberOffsets()) ||
         any_of(Stored->subtypes(), [&](Type *Part) { return changes(Part); });
}

SmallVector<Member> Pinner::membersOf(Type *Aggregate) const {
  SmallVector<Member> Found;
  if (auto *Struct = dyn_cast<StructType>(Aggregate)) {
    for (unsigned Index = 0; Index < Struct->getNumElements(); ++Index)
      Found.push_back({Index, Struct->getElementType(Index),
                       Old.getStructLayout(Struct)->getElementOffset(Index)});
    return Found;
  }
  Type *Element = Aggregate->getArrayElementType();
  for (unsigned Index = 0; Index < Aggregate->getArrayNumElements(); ++Index)
    Found.push_back({Index, Element, Index * Old.getTypeAllocSize(Element)});
  return Found;
}

Constant *Pinner::withPadding(Constant *Value) const {
  if (!changes(Value->getType()))
    return Value;
  SmallVector<Constant *> Parts;
  uint64_t End = 0;
  auto PadTo = [&](uint64_t Offset) {
    Parts.push_back(Constant::getNullValue(
        ArrayType::get(Type::getInt8Ty(Value->getContext()), Offset - End)));
  };
  for (auto [Index, Stored, Offset] : membersOf(Value->getType())) {
    PadTo(Offset);
    Parts.push_back(withPadding(Value->getAggregateElement(Index)));
    End = Offset + New.getTypeAllocSize(Parts.back()->getType());
  }
  PadTo(Old.getTypeAllocSize(Value->getType()));
  return ConstantStruct::getAnon(Parts, /*Packed=*/true);
}

void Pinner::pin(GlobalVariable &Variable) const {
  if (Variable.isDeclaration() || !changes(Variable.getValueType()))
    return;
  Variable.setAlignment(Old.getPreferredAlign(&Variable));
  Variable.replaceInitializer(withPadding(Variable.getInitializer()));
}

Value *Pinner::load(IRBuilder<> &Build, Type *Stored, Value *From,
                    Align Known) const {
  if (!changes(Stored))
    return Build.CreateAlignedLoad(Stored, From, Known);
  Value *Whole = PoisonValue::get(Stored);
  for (auto [Index, Part, Offset] : membersOf(Stored))
    Whole = Build.CreateInsertValue(
        Whole,
        load(Build, Part, Build.CreatePtrAdd(From, Build.getInt64(Offset)),
             commonAlignment(Known, Offset)),
        Index);
  return Whole;
}

void Pinner::store(IRBuilder<> &Build, Value *Stored, Value *To,
                   Align Known) const {
  if (!changes(Stored->getType())) {
    Build.CreateAlignedStore(Stored, To, Known);
    return;
  }
  for (auto [Index, Part, Offset] : membersOf(Stored->getType()))
    store(Build, Build.CreateExtractValue(Stored, Index),
          Build.CreatePtrAdd(To, Build.getInt64(Offset)),
          commonAlignment(Known, Offset));
}

void Pinner::pin(Instruction &Each) const {
  IRBuilder<> Build(&Each);
  if (auto *Variable = dyn_cast<AllocaInst>(&Each)) {
    if (Type *Stored = Variable->getAllocatedType(); changes(Stored))
      Variable->setAllocatedType(
          ArrayType::get(Build.getInt8Ty(), Old.getTypeAllocSize(Stored)));
  } else if (auto *Step = dyn_cast<GetElementPtrInst>(&Each);
             Step && changes(Step->getSourceElementType())) {
    Step->replaceAllUsesWith(Build.Insert(GetElementPtrInst::Create(
        Build.getInt8Ty(), Step->getPointerOperand(),
        {emitGEPOffset(&Build, Old, Step)}, Step->getNoWrapFlags())));
    Step->eraseFromParent();
  } else if (auto *Load = dyn_cast<LoadInst>(&Each);
             Load && changes(Load->getType())) {
    Load->replaceAllUsesWith(load(Build, Load->getType(),
                                  Load->getPointerOperand(), Load->getAlign()));
    Load->eraseFromParent();
  } else if (auto *Store = dyn_cast<StoreInst>(&Each);
             Store && changes(getLoadStoreType(Store))) {
    store(Build, Store->getValueOperand(), Store->getPointerOperand(),
          Store->getAlign());
    Store->eraseFromParent();
  }
}

/// Turns constant steps through such types into instructions.
void Pinner::expandSteps(Function &Code) const {
  SetVector<Constant *> Steps;
  SmallVector<Value *> Pending;
  for (Instruction &Each : instructions(Code))
    append_range(Pending, Each.operand_values());
  while (!Pending.empty())
    if (auto *Next = dyn_cast<ConstantExpr>(Pending.pop_back_val())) {
      append_range(Pending, Next->operand_values());
      if (auto *Step = dyn_cast<GEPOperator>(Next);
          Step && changes(Step->getSourceElementType()))
        Steps.insert(Next);
    }
  convertUsersOfConstantsToInstructions(Steps.getArrayRef(), &Code,
                                        /*RemoveDeadConstants=*/false,
                                        /*IncludeSelf=*/true);
}

} // namespace

void changeLayout(Module &Code, const DataLayout &New) {
  Pinner Pin(Code.getDataLayout(), New);
  for (Function &Body : Code) {
    Pin.expandSteps(Body);
    for (Instruction &Each : make_early_inc_range(instructions(Body)))
      Pin.pin(Each);
  }
  for (GlobalVariable &Each : Code.globals())
    Pin.pin(Each);
  Code.setDataLayout(New);
}

} // namespace acctwin::link
