// Keeps the host's large automatic arrays off the stack, as NVIDIA's Fortran
// does. Programs written for it would overflow the usual 8 MiB.
#pragma once
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Function.h"

namespace acctwin::pass {

/// Is given the place where an array's heap memory is about to be freed, and
/// its address and size.
using HeapRelease =
    llvm::function_ref<void(llvm::Instruction &, llvm::Value *, llvm::Value *)>;

/// Comes once siblings have been made from \p Code, since they keep the stack.
void moveLargeArraysToHeap(llvm::Function &Code, HeapRelease Report);

} // namespace acctwin::pass
