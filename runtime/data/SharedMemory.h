// The memory that host and devices share, under -gpu=managed or -gpu=unified.
//
// Clauses move none of it. Each launch borrows what its region can reach, and
// gives it back; see launch/Migration.h. All of this is thread-safe.
#pragma once

#include "acctwin/abi/Vocabulary.h"
#include "runtime/base/Address.h"

namespace acctwin::runtime {

/// The most that any of the program's files asked for.
abi::MemoryMode memoryMode();
void shareMemory(abi::MemoryMode Asked);
inline bool sharesMemory() { return memoryMode() != abi::MemoryMode::Separate; }

/// Replaces any that it overlaps: a library may have freed those unseen.
void addAllocation(Range Memory);
/// Returns the allocation that starts there, which is empty if there was none.
Range removeAllocation(Address Begin);
/// The allocation that \p Pointer points into or just past, or an empty range.
Range allocationAt(Address Pointer);

bool isShared(Address Inside);

} // namespace acctwin::runtime
