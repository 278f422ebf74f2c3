// Decides how each variable reaches a region.
#include "compiler-pass/passes/Passing.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Outliner.h"
#include "compiler-pass/passes/Types.h"
#include "llvm/Analysis/ValueTracking.h"

namespace acctwin::pass {
using abi::Passing;

/// On a region's own copy of a scalar that may be in the device's memory.
static constexpr char CopiesShared[] = "acctwin.copies-shared";

static Passing passingOf(const RegionVariable &Variable, bool InKernels) {
  const Clause &Use = *Variable.Use;
  if (Use.flag(key::Indirect))
    return Passing::Shared;
  if (Use.flag(key::AlwaysPrivate))
    return Passing::Private;
  if (Use.is(abi::Category::Pointer) &&
      (!Variable.IsFirstPrivate || Use.flag(key::Unsized) ||
       !Use.Keys.has(key::Dimensions)))
    return Passing::Pointer;
  if (Variable.IsFirstPrivate)
    return Passing::Value;
  if (Variable.MustBeShared || !variableType(Use))
    return Passing::Shared;
  if (!InKernels && !Use.flag(key::Named))
    return Passing::Value;
  if (!Use.flag(key::Written))
    return Passing::SharedOrValue;
  return Use.flag(key::Named) || Variable.Afterwards != Liveness::Dead
             ? Passing::Shared
             : Passing::Value;
}

/// A captured pointer is reached through the closure, so it is the pointer's
/// own bytes that the device needs.
static void describeAsScalar(Directive &Construct, RegionVariable &Variable) {
  Clause &Old = *Variable.Use;
  KeyValues Keys =
      describeVariable(Old.text(key::Name), Old.operand(0)->getType(),
                       Old.Call->getDataLayout());
  Keys.set(key::Indirect, true);
  Keys.set(key::Category, abi::Category::Aggregate);
  Clause &New =
      Construct.add(ClauseKind::Use, std::move(Keys), {Old.operand(0)});
  std::swap(Old, New);
  Construct.remove(New);
}

void decidePassing(Region &Owner, const Settings &Chosen) {
  Directive &Construct = *Owner.Construct;
  bool InKernels = Construct.Kind == DirectiveKind::Kernels;
  for (auto [Index, Variable] : enumerate(Owner.Variables)) {
    Clause &Use = *Variable.Use;
    if (Use.flag(key::Indirect) && Use.is(abi::Category::Pointer))
      describeAsScalar(Construct, Variable);
    Passing Way = passingOf(Variable, InKernels);
    Use.Keys.set(key::Pass, Way);
    if (Way == Passing::Value || Way == Passing::Private)
      Use.Keys.erase(key::Written);
    if (Use.flag(key::Bounded) && !Construct.find(ClauseKind::DefaultPresent))
      Chosen.inform(Construct,
                    "'" + Use.text(key::Name) +
                        "' has no data clause; if it is not present, the "
                        "range that the loops touch is copied in" +
                        (Use.flag(key::Written) ? " and out" : ""));
    if (Use.flag(key::Assigned) && InKernels &&
        Variable.Afterwards == Liveness::Read)
      Chosen.warn(Construct, "the region sets its own copy of the pointer '" +
                                 Use.text(key::Name) +
                                 "'; the host's keeps its value");

    // A routine may change a global that the region itself only reads.
    bool MayChange = isa<GlobalVariable>(Use.operand(0)) &&
                     Construct.flag(key::WritesElsewhere);
    if (variableType(Use) && Way != Passing::Shared &&
        Way != Passing::Private &&
        !(Way == Passing::SharedOrValue && MayChange))
      bindLocally(*Owner.Body, Index, Use)
          ->setMetadata(CopiesShared,
                        Way == Passing::SharedOrValue
                            ? MDNode::get(Owner.Body->getContext(), {})
                            : nullptr);
  }
}

void readSharedInPlace(Function &Code) {
  SmallVector<AllocaInst *> Copies;
  for (Instruction &Each : instructions(Code))
    if (Each.hasMetadata(CopiesShared))
      Copies.push_back(cast<AllocaInst>(&Each));
  for (AllocaInst *Local : Copies) {
    Value *Original = nullptr;
    for (Instruction &Each : make_early_inc_range(instructions(Code))) {
      auto *Store = dyn_cast<StoreInst>(&Each);
      auto *Initial =
          Store ? dyn_cast<LoadInst>(Store->getOperand(0)) : nullptr;
      if (!Initial || !isOwn(*Initial) ||
          getUnderlyingObject(Store->getPointerOperand()) != Local)
        continue;
      if (Store->getPointerOperand() == Local)
        Original = Initial->getPointerOperand();
      Store->eraseFromParent();
    }
    if (Original)
      Local->replaceAllUsesWith(Original);
  }
}

} // namespace acctwin::pass
