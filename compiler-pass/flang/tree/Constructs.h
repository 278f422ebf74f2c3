// Changes the shape of constructs in the parse tree, before Flang checks it.
#pragma once
#include "compiler-pass/flang/tree/Walk.h"

namespace acctwin::fortran {

/// Moves the code of each `data` construct out of it.
///
/// Inside a construct Flang lets no jump leave, and takes each name for the
/// outer variable even where `select type`, `associate` or `block` gives it a
/// new meaning. So the construct keeps only a `wait` on a queue of its own (see
/// SpecialQueues.h), and a second such `wait` stands on each way out of its
/// code. DataScopes.h finds them again.
void openDataConstructs(parser::Program &Tree);

/// Puts each outermost `do concurrent` of host code in a `parallel` construct,
/// as -stdpar asks.
void offloadConcurrentLoops(parser::Program &Tree);

/// Where a `do concurrent` has a directive, turns its locality into clauses and
/// its mask into an `if`. Flang would refuse the former, and drop the latter.
void simplifyDirectedConcurrentLoops(parser::Program &Tree);

} // namespace acctwin::fortran
