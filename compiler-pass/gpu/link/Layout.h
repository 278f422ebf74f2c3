// Keeps data where the host has it, on a target that would lay it out
// otherwise.
//
// AMDGPU aligns a 128-bit integer to 8 bytes, and x86-64 to 16.
#pragma once
#include "llvm/IR/Module.h"

namespace acctwin::link {

/// Gives \p Code the layout \p New. No byte of its data moves.
void changeLayout(llvm::Module &Code, const llvm::DataLayout &New);

} // namespace acctwin::link
