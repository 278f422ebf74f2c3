// Finds the scalars that a region sets only in a copy of its own.
#include "compiler-pass/passes/LostWrites.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Outliner.h"
#include "compiler-pass/passes/RuntimeCalls.h"

namespace acctwin::pass {

/// The copy that bindLocally() made of the argument at \p Index, or null.
static AllocaInst *localCopy(Function &Code, unsigned Index) {
  for (User *Load : argumentOf(Code, Index)->users())
    if (auto *Store = isa<LoadInst>(Load) && isOwn(*cast<LoadInst>(Load))
                          ? dyn_cast<StoreInst>(Load->user_back())
                          : nullptr)
      return dyn_cast<AllocaInst>(Store->getPointerOperand());
  return nullptr;
}

void findLostWrites(Region &Owner) {
  for (auto [Index, Variable] : enumerate(Owner.Variables)) {
    Clause &Use = *Variable.Use;
    if (Use.word(key::Pass) != abi::Passing::Value ||
        !Use.is(abi::Category::Scalar))
      continue;
    AllocaInst *Local = localCopy(*Owner.Body, Index);
    if (!Local || (isSimpleVariable(*Local) &&
                   count_if(Local->users(), IsaPred<StoreInst>) == 1))
      continue;
    Use.Keys.set(key::Sets, true);
    if (!Variable.IsFirstPrivate && Variable.Afterwards != Liveness::Dead)
      Use.Keys.set(key::Lost, true);
  }
}

/// The threads of a fork would all use one copy of what is not private.
static void stopSharingNest(Directive &Inner) {
  for (Directive *Each = &Inner; Each; Each = Each->Parent)
    if (Each->flag(key::Fork)) {
      Each->Keys.erase(key::TwinShares);
      Each->save();
    }
}

/// The twin keeps what the last iteration left, as serial code would. A loop's
/// counter stays private, as it is known to be.
static void stopPrivatizing(Directives &Found, const Value *Local) {
  for (Directive &Loop : Found) {
    if (any_of(Loop.Tests,
               [&](CallInst *Test) { return Test->getArgOperand(2) == Local; }))
      continue;
    for (Clause &Item : make_early_inc_range(Loop.clauses(ClauseKind::Private)))
      if (Item.flag(key::Implicit) && Item.operand(0) == Local) {
        Loop.remove(Item);
        stopSharingNest(Loop);
      }
  }
}

void reportLostWrites(const Region &Owner, Function &Twin) {
  Directives Found = readDirectives(Twin);
  for (auto [Index, Variable] : enumerate(Owner.Variables)) {
    if (!Variable.Use->flag(key::Lost))
      continue;
    AllocaInst *Local = localCopy(Twin, Index);
    stopPrivatizing(Found, Local);
    for (BasicBlock &Block : Twin) {
      if (!isa<ReturnInst>(Block.getTerminator()))
        continue;
      // The runtime gets a copy, so that the scalar can stay in a register.
      IRBuilder<> Build(Block.getTerminator());
      Type *Stored = Local->getAllocatedType();
      Value *Copy = makeLocal(Twin, Stored);
      Build.CreateMemSet(Copy, Build.getInt8(0),
                         Variable.Use->number(key::Size), {});
      Build.CreateStore(Build.CreateLoad(Stored, Local), Copy);
      callRuntime(Build, "twin_final", Build.getVoidTy(),
                  {Build.getInt64(Index), Copy});
    }
  }
}

} // namespace acctwin::pass
