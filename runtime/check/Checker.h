// Chooses how each launch is checked.
#pragma once

#include "runtime/launch/LaunchChecker.h"

namespace acctwin::runtime {

/// The process's one checker. Thread-safe.
LaunchChecker &launchChecker();

} // namespace acctwin::runtime
