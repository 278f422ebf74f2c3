// What twins need to know of Fortran, and LLVM IR no longer says.
#pragma once
#include "compiler-pass/flang/Builder.h"

namespace acctwin::fortran {

/// Names each function's own variables, and says what the functions of Flang's
/// runtime that a twin may call do with their descriptors.
void describeForTwins(Unit &File, mlir::ModuleOp Module);

/// Whether \p Handle is a dummy argument that is neither a pointer nor a target
/// (Fortran 2018, 15.5.2.13).
bool mustNotBeAliased(Value Handle);

} // namespace acctwin::fortran
