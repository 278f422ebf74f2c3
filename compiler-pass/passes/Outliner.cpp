// Moves a stretch of code into a function of its own.
//
// The code is copied into a draft, whose clone has debug information of its
// own.
#include "compiler-pass/passes/Outliner.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/DebugViews.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

namespace acctwin::pass {
namespace {

class Outliner {
public:
  explicit Outliner(Directive &Around)
      : Around(Around), Old(*Around.Body->getFunction()),
        Build(Old.getContext()) {}

  Outlined run(ArrayRef<Value *> Addresses, ArrayRef<Value *> Shared,
               const Twine &Name);

private:
  Value *nextArgument();
  SetVector<Value *> outerValues() const;
  void capture(Value *Outer, bool IsShared);
  Value *captureVariable(AllocaInst *Variable, bool IsShared);
  void copyExtent(Function &Draft);
  Function *cloneExtent(const Twine &Name);

  Directive &Around;
  Function &Old;
  Blocks Extent;
  /// Inserts into the prologue, which is the extent's first block.
  IRBuilder<> Build;
  Instruction *Arguments = nullptr; ///< Stands for the new parameter.
  unsigned ArgumentCount = 0;
  SmallVector<Capture> Captures;
};

Value *Outliner::nextArgument() {
  LoadInst *Address = Build.CreateLoad(
      Build.getPtrTy(),
      Build.CreateConstGEP1_64(Build.getPtrTy(), Arguments, ArgumentCount++));
  markOwn(*Address);
  return Address;
}

SetVector<Value *> Outliner::outerValues() const {
  SetVector<Value *> Found;
  for (BasicBlock *Block : Extent)
    for (Instruction &Each : *Block)
      for (Value *Operand : Each.operands())
        if (auto *Defined = dyn_cast<Instruction>(Operand);
            isa<Argument>(Operand) ||
            (Defined && !Extent.contains(Defined->getParent())))
          Found.insert(Operand);
  return Found;
}

/// Returns what stands for \p Variable in the extent, or null if it is private.
Value *Outliner::captureVariable(AllocaInst *Variable, bool IsShared) {
  bool Simple = isSimpleVariable(*Variable);
  bool SetOutside = any_of(Variable->users(), [&](User *Each) {
    return !isa<LoadInst>(Each) &&
           !Extent.contains(cast<Instruction>(Each)->getParent());
  });
  Type *Stored = Variable->getAllocatedType();
  if (Simple ? IsShared && isAccessed<StoreInst>(Variable, Extent)
             : IsShared || SetOutside) {
    Captures.push_back({Variable, Stored, false});
    return nextArgument();
  }
  if (!Simple || !SetOutside ||
      !isReadBeforeWritten(Variable, &Extent.front()->front(), &Extent))
    return nullptr;
  Captures.push_back({Variable, Stored, true});
  AllocaInst *Copy = makeLocal(Old, Stored);
  Copy->setAlignment(Variable->getAlign());
  Build.CreateStore(Build.CreateAlignedLoad(Stored, nextArgument(), Align(1)),
                    Copy);
  return Copy;
}

void Outliner::capture(Value *Outer, bool IsShared) {
  Value *Inner;
  if (auto *Variable = dyn_cast<AllocaInst>(Outer);
      Variable && Variable->isStaticAlloca()) {
    Inner = captureVariable(Variable, IsShared);
  } else {
    AllocaInst *Slot = makeLocal(Old, Outer->getType());
    IRBuilder<>(Around.Body).CreateStore(Outer, Slot);
    Captures.push_back({Slot, Outer->getType(), true});
    Inner = Build.CreateLoad(Outer->getType(), nextArgument());
  }
  relocateVariable({Outer, Inner ? Inner : Outer}, *Build.GetInsertPoint());
  if (Inner)
    Outer->replaceUsesWithIf(Inner, [&](Use &Each) {
      return Extent.contains(cast<Instruction>(Each.getUser())->getParent());
    });
}

/// Keeps what says how to compile the code, and drops what says how it behaves.
void resetAttributes(Function &New) {
  AttrBuilder Kept(New.getContext(), New.getAttributes().getFnAttrs());
  for (Attribute::AttrKind Kind :
       {Attribute::AlwaysInline, Attribute::Memory, Attribute::NoReturn,
        Attribute::NoRecurse, Attribute::Cold, Attribute::AllocSize,
        Attribute::WillReturn, Attribute::PresplitCoroutine})
    Kept.removeAttribute(Kind);
  Kept.addAttribute(Attribute::NoUnwind);
  New.setAttributes(
      AttributeList::get(New.getContext(), AttributeList::FunctionIndex, Kept));
  New.setCallingConv(CallingConv::C);
  New.setPersonalityFn(nullptr);
  New.setLinkage(GlobalValue::InternalLinkage);
  New.setSection("");
}

/// Copies the extent, and the variables that only it uses, into \p Draft.
void Outliner::copyExtent(Function &Draft) {
  ValueToValueMapTy Map;
  SmallVector<BasicBlock *> Copies;
  for (BasicBlock *Block : Extent)
    Map[Block] = Copies.emplace_back(CloneBasicBlock(Block, Map, "", &Draft));
  for (CallInst *End : Around.Ends)
    Map[End->getParent()] =
        ReturnInst::Create(Old.getContext(),
                           BasicBlock::Create(Old.getContext(), "", &Draft))
            ->getParent();
  cast<Instruction>(Map[Arguments])->eraseFromParent();
  Map[Arguments] = Draft.getArg(0);
  SetVector<Value *> Private = outerValues();
  for (Value *Own : reverse(Private)) {
    Instruction *Local = cast<AllocaInst>(Own)->clone();
    Local->setName(Own->getName());
    Local->insertInto(Copies.front(), Copies.front()->begin());
    Map[Own] = Local;
  }
  for (BasicBlock *Copy : Copies) {
    for (PHINode &Merge : Copy->phis())
      Merge.removeIncomingValueIf(
          [&](unsigned In) { return !Map.count(Merge.getIncomingBlock(In)); },
          /*DeletePHIIfEmpty=*/false);
    for (Instruction &Each : *Copy)
      for (DbgVariableRecord &Shown : filterDbgVars(Each.getDbgRecordRange()))
        if (any_of(Shown.location_ops(), [&](Value *Held) {
              return !isa<Constant>(Held) && !Map.count(Held);
            }))
          Shown.setKillLocation();
  }
  remapInstructionsInBlocks(Copies, Map);
}

Function *Outliner::cloneExtent(const Twine &Name) {
  auto Make = [&](const Twine &Own) {
    return Function::Create(
        FunctionType::get(Build.getVoidTy(), {Build.getPtrTy()}, false),
        GlobalValue::ExternalLinkage, Own, Old.getParent());
  };
  Function *Draft = Make(""), *New = Make(Name);
  Draft->copyAttributesFrom(&Old);
  Draft->copyMetadata(&Old, 0);
  resetAttributes(*Draft);
  copyExtent(*Draft);
  ValueToValueMapTy Map;
  Map[Draft->getArg(0)] = New->getArg(0);
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(New, Draft, Map, CloneFunctionChangeType::LocalChangesOnly,
                    Returns);
  Draft->eraseFromParent();
  resetAttributes(*New);
  EliminateUnreachableBlocks(*New);
  return New;
}

Outlined Outliner::run(ArrayRef<Value *> Addresses, ArrayRef<Value *> Shared,
                       const Twine &Name) {
  BasicBlock *Prologue = Around.extent().front();
  Prologue->splitBasicBlock(Prologue->begin());
  Extent = Around.extent();
  Build.SetInsertPoint(Prologue->getTerminator());
  Build.SetCurrentDebugLocation(Around.Body->getDebugLoc());
  Arguments = Build.Insert(new FreezeInst(PoisonValue::get(Build.getPtrTy())));

  SmallVector<Replacement> Changes;
  for (Value *Address : Addresses)
    Changes.push_back({Address, nextArgument()});
  for (const Replacement &Change : Changes)
    relocateVariable(Change, *Build.GetInsertPoint());
  replaceAddresses(Extent, Changes);
  for (Value *Outer : outerValues())
    capture(Outer, is_contained(Shared, Outer));
  Function *New = cloneExtent(Name);

  if (Around.Ends.empty())
    changeToUnreachable(Around.Body->getNextNode());
  else
    Around.Body->getNextNode()->setSuccessor(0, Around.Ends[0]->getParent());
  EliminateUnreachableBlocks(Old);
  return {New, std::move(Captures)};
}

} // namespace

Outlined outline(Directive &Around, ArrayRef<Value *> Addresses,
                 ArrayRef<Value *> Shared, const Twine &Name) {
  return Outliner(Around).run(Addresses, Shared, Name);
}

std::optional<unsigned> argumentIndex(const Value *Address) {
  const auto *Load = dyn_cast<LoadInst>(Address);
  const auto *Slot =
      Load ? dyn_cast<GetElementPtrInst>(Load->getPointerOperand()) : nullptr;
  if (!Slot || !isOwn(*Load) || !isa<Argument>(Slot->getPointerOperand()))
    return std::nullopt;
  return cast<ConstantInt>(Slot->getOperand(1))->getZExtValue();
}

LoadInst *argumentOf(Function &Code, unsigned Index) {
  for (Instruction &Each : instructions(Code))
    if (argumentIndex(&Each) == Index)
      return cast<LoadInst>(&Each);
  llvm_unreachable("the outliner loads every argument");
}

void removeExceptionHandling(Function &Code) {
  for (BasicBlock &Block : Code)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
      changeToCall(Invoke);
  EliminateUnreachableBlocks(Code);
}

} // namespace acctwin::pass
