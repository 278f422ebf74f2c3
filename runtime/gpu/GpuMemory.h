// Allocates and copies a GPU's memory.
#pragma once

#include "runtime/gpu/Gpus.h"
#include "runtime/gpu/Offload.h"
#include "runtime/gpu/Vendor.h"

#include <atomic>
#include <mutex>
#include <set>

namespace acctwin::runtime {

/// Thread-safe. A copy that fails ends the run with status 2.
class GpuMemory {
public:
  /// The greatest alignment that is kept, and the bytes left on each side.
  static constexpr uint64_t Margin = 128;

  GpuMemory(const Gpu &Hardware, const std::string &Name)
      : Hardware(Hardware), Name(Name), Maker(Hardware, Name) {}

  /// Aligned as \p Like is. 0 if there is no room.
  Address allocate(uint64_t Size, Address Like);
  void release(Address Begin);
  void copy(offload::Route Way, Address To, Address From, uint64_t Size) const;

  const Vendor &vendor() const { return Maker; }

  /// Says that the program has an address in this memory. From then on, a
  /// library such as cuBLAS may be at work on it at any time.
  void share() { IsShared = true; }
  bool isShared() const { return IsShared; }
  /// Waits for such work, if there may be any.
  void joinLibraries() const {
    if (IsShared)
      Maker.waitForAll();
  }

  /// The allocation around \p Pointer that CUDA or HIP code made, or none.
  ForeignAllocation findForeign(Address Pointer);

  /// Where a kernel finds what is at \p Host, if that is constant data. Any
  /// other address is returned as it is.
  Address translateConstant(Address Host);

  /// Memory that the runtime keeps for its own use.
  class Buffer {
  public:
    /// Makes it at least \p Size bytes, losing its contents if it grows.
    Address reserve(GpuMemory &Owner, uint64_t Size, std::string_view Purpose);
    uint64_t size() const { return Held.size(); }

  private:
    Range Held;
  };

  /// The same, in host memory that kernels can reach.
  class PinnedBuffer {
  public:
    Address reserve(GpuMemory &Owner, uint64_t Size);

  private:
    Range Held;
  };

private:
  const Gpu &Hardware;
  const std::string &Name;
  Vendor Maker;
  std::atomic<bool> IsShared = false;
  std::mutex Mutex;
  /// What libomptarget gave, by what allocate() made of it.
  std::map<Address, Range> Allocations;
  /// The starts of those, and of the ones that libomptarget keeps for reuse.
  std::set<Address> Own;
  std::mutex ConstantsMutex;
  /// Each segment's copy, by its first address.
  std::map<Address, Address> Constants;
};

} // namespace acctwin::runtime
