// Finds what a region may write, and which of that a correct program may leave
// open. docs/marked-ir.md has the keys that say so.
#pragma once
#include "compiler-pass/passes/Model.h"

namespace acctwin::pass {

/// Sets the keys of the region and of its uses. The loops must have been
/// scheduled.
void findEffects(Directives &Found, const Model &Analysed, Region &Owner);

/// Whether the region hands the address of argument \p Index to code or memory
/// that the model cannot follow.
bool escapes(const Model &Analysed, unsigned Index);

/// Why the results of the atomic with the keys \p Target depend on the order of
/// iterations, or null.
const char *whyOpen(const Described &Target);

} // namespace acctwin::pass
