// Has plain twins tell the runtime where they write; see abi/Writes.h.
#pragma once
#include "llvm/IR/PassManager.h"

namespace acctwin::pass {

/// On each function of a plain twin.
inline constexpr char TwinAttribute[] = "acctwin-twin";

/// Best run once loops are simplified, and before they are vectorised. Returns
/// whether \p Unit has any twin.
bool markWrites(llvm::Module &Unit, llvm::FunctionAnalysisManager &Analyses);

} // namespace acctwin::pass
