// Carries out `private`, `firstprivate` and `reduction` clauses.
#pragma once
#include "compiler-pass/passes/Markers.h"
#include "compiler-pass/passes/Side.h"

namespace acctwin::pass {

/// The memory that the code uses for a clause's variable.
struct PrivateData {
  const Clause *Item = nullptr;
  Value *Variable = nullptr; ///< What stands for it; null if it has no copy.
  Value *Start = nullptr;
  Value *Bytes = nullptr;
  bool BehindPointer = false;
  Value *Offset = nullptr; ///< Of Start in its array; null if it has no copy.
};

/// A reduction's private copy, at the end of its directive.
struct ReductionCopy {
  Value *Original;
  Value *Memory;
  Value *Count; ///< Of elements.
};
/// Folds the copy into the original, and leaves the builder after that code.
using Folder =
    function_ref<void(IRBuilder<> &, const Clause &, const ReductionCopy &)>;

/// Gives the code of \p Where its own copies. They are set up before the body
/// marker, and folded and freed after the end marker. Only the device makes a
/// copy for a reduction, and only if \p Where is `parallel`.
///
/// Call it on outer directives first. For Side::Trace, the result has the
/// reductions too, and what only the device copies. \p Fold is for gangs with
/// several lanes.
SmallVector<PrivateData> privatize(Directive &Where, Side For,
                                   Folder Fold = nullptr);

} // namespace acctwin::pass
