// Tells PGI's `a[n]`, for `a[0:n]`, from the standard's single element.
#pragma once
#include "compiler-pass/clang/Builder.h"

namespace acctwin::frontend {

/// Whether the subscripts of \p Item, in a clause of the function that \p Build
/// is in, are lengths. They are if the function never touches that element, and
/// either uses each as a bound, or would else map one number that it ignores.
bool hasLengthsForSubscripts(const Builder &Build, abi::ClauseKind Kind,
                             const Expr *Item, ArrayRef<Expr *> Subscripts);

} // namespace acctwin::frontend
