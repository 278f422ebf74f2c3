// Lets several threads share a plain twin's gang loops, each taking a run of
// iterations in order.
#pragma once
#include "compiler-pass/passes/Model.h"

namespace acctwin::pass {

/// Sets the key `twin shares` of such loops, and of their region. Comes after
/// findEffects().
void chooseSharedLoops(Directives &Found, const Model &Analysed, Region &Owner);

/// Makes the running thread do its run of \p Loop, after privatize().
void shareInOrder(Directive &Loop);

} // namespace acctwin::pass
