// Checks what host code does to memory against the ledger and the queues.
#pragma once

#include "runtime/site/Places.h"
#include "runtime/track/Tracker.h"

namespace acctwin::runtime {

/// Whether an access may be to device memory, as by cuBLAS or GPU-aware MPI.
enum class Reach : uint8_t { HostOnly, DeviceToo };

inline Statement withFlags(Statement Access, uint32_t Flags) {
  Access.Flags = Flags;
  return Access;
}

// These take the devices' locks.

/// A read must be reported before it is made.
void checkHostAccess(const Statement &Access, Range Memory,
                     Reach Allowed = Reach::HostOnly);

/// Says that a library may write \p Memory, of the host or a device, with the
/// values that it has.
void notePossibleStore(const Statement &Access, Range Memory);

/// As checkHostAccess(), for a read by the runtime, which holds the lock of \p
/// Locked.
void checkValueUse(const Statement &Access, Range Memory,
                   const Tracker &Locked);

/// Reports the first wrong value that \p Access reads in \p Memory, by what
/// \p Wrong says of it. Returns whether that was an error.
bool checkRead(const Statement &Access, std::span<const Record> Wrong,
               Range Memory, Reach Side, const Tracker *Locked = nullptr);

/// Whether an unfinished queue is using the host's \p Memory, which is
/// reported.
bool checkHostQueues(const Statement &Access, Range Memory);

/// What is wrong in some bytes that are being copied.
struct Parcel {
  Range Source;
  std::vector<Record> Records;
};
/// The reading half of a copy, which is no finding.
Parcel pack(const Statement &Copy, Range Source);
enum class CopyIs : uint8_t { ToCome, Done };
/// The writing half.
void unpack(const Statement &Copy, Parcel Moved, Address To, CopyIs When);

/// Calls \p Visit, under its device's lock, on the block whose device address
/// \p Pointer is. Reports one whose mapping has ended. Returns whether it is
/// either.
bool visitDeviceMemory(const Statement &Access, Address Pointer,
                       const std::function<void(TrackedBlock &)> &Visit);

} // namespace acctwin::runtime
