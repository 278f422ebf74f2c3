// Picks some members out of a struct type.
#pragma once

#include "lib/types/ElementType.h"

#include <set>

namespace acctwin {

/// Each is a Member::Suffix, so a scalar type's one member is "".
using MemberSet = std::set<std::string>;

/// Those that hold values, which pointers do not.
MemberSet membersOf(const ElementType &Type);

/// Adds to \p Changed the members in which the bytes of the \p Count elements
/// at \p Before and \p After differ.
void addChangedMembers(const ElementType &Type, const void *Before,
                       const void *After, uint64_t Count, MemberSet &Changed);

/// The interned type that has only those members of \p Type that are in
/// \p Kept, and padding in place of the rest. It is \p Type itself if that is a
/// scalar or loses no value. Thread-safe.
const ElementType &withOnly(const ElementType &Type, const MemberSet &Kept);

} // namespace acctwin
