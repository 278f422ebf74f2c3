// Writes out as loops what Flang would ask of its runtime, which no device has.
#pragma once
#include "compiler-pass/flang/Builder.h"

namespace acctwin::fortran {

/// If \p Step packs a strided argument, or calls NORM2 or SPREAD, on numbers or
/// logicals, or if it follows a Cray pointer, replaces it.
void inlineRuntimeCall(Unit &File, Operation *Step);

} // namespace acctwin::fortran
