// Lets a twin round its multiply-adds as the device does.
//
// Where a whole array cancels, as a solver's residual does, a fused result can
// differ from the host's by more than any tolerance that would still catch
// bugs.
#pragma once
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

/// Turns each contraction that flags allow into `llvm.fmuladd`, and allows no
/// others, so that no back end has a choice to make.
void formMultiplyAdds(Function &Code);

/// Splits them as fixMultiplyAdds() would, and marks them.
void markMultiplyAdds(Function &Twin);

/// Fuses the marked ones when `__acctwin_twin_fuses` says so. Call it once the
/// twin's directives are lowered. \p OnCpuToo says that the CPU's kernel fuses.
void fuseOnRequest(Function &Twin, bool OnCpuToo);

} // namespace acctwin::pass
