// Carries out the `atomic` constructs of GPU code.
#include "compiler-pass/gpu/GpuAtomics.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Atomics.h"
#include "compiler-pass/passes/RuntimeCalls.h"

namespace acctwin::pass {
namespace {

CallInst *findCall(Instruction *From, StringRef Name) {
  for (; From; From = From->getNextNode())
    if (auto *Call = dyn_cast<CallInst>(From);
        Call && Call->getCalledOperand()->getName() == Name)
      return Call;
  return nullptr;
}

/// Lanes that move in step must not spin on a lock that one of them holds. So
/// each tries once, and all go round again until every one has had its turn.
void takeTurns(Directive &Atomic, CallInst *Lock) {
  CallInst *End = Atomic.Ends.front();
  Function &Code = *End->getFunction();
  IRBuilder<> Build(Lock);
  Value *Waits = makeLocal(Code, Build.getInt1Ty());
  Build.CreateStore(Build.getTrue(), Waits);
  BasicBlock *Head = Lock->getParent()->splitBasicBlock(Lock);
  BasicBlock *Try = Head->splitBasicBlock(Lock);
  BasicBlock *Holding = Try->splitBasicBlock(Lock);
  Lock->eraseFromParent();
  Build.SetInsertPoint(End);
  Build.CreateStore(Build.getFalse(), Waits);
  BasicBlock *Tail = End->getParent()->splitBasicBlock(End);
  BasicBlock *Done = Tail->splitBasicBlock(End);

  auto Branch = [&](BasicBlock *From, BasicBlock *Then, BasicBlock *Else,
                    function_ref<Value *()> Condition) {
    From->getTerminator()->eraseFromParent();
    Build.SetInsertPoint(From);
    Build.CreateCondBr(Condition(), Then, Else);
  };
  auto IsWaiting = [&] { return Build.CreateLoad(Build.getInt1Ty(), Waits); };
  Branch(Head, Try, Tail, IsWaiting);
  Branch(Try, Holding, Tail,
         [&] { return callRuntime(Build, "gpu_try_lock", Build.getInt1Ty()); });
  Branch(Tail, Head, Done, [&] {
    return callRuntime(Build, "target_any_in_step", Build.getInt1Ty(),
                       {IsWaiting()});
  });
}

} // namespace

void lowerGpuAtomic(Directive &Atomic) {
  lowerAtomic(Atomic, Side::Device);
  if (CallInst *Lock = findCall(Atomic.Begin, "__acctwin_lock"))
    takeTurns(Atomic, Lock);
}

} // namespace acctwin::pass
