// What the ledger says of host memory, and the events of host code on it.
//
// These take each device's lock. A caller that holds one names its tracker as
// \p Locked, and then a device that another thread is using is passed over.
#pragma once

#include "runtime/track/Tracker.h"

namespace acctwin::runtime {

/// What is wrong in \p Memory, in order of address.
std::vector<Record> hostRecords(Range Memory, const Tracker *Locked = nullptr);
/// The same, of what has been entered already. It takes no device's lock.
std::vector<Record> checkedHostRecords(Range Memory);
/// What devices other than \p Locked have newer values for.
std::vector<Record> behindOtherDevices(Range Memory, const Tracker &Locked);

/// Comes before or after the store.
void noteHostStore(Range Memory, const Tracker *Locked = nullptr);
/// Says that a library may have written \p Memory with the values it had.
void noteHostMayStore(Range Memory);
/// Ends the records of \p Reported, which host code has been told of.
void forgiveHost(const Record &Reported, const Tracker *Locked);

/// Each says that the memory's life begins or ends.
void noteHostAllocation(Range Memory);
void noteHostRelease(Range Memory, const HostEnd &How);

bool isMappedOnHost(Address Pointer);
/// The mapping or the marked memory that holds \p Pointer; else empty.
Range hostObjectAround(Address Pointer);
/// The mappings that a device has written since they were last moved whole, and
/// all marked memory.
Runs hostMemoryThatMayBeWrong();

/// Says that \p Region left \p Host unchanged, as it wrote only its own copy.
/// \p Base is where the first element of \p Spelling is.
void noteLostWrite(Range Host, const Label &Spelling, const Place &Region,
                   Address Base);

/// Whether to fetch all of the mapped \p Memory would undo a write of the
/// host's, or bring bytes that nothing has set.
bool wouldFetchLoseValues(Range Memory, const Tracker *Locked);

} // namespace acctwin::runtime
