// What the routines of Flang's runtime do to the arrays that they are given.
#pragma once

#include "runtime/host/LibraryCall.h"

namespace acctwin::runtime {

/// \p Name has lost its `_FortranA`. Gives nothing for a routine whose accesses
/// depend on values, as a masked sum's do, and so must be rehearsed.
std::optional<CallModel> modelOfFlangCall(std::string_view Name);

} // namespace acctwin::runtime
