// What twins do at calls into code that has no twin.
#pragma once
#include "compiler-pass/passes/Side.h"
#include "compiler-pass/passes/Statements.h"

namespace acctwin::pass {

/// Whether a twin may make \p Call, once it has lent its descriptors.
bool takesDescriptors(const CallBase &Call);

/// Whether the traced twin gets a real result for \p Call, which is to a
/// library: it takes descriptors, or only draws random numbers.
bool canTraceThrough(const CallBase &Call);

/// Does so for Side::Twin or Side::Trace, and may erase \p Call. Returns false,
/// with nothing changed, if that side cannot.
bool lowerLibraryCall(CallInst &Call, Side For, Statements &Places);

/// Where \p Missing holds, a twin stops before \p Call. A traced twin leaves
/// the call out, and goes on if the runtime agrees.
void guardUnseenCall(CallInst &Call, Value *Missing, Side For,
                     const Twine &Reason);

} // namespace acctwin::pass
