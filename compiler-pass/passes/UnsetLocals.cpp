// Most variables are set before all their uses, and need no tracing.
#include "compiler-pass/passes/UnsetLocals.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Library.h"
#include "llvm/IR/Dominators.h"

namespace acctwin::pass {

/// Clang's temporaries have a dot in their names, or one of a few plain ones.
static bool isFromSource(const AllocaInst &Local) {
  StringRef Name = Local.getName().rtrim("0123456789");
  return !Name.empty() && !Name.contains('.') && !Name.starts_with("__") &&
         !is_contained({"retval", "coerce", "saved_stack"}, Name);
}

/// A struct's members are often set one by one, and copied or passed together.
static bool holdsNumbers(const AllocaInst &Local) {
  Type *Element = Local.getAllocatedType();
  while (Element->isArrayTy())
    Element = Element->getArrayElementType();
  return Element->isIntegerTy() || Element->isFloatingPointTy();
}

/// The pass itself sets a loop's counter and an atomic's copy, with no trace.
static bool isSetByPass(const AllocaInst &Local, Directives &Found) {
  return any_of(Found, [&](Directive &Each) {
    const Clause *Target = Each.find(ClauseKind::Target);
    return Each.Token == &Local || (Target && Target->operand(1) == &Local) ||
           any_of(Each.Tests, [&](CallInst *Test) {
             return Test->getArgOperand(2) == &Local;
           });
  });
}

static bool isAlwaysSet(const AllocaInst &Local, const DominatorTree &Tree) {
  if (Local.isArrayAllocation() || Local.getAllocatedType()->isArrayTy())
    return false;
  if (isSimpleVariable(Local))
    return !isReadBeforeWritten(&Local, &Local);
  return any_of(Local.users(), [&](const User *First) {
    const auto *Store = dyn_cast<StoreInst>(First);
    return Store && Store->getPointerOperand() == &Local &&
           all_of(Local.users(), [&](const User *Other) {
             const auto *At = cast<Instruction>(Other);
             return At == Store || isMarker(At) || At->isLifetimeStartOrEnd() ||
                    Tree.dominates(Store, At);
           });
  });
}

SmallVector<AllocaInst *> findUnsetLocals(Function &Code) {
  Directives Found = readDirectives(Code);
  DominatorTree Tree(Code);
  SmallVector<AllocaInst *> Unset;
  for (Instruction &Each : Code.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&Each);
        Local && isFromSource(*Local) && holdsNumbers(*Local) &&
        !isSetByPass(*Local, Found) && !isAlwaysSet(*Local, Tree))
      Unset.push_back(Local);
  return Unset;
}

bool isOnlyPassedOn(const Instruction &Load) {
  return all_of(Load.uses(), [](const Use &Each) {
    const User *Reader = Each.getUser();
    if (const auto *Call = dyn_cast<CallBase>(Reader))
      return classify(*Call) == Known::No;
    if (const auto *Store = dyn_cast<StoreInst>(Reader))
      return isa<AllocaInst>(Store->getPointerOperand());
    return isa<PHINode>(Reader) ||
           (isa<SelectInst>(Reader) && Each.getOperandNo() != 0);
  });
}

} // namespace acctwin::pass
