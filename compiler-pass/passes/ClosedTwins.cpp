// A lowered twin gets any memory beyond its arguments through a call to the
// runtime, so its calls tell whether it is closed.
#include "compiler-pass/passes/ClosedTwins.h"
#include "acctwin/abi/Runtime.h"
#include "compiler-pass/passes/Library.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"

namespace acctwin::pass {
using namespace llvm;

static bool isHarmless(const Function &Callee) {
  StringRef Name = Callee.getName();
  if (Name.consume_front("__acctwin_"))
    return is_contained(
        {"gang_index", "gang_count", "in_order", "on_host", "reduce", "lock",
         "unlock", "private_allocate", "private_free", "twin_trial",
         "twin_noise", "twin_final", "twin_reached", "twin_fuses", "twin_stop"},
        Name);
  return classify(Callee) != Known::No;
}

static bool isClosed(const Function &Code,
                     SmallPtrSetImpl<const Function *> &Seen) {
  if (!Seen.insert(&Code).second)
    return true;
  return all_of(instructions(Code), [&](const Instruction &Each) {
    const auto *Call = dyn_cast<CallBase>(&Each);
    if (!Call)
      return true;
    const Function *Callee = calleeOf(*Call);
    if (Callee && Callee->getName() == "__acctwin_fork")
      Callee = cast<Function>(Call->getArgOperand(0));
    return Callee && (isHarmless(*Callee) || (Callee->hasExactDefinition() &&
                                              isClosed(*Callee, Seen)));
  });
}

void markClosedTwins(Module &Unit) {
  constexpr unsigned TwinField = offsetof(abi::Site, Twin) / sizeof(void *);
  constexpr unsigned Flag = offsetof(abi::Site, TwinIsClosed) / sizeof(void *);
  for (GlobalVariable &Site : Unit.globals()) {
    if (!Site.getName().starts_with("acctwin.site"))
      continue;
    Constant *Fields = Site.getInitializer();
    auto *Twin = dyn_cast<Function>(Fields->getAggregateElement(TwinField));
    SmallPtrSet<const Function *, 8> Seen;
    if (Twin && isClosed(*Twin, Seen))
      Site.setInitializer(ConstantFoldInsertValueInstruction(
          Fields, ConstantInt::get(Type::getInt8Ty(Unit.getContext()), 1),
          Flag));
  }
}

} // namespace acctwin::pass
