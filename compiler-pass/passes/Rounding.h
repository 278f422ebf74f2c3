// Lets reruns of a twin make the errors that a device may make.
//
// The runtime reruns a twin with other rounding modes. Those do not imitate a
// sum's order or a GPU's maths library, so the code here adds noise for both.
// It does nothing in the twin's first run.
#pragma once
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

/// For each floating sum among the reductions of \p Where. Multiply-adds must
/// have been split, and privates made.
void perturbSums(Directive &Where);

/// For the floating value at \p Address, which an update has just changed from
/// \p Old. Leaves \p Build after what it adds.
void perturbUpdate(IRBuilder<> &Build, Value *Address, Value *Old);

/// Moves the result of each maths function in \p Twin by a few ulp.
void perturbMaths(Function &Twin);

} // namespace acctwin::pass
