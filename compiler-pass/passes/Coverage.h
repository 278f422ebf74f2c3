// Lets a twin say that it has run code which no trace has.
#pragma once
#include "compiler-pass/passes/Markers.h"
#include "compiler-pass/passes/Side.h"

namespace acctwin::pass {

/// \p Code is a fresh clone for Side::Twin or Side::Trace. \p Traced has a bit
/// for each of its blocks that matters. It is made if it is null, and both
/// clones of a function must get the same one.
void markCoverage(Function &Code, Side For, GlobalVariable *&Traced);

} // namespace acctwin::pass
