// Passes each lane's abi::GpuLane down to the functions that ask for it.
#include "compiler-pass/gpu/link/Lanes.h"
#include "compiler-pass/gpu/link/Program.h"
#include "llvm/IR/IRBuilder.h"

namespace acctwin::link {

static FunctionType *withLane(FunctionType *Old) {
  SmallVector<Type *> Parameters{PointerType::getUnqual(Old->getContext())};
  append_range(Parameters, Old->params());
  return FunctionType::get(Old->getReturnType(), Parameters, Old->isVarArg());
}

static AttributeList withLane(LLVMContext &Context, AttributeList Old,
                              size_t Parameters) {
  SmallVector<AttributeSet> Each{AttributeSet()};
  for (size_t Index = 0; Index < Parameters; ++Index)
    Each.push_back(Old.getParamAttrs(Index));
  return AttributeList::get(
      Context, Old.getFnAttrs().removeAttribute(Context, Attribute::Memory),
      Old.getRetAttrs(), Each);
}

/// Its calls are left as they were, with one argument too few.
static Function *addParameter(Function &Old) {
  Function *New = Function::Create(withLane(Old.getFunctionType()),
                                   Old.getLinkage(), "", Old.getParent());
  New->copyAttributesFrom(&Old);
  New->setAttributes(
      withLane(Old.getContext(), Old.getAttributes(), Old.arg_size()));
  New->takeName(&Old);
  New->splice(New->begin(), &Old);
  for (auto [From, To] : zip(Old.args(), drop_begin(New->args())))
    From.replaceAllUsesWith(&To);
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
  return New;
}

static void addArgument(CallInst &Old) {
  SmallVector<Value *> Arguments{Old.getFunction()->getArg(0)};
  append_range(Arguments, Old.args());
  CallInst *New = IRBuilder<>(&Old).CreateCall(
      withLane(Old.getFunctionType()), Old.getCalledOperand(), Arguments);
  New->setCallingConv(Old.getCallingConv());
  New->setAttributes(
      withLane(Old.getContext(), Old.getAttributes(), Old.arg_size()));
  New->copyMetadata(Old);
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

void passLanes(Module &Code) {
  // Every kernel reaches it, through `__acctwin_gpu_start`.
  Function *Self = Code.getFunction("__acctwin_gpu_self");
  SetVector<Function *> Askers;
  Askers.insert(Self);
  for (size_t Next = 0; Next < Askers.size(); ++Next)
    for (User *Call : Askers[Next]->users())
      Askers.insert(cast<CallInst>(Call)->getFunction());

  SmallVector<Function *> Widened;
  for (Function *Each : drop_begin(Askers))
    Widened.push_back(addParameter(*Each));
  for (Function *Each : Widened)
    for (User *Call : to_vector(Each->users()))
      addArgument(*cast<CallInst>(Call));
  for (User *Each : make_early_inc_range(Self->users())) {
    auto *Call = cast<CallInst>(Each);
    Call->replaceAllUsesWith(Call->getFunction()->getArg(0));
    Call->eraseFromParent();
  }
  Self->eraseFromParent();
}

} // namespace acctwin::link
