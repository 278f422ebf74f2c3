// Keeps a run from passing when one of its regions was never checked.
#pragma once

#include "runtime/site/Directive.h"

namespace acctwin::runtime {

/// Says that a unit was built to compare its regions with no compare calls.
void expectCoverage();

/// Says that a launch was compared or traced, or gives the \p Reason why it was
/// neither. As the run ends, a region that had only launches of the second sort
/// is a job not done. Thread-safe.
void noteCoverage(const Directive &Region, uint64_t Launch,
                  std::string_view Reason);

} // namespace acctwin::runtime
