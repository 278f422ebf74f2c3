// Tells the runtime where each call of an OpenACC data routine is.
#pragma once
#include "compiler-pass/flang/Builder.h"

namespace acctwin::fortran {

void announceRoutineCalls(Unit &File, mlir::func::FuncOp Function);

} // namespace acctwin::fortran
