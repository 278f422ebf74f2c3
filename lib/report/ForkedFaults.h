// What went wrong in forked processes, which their own status may not show.
#pragma once

#include <atomic>
#include <cstdint>

namespace acctwin {

/// In memory that the first process shares with all that descend from it by
/// fork().
struct ForkedFaults {
  std::atomic<uint64_t> Findings;
  std::atomic<uint64_t> Failures; ///< Of the tool.
};
ForkedFaults &forkedFaults();

/// Whether the library was loaded by an ancestor of this process.
bool isForked();

/// Whether this is the first process, and a forked one has had a fault.
bool hasForkedFaults();

} // namespace acctwin
