// Runs a launch at once, keeping the reference copies and the golden file.
#pragma once

#include "runtime/launch/Launch.h"

namespace acctwin::runtime {

// Callers hold the device's lock. Under the option `regions`, both record or
// check what the launch wrote.

/// Runs the twin, then the kernel, and compares what they wrote. Counts the
/// launch as checked or skipped.
void runWithTwin(Launch &Region, const Invocation &Call);

/// Runs only the kernel, and lets the references follow it.
void runWithoutTwin(Launch &Region, const Invocation &Call);

} // namespace acctwin::runtime
