// Lets the queues be checked in launches that are not traced.
//
// A launch is taken to use what a traced one did, if its integers and sections
// are the same.
#pragma once

#include "runtime/trace/Tracer.h"

namespace acctwin::runtime {

// Both are thread-safe.

void rememberFootprints(const Launch &Region, std::span<const Footprint> Seen);
/// Empty if no such launch was traced. May leave out some of what it used.
std::vector<Footprint> recallFootprints(const Launch &Region);

} // namespace acctwin::runtime
