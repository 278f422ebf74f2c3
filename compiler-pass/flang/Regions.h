// Marks compute constructs.
#pragma once
#include "compiler-pass/flang/Builder.h"

namespace acctwin::fortran {

/// The data constructs around \p Construct must still be there.
/// \p Around are the data constructs that hold it, innermost first.
void lowerRegion(Unit &File, Operation *Construct,
                 ArrayRef<acc::DataOp> Around);

} // namespace acctwin::fortran
