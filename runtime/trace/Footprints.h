// Lets the queues be checked in launches that are not traced.
//
// A launch is taken to use what a traced one did, if its integers and sections
// are the same.
#pragma once

#include "runtime/trace/Tracer.h"

namespace acctwin::runtime {

// Callers hold the device's lock.

/// Adds \p Seen to what is known of launches like \p Region.
void rememberFootprints(const Launch &Region, std::span<const Footprint> Seen);
/// Nothing if no such launch was traced. May leave out some of what it used.
std::optional<std::vector<Footprint>> recallFootprints(const Launch &Region);

} // namespace acctwin::runtime
