// Host values that are known to be wrong, and stay so with no mapping.
//
// They end when the host stores to them, frees them, or leaves their scope. As
// not every such event is seen, a value also ends when it is found to have
// changed. All calls are thread-safe.
#pragma once

#include "runtime/site/Places.h"
#include "runtime/site/Spelling.h"

namespace acctwin::runtime {

struct Origin {
  /// StaleOnHost, Uninitialized or LostWrite.
  FindingKind Kind;
  Label Spelling;
  Place Cause; ///< The region that wrote, or the directive that copied back.
  Place MappedAt;
};

/// \p Bytes are offsets from the host address \p Base, where the first element
/// is. \p Values holds what the host has there, at the same offsets.
void addRemains(Origin From, Address Base, const Runs &Bytes, Address Values);

/// Reports a read of \p Part, if it holds any.
void checkRemains(Range Part, const Statement &Access);
void overwriteRemains(Range Part);
/// Ends all that overlap \p Part, whole.
void forgetRemains(Range Part);

/// Results that were left on a device when their mapping ended.
struct Dropped {
  Runs Bytes;
  Place Writer;
  Place MappedAt;
};
/// Those in \p Part, as offsets from \p Base.
std::optional<Dropped> findDropped(Range Part, Address Base);

Finding staleOnHost(const Statement &Read, const Spelling &Value,
                    const Place &Writer);

} // namespace acctwin::runtime
