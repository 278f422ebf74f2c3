// What the runtime needs from a device.
#pragma once

#include "acctwin/abi/GpuLaunch.h"
#include "acctwin/abi/Runtime.h"
#include "runtime/base/Address.h"

#include <array>
#include <functional>
#include <memory>
#include <string>

namespace acctwin::runtime {

class RunningRegion;

/// Repeated in memory that nothing has written. It is a NaN in every floating
/// type, and no valid pointer. As a double it is a signalling NaN, so a value
/// that is computed from it can be told from one that was never stored.
inline constexpr uint16_t UnwrittenPattern = 0x7FF5;
/// The same for floats. No pattern is a signalling NaN in both types.
inline constexpr uint16_t UnwrittenFloatPattern = 0x7FA5;

/// The gangs that run a kernel.
struct Grid {
  std::array<uint64_t, 3> Counts{1, 1, 1};
  bool InOrder = false;
  bool IsGiven = false; ///< By `num_gangs`.
  abi::GangShape Shape;

  uint64_t size() const { return Counts[0] * Counts[1] * Counts[2]; }
};

/// Device memory that CUDA or HIP code allocated.
struct ForeignAllocation {
  Range Memory;
  uint64_t Id = 0; ///< Tells it from an earlier one at the same place.

  bool operator==(const ForeignAllocation &) const = default;
};

struct KernelCall {
  abi::RegionFunction Kernel = nullptr;
  void *const *Arguments = nullptr;
  Grid Gangs;
  Grid Forks; ///< For each parallel nest of a `kernels` region.
  RunningRegion *Owner = nullptr;
  /// Work that the device may do, once, on the calling thread while other
  /// threads run gangs.
  const std::function<void()> *Meanwhile = nullptr;
};

/// Every call is thread-safe, and returns when its work is done.
class Device {
public:
  virtual ~Device() = default;

  virtual const std::string &name() const = 0;
  virtual uint64_t totalMemory() const = 0;
  virtual uint64_t freeMemory() const = 0;

  /// Memory that is aligned as the address \p Like is, and followed by at least
  /// one unused byte. 0 if there is no room.
  virtual Address allocate(uint64_t Size, Address Like) = 0;
  virtual void release(Range Memory) = 0;
  /// Whether something wrote just outside the allocation \p Memory.
  virtual bool isOverrun(Range Memory) const = 0;

  virtual void fill(Range Memory, uint16_t Pattern) = 0;
  virtual void copyToDevice(Address To, Address From, uint64_t Size) = 0;
  virtual void copyToHost(Address To, Address From, uint64_t Size) = 0;
  virtual void copyOnDevice(Address To, Address From, uint64_t Size) = 0;

  /// Whether the host may read its memory directly. If so, the next two are not
  /// called.
  virtual bool isReadInPlace() const { return true; }
  /// Changes whenever a call writes to its memory.
  virtual uint64_t writeCount() const { return 0; }
  /// As copyToHost(). The host memory at \p Likely, unless that is 0, probably
  /// holds the same bytes, and may supply those that it is found to.
  virtual void copyChangesToHost(Address To, Address From, uint64_t Size,
                                 Address /*Likely*/) {
    copyToHost(To, From, Size);
  }

  /// Makes this the device that the thread's CUDA or HIP calls go to.
  virtual void makeCurrent() {}
  /// Says that the program has been given an address in its memory. Later calls
  /// then wait for whatever a library has started on the device.
  virtual void shareWithLibraries() {}
  /// Does only that waiting.
  virtual void waitForLibraries() {}
  virtual bool hasForeignMemory() const { return false; }
  /// The allocation around \p Pointer, with no memory if there is none.
  virtual ForeignAllocation findForeignMemory(Address /*Pointer*/) {
    return {};
  }

  virtual void launch(const KernelCall &Call) = 0;
};

/// A device that runs gangs on the host's cores, with \p MemoryLimit bytes of
/// memory of its own.
std::unique_ptr<Device> makeCpuDevice(int Number, uint64_t MemoryLimit);

} // namespace acctwin::runtime
