// Turns the directives that the host carries out into calls to the runtime.
#include "compiler-pass/passes/Sites.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {

GlobalVariable *makeSite(Module &Unit, const KeyValues &Description,
                         const SiteCode &Code) {
  Constant *Null =
      ConstantPointerNull::get(PointerType::getUnqual(Unit.getContext()));
  auto OrNull = [&](Constant *Given) { return Given ? Given : Null; };
  Constant *Fields = ConstantStruct::getAnon(
      {makeJson(Unit, Description), Null, OrNull(Code.Kernel),
       OrNull(Code.Twin), OrNull(Code.Bounds), OrNull(Code.Trace),
       OrNull(Code.Gpu),
       ConstantInt::get(Type::getInt8Ty(Unit.getContext()), 0)});
  auto *Site =
      new GlobalVariable(Unit, Fields->getType(), false,
                         GlobalValue::InternalLinkage, Fields, "acctwin.site");
  Site->setAlignment(Align(8));
  return Site;
}

static KeyValues describe(const Directive &Construct, const Settings &Chosen) {
  std::vector<KeyValues> Clauses;
  for (const Clause &Each : Construct.Clauses) {
    KeyValues Keys = Each.Keys;
    Keys.set(key::Operands, Each.size());
    Clauses.push_back(std::move(Keys));
  }
  KeyValues Description = Construct.Keys;
  Description.set(key::Compare, Chosen.Compare);
  Description.set(key::DeviceFma, Chosen.DeviceFma);
  Description.set(key::Clauses, Clauses);
  return Description;
}

/// Makes the variable of a `use_device` clause stand for the device's memory.
static Replacement deviceVariable(IRBuilder<> &Build, const Clause &Item,
                                  Value *Slot) {
  // The slot now holds the pointer, and so serves as the variable.
  if (Item.text(key::Dimensions).starts_with(abi::PointerDimension))
    return {Item.operand(0), Slot};
  return {Item.operand(0), Build.CreateLoad(Build.getPtrTy(), Slot)};
}

void lowerToSite(Directive &Construct, const Settings &Chosen,
                 const SiteCode &Code) {
  Function &Host = *Construct.Body->getFunction();
  GlobalVariable *Site =
      makeSite(*Host.getParent(), describe(Construct, Chosen), Code);
  IRBuilder<> Build(Construct.Body);
  unsigned Count = 1;
  for (const Clause &Each : Construct.Clauses)
    Count += Each.size();
  Value *Operands = makeLocal(Host, ArrayType::get(Build.getInt64Ty(), Count));

  SmallVector<std::pair<const Clause *, Value *>> UsedOnDevice;
  unsigned Next = 1;
  for (const Clause &Each : Construct.Clauses)
    for (auto [Index, Operand] : enumerate(Each.operands())) {
      Value *Slot =
          Build.CreateConstGEP1_64(Build.getInt64Ty(), Operands, Next++);
      Build.CreateStore(Operand, Slot);
      if (Each.Kind == ClauseKind::UseDevice && Index == 0)
        UsedOnDevice.emplace_back(&Each, Slot);
    }
  callRuntime(Build, "begin", Build.getVoidTy(), {Site, Operands});

  SmallVector<Replacement> Changes;
  for (auto [Item, Slot] : UsedOnDevice)
    Changes.push_back(deviceVariable(Build, *Item, Slot));
  if (!Changes.empty())
    replaceAddresses(Construct.extent(), Changes);
  if (Construct.Kind == DirectiveKind::Data)
    for (CallInst *End : Construct.Ends) {
      Build.SetInsertPoint(End);
      callRuntime(Build, "end", Build.getVoidTy(), {Site, Operands});
    }
  Construct.erase();
}

void makeRuntimeOptional(Module &Unit) {
  Function *Begin = Unit.getFunction("__acctwin_begin");
  if (!Begin || !Begin->hasOneUse())
    return;
  Begin->setLinkage(GlobalValue::ExternalWeakLinkage);
  auto *Call = cast<CallInst>(Begin->user_back());
  Value *IsLinked = IRBuilder<>(Call).CreateIsNotNull(Begin);
  Call->moveBefore(
      SplitBlockAndInsertIfThen(IsLinked, Call->getIterator(), false)
          ->getIterator());
}

} // namespace acctwin::pass
