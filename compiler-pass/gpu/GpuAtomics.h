// Carries out the `atomic` constructs of GPU code.
#pragma once
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

void lowerGpuAtomic(Directive &Atomic);

} // namespace acctwin::pass
