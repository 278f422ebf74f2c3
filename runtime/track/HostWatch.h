// Checks the accesses that host code makes to watched pages.
#pragma once

#include "runtime/site/Directive.h"
#include "runtime/site/Places.h"

namespace acctwin::runtime {

class Environment;

/// Has accesses checked against the mappings and queues of \p Device from now
/// on.
void watchDevice(Environment &Device);

// These take the devices' locks.

void checkHostAccess(const Statement &Access, Range Memory);
/// Says that \p Memory has begun or ended its life.
void forgetHostMemory(Range Memory);
/// Checks the scalars that a region is about to take from the host by value.
void checkValueUses(const Invocation &Call);

} // namespace acctwin::runtime
