// Decides how each variable reaches a region (OpenACC 3.3, section 2.6.2).
#pragma once
#include "compiler-pass/passes/Region.h"
#include "compiler-pass/passes/Unit.h"

namespace acctwin::pass {

/// Sets the key `pass` of each use, and gives the body its own copy of the
/// scalars that it need not share. The region's effects must be known.
void decidePassing(Region &Owner, const Settings &Chosen);

/// A region reads a scalar that it does not write just once, at its start.
/// Undoes that in \p Code, so that a trace sees each use of a stale value.
void readSharedInPlace(Function &Code);

} // namespace acctwin::pass
