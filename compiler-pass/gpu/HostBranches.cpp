// Keeps out of GPU code what `acc_on_device` leaves to the host.
#include "compiler-pass/gpu/HostBranches.h"
#include "openacc.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace acctwin::pass {
using namespace llvm;

void dropHostBranches(Function &Code) {
  SmallVector<std::pair<CallInst *, bool>> Answers;
  for (Instruction &Each : instructions(Code))
    if (auto *Call = dyn_cast<CallInst>(&Each);
        Call && Call->getCalledOperand()->getName() == "acc_on_device")
      if (auto *Type = dyn_cast<ConstantInt>(Call->getArgOperand(0));
          Type && (Type->equalsInt(acc_device_host) ||
                   Type->equalsInt(acc_device_not_host)))
        Answers.emplace_back(Call, Type->equalsInt(acc_device_not_host));
  if (Answers.empty())
    return;
  for (auto [Call, Answer] : Answers) {
    Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), Answer));
    Call->eraseFromParent();
  }
  // A condition with `&&` or `||` takes a round for each operator.
  do {
    for (BasicBlock &Block : Code) {
      for (Instruction &Each : Block)
        if (Constant *Known =
                ConstantFoldInstruction(&Each, Code.getDataLayout()))
          Each.replaceAllUsesWith(Known);
      ConstantFoldTerminator(&Block);
    }
  } while (EliminateUnreachableBlocks(Code));
}

} // namespace acctwin::pass
