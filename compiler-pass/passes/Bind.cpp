// Finds the function that stands for a routine in regions.
#include "compiler-pass/passes/Bind.h"
#include "compiler-pass/passes/Unit.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace acctwin::pass {

static Function *functionIn(const Clause &Item) {
  return cast<Function>(Item.operand(0)->stripPointerCastsAndAliases());
}

Function *targetOf(Directive &Routine) {
  return functionIn(*Routine.find(ClauseKind::Target));
}

/// A function like \p Target that calls \p Bound, where only one of the two is
/// a lambda and so takes its closure. Null if their other parameters are not
/// passed alike.
static Function *adapt(Function &Target, Function &Bound, bool TargetIsLambda) {
  Function *Adapter =
      Function::Create(Target.getFunctionType(), GlobalValue::InternalLinkage,
                       Target.getName() + ".bound", Target.getParent());
  Adapter->setAttributes(Target.getAttributes());
  IRBuilder<> Build(BasicBlock::Create(Target.getContext(), "", Adapter));
  SmallVector<Value *> Arguments(make_pointer_range(Adapter->args()));
  auto *Closure = Arguments.begin() + Target.hasStructRetAttr();
  if (TargetIsLambda)
    Arguments.erase(Closure);
  else
    Arguments.insert(Closure, Build.CreateAlloca(Build.getInt8Ty()));
  if (!equal(map_range(Arguments, [](Value *Each) { return Each->getType(); }),
             Bound.getFunctionType()->params())) {
    Adapter->eraseFromParent();
    return nullptr;
  }
  CallInst *Call = Build.CreateCall(&Bound, Arguments);
  Call->setAttributes(
      Bound.getAttributes().removeFnAttributes(Bound.getContext()));
  Build.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
  return Adapter;
}

Function *boundFunction(Directive &Routine) {
  const Clause *Bind = Routine.find(ClauseKind::Bind);
  if (!Bind)
    return nullptr;
  Function &Target = *targetOf(Routine);
  if (!Bind->size()) {
    StringRef Name = Bind->text(key::Name);
    auto *Named = dyn_cast<Function>(
        Target.getParent()
            ->getOrInsertFunction(Name, Target.getFunctionType())
            .getCallee()
            ->stripPointerCastsAndAliases());
    if (!Named)
      reportError(Routine, "'bind' names '" + Name + "', which is no function");
    return Named;
  }
  bool TargetIsLambda = Routine.find(ClauseKind::Target)->flag(key::Lambda);
  if (TargetIsLambda == Bind->flag(key::Lambda))
    return functionIn(*Bind);
  Function *Adapter = adapt(Target, *functionIn(*Bind), TargetIsLambda);
  if (!Adapter)
    reportError(Routine, "'bind' between a lambda and a function is not "
                         "supported with these parameters");
  return Adapter;
}

} // namespace acctwin::pass
