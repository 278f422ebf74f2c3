// What a mapping leaves behind when it ends without its results.
#pragma once

#include "runtime/track/TrackedBlock.h"

namespace acctwin::runtime {

/// Marks the host's values that the device had newer ones for.
void dropResults(TrackedBlock &Tracked, HostCopy &Host);

} // namespace acctwin::runtime
