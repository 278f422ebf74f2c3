// Chooses the launches to trace. The choice depends on counts and never on
// time, so it is the same on every run. Budgets are in accesses and iterations.
#pragma once

#include "runtime/site/Directive.h"

namespace acctwin::runtime {

/// For the launch of \p Region that is about to be checked; 0 for no trace.
uint64_t budgetFor(const Directive &Region);
/// Counts a trace, for the choice of later ones and for the summary.
void countTrace(uint64_t Spent, bool Finished);

/// Whether a launch of \p Region is to be traced afterwards if its values
/// differ.
bool mayRetrace(const Directive &Region);
uint64_t retraceBudget();

} // namespace acctwin::runtime
