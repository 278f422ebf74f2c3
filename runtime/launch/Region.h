// Carries out a compute construct.
#pragma once

#include "runtime/data/DataActions.h"
#include "runtime/launch/LaunchChecker.h"

namespace acctwin::runtime {

/// Maps the region's data, runs and checks it, and unmaps the data. Takes the
/// device's lock.
void runOnDevice(const abi::Site &Site, const Invocation &Call,
                 const DataAction &Action, LaunchChecker &Checker);

/// Runs the region on this thread, in the host's own memory. It cannot be
/// checked, and the summary gives \p Reason.
void runOnHost(const abi::Site &Site, const Invocation &Call,
               std::string_view Reason, LaunchChecker &Checker);

} // namespace acctwin::runtime
