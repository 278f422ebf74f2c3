// The findings about data that is not where a directive needs it.
#pragma once

#include "runtime/data/Mapping.h"
#include "runtime/site/Span.h"

namespace acctwin::runtime {

Finding absentFinding(const Span &Data, const Place &Where);

Finding partlyPresentFinding(const Span &Data, const Mapping &Present,
                             const Place &Where);

// Each of these ends the run.

[[noreturn]] void failAbsent(const Span &Data, const Place &Where);

/// \p Data runs past the host's own memory, at \p Unreadable.
[[noreturn]] void failBeyondHost(const Span &Data, Address Unreadable,
                                 const Place &Where);
/// A region went outside \p Storage, which it calls \p Name. \p Mapped is its
/// mapping, if it has one.
[[noreturn]] void failOverrun(std::string_view Name, const Block &Storage,
                              const Mapping *Mapped, const Place &Where,
                              uint64_t Launch);

} // namespace acctwin::runtime
