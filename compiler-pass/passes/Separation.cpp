// Each global or local variable of the host gets an alias scope. An access
// through any other pointer gets none, and so may touch them all.
#include "compiler-pass/passes/Separation.h"
#include "compiler-pass/passes/Outliner.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"

namespace acctwin::pass {

/// The host's variable that \p Address is in, if an argument is that variable.
static const Value *variableOf(const Region &Owner, const Value *Address) {
  std::optional<unsigned> Index =
      argumentIndex(getUnderlyingObject(Address, /*MaxLookup=*/0));
  if (!Index || *Index >= Owner.Variables.size())
    return nullptr;
  const Clause &Use = *Owner.Variables[*Index].Use;
  const Value *Host = getUnderlyingObject(Use.operand(0), /*MaxLookup=*/0);
  return Use.word(key::Pass) == abi::Passing::Shared &&
                 !Use.flag(key::Indirect) &&
                 isa<GlobalVariable, AllocaInst>(Host)
             ? Host
             : nullptr;
}

void separateVariables(const Region &Owner, Function &Twin) {
  // The lists grow with the square of this.
  constexpr size_t MostVariables = 64;
  MapVector<const Value *, SmallVector<Instruction *>> Accesses;
  for (Instruction &Each : instructions(Twin))
    if (const Value *Address = getLoadStorePointerOperand(&Each))
      if (const Value *Variable = variableOf(Owner, Address))
        Accesses[Variable].push_back(&Each);
  if (Accesses.size() < 2 || Accesses.size() > MostVariables)
    return;
  LLVMContext &Context = Twin.getContext();
  MDBuilder Make(Context);
  MDNode *Domain = Make.createAnonymousAliasScopeDomain();
  SmallVector<Metadata *> Scopes(Accesses.size());
  for (Metadata *&Scope : Scopes)
    Scope = Make.createAnonymousAliasScope(Domain);
  for (auto [Scope, Variable] : zip(Scopes, Accesses)) {
    SmallVector<Metadata *> Others = Scopes;
    erase(Others, Scope);
    for (auto [Kind, List] :
         {std::pair(LLVMContext::MD_alias_scope, MDNode::get(Context, Scope)),
          std::pair(LLVMContext::MD_noalias, MDNode::get(Context, Others))})
      for (Instruction *Each : Variable.second)
        Each->setMetadata(Kind,
                          MDNode::concatenate(Each->getMetadata(Kind), List));
  }
}

} // namespace acctwin::pass
