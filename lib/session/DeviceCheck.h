// Checks the device's copy of a variable against the reference.
#pragma once

#include "lib/compare/Sensitivity.h"
#include "lib/types/Variable.h"

#include <functional>

namespace acctwin {

/// Compares \p Device with \p Reference, counts the values, reports what fails
/// and applies `patch` or `patchall` to \p Device. Pointers and padding are
/// neither compared nor patched.
///
/// Both buffers are host memory of What.Count elements, at any alignment.
/// \p Source, if given, measures the rounding of values that fail the default
/// tolerance. A tolerance in the user's options, or `exact`, is final.
///
/// \p Explain, if given, is called with no lock held on each finding before it
/// is reported, recurrences too. It may change the kind and text and add notes.
///
/// Thread-safe. Takes no lock and allocates nothing when the bytes are equal,
/// unless `ieee`, `verbose` or `json` is on. Does nothing under `disable`, and
/// may not return under `stop`.
CheckOutcome checkDevice(const Variable &What, const void *Reference,
                         void *Device, const Reruns *Source = nullptr,
                         const std::function<void(Finding &)> &Explain = {});

} // namespace acctwin
