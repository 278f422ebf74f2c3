// Allocates and copies a GPU's memory.
#include "runtime/gpu/GpuMemory.h"
#include "lib/session/Session.h"
#include "runtime/base/Segments.h"

#include <fmt/core.h>

namespace acctwin::runtime {

/// The default of LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD.
constexpr uint64_t LargestKept = 8 << 10;

Address GpuMemory::allocate(uint64_t Size, Address Like) {
  Address Whole = Size < UINT64_MAX / 2
                      ? offload::allocate(Hardware.Offload, Size + (3 * Margin))
                      : 0;
  if (!Whole)
    return 0;
  Address Begin = Whole + Margin + ((Like - Whole) % Margin);
  std::scoped_lock Lock(Mutex);
  Allocations[Begin] = {Whole, Whole + Size + (3 * Margin)};
  Own.insert(Whole);
  return Begin;
}

void GpuMemory::release(Address Begin) {
  // libomptarget keeps small pieces for reuse, with no wait for their users.
  joinLibraries();
  std::scoped_lock Lock(Mutex);
  Range Whole = Allocations.extract(Begin).mapped();
  if (Whole.size() > LargestKept)
    Own.erase(Whole.Begin);
  offload::release(Hardware.Offload, Whole.Begin);
}

void GpuMemory::copy(offload::Route Way, Address To, Address From,
                     uint64_t Size) const {
  if (!offload::copy(Hardware.Offload, Way, To, From, Size))
    failTool(fmt::format("a copy of {} bytes {} the {} failed", Size,
                         Way == offload::Route::ToHost ? "from" : "to", Name));
}

ForeignAllocation GpuMemory::findForeign(Address Pointer) {
  ForeignAllocation Found = Maker.findAllocation(Pointer);
  std::scoped_lock Lock(Mutex);
  if (Found.Memory.empty() || Own.contains(Found.Memory.Begin))
    return {};
  share();
  return Found;
}

Address GpuMemory::translateConstant(Address Host) {
  Range Segment = constantDataAround(Host);
  if (Segment.empty())
    return Host;
  std::scoped_lock Lock(ConstantsMutex);
  Address &Copy = Constants[Segment.Begin];
  if (!Copy) {
    Copy = allocate(Segment.size(), Segment.Begin);
    if (!Copy)
      failTool("out of memory on the " + Name + " for the program's constants");
    copy(offload::Route::ToDevice, Copy, Segment.Begin, Segment.size());
  }
  return Copy + (Host - Segment.Begin);
}

Address GpuMemory::Buffer::reserve(GpuMemory &Owner, uint64_t Size,
                                   std::string_view Purpose) {
  if (Held.Begin && Size <= Held.size())
    return Held.Begin;
  if (Held.Begin)
    Owner.release(Held.Begin);
  Address Begin = Owner.allocate(Size, 0);
  if (!Begin)
    failTool(fmt::format("out of memory on the {}: {} needs {} bytes",
                         Owner.Name, Purpose, Size));
  Held = {Begin, Begin + Size};
  return Begin;
}

Address GpuMemory::PinnedBuffer::reserve(GpuMemory &Owner, uint64_t Size) {
  if (Size <= Held.size())
    return Held.Begin;
  if (Held.Begin)
    offload::releasePinned(Owner.Hardware.Offload, Held.Begin);
  Address Begin = offload::allocatePinned(Owner.Hardware.Offload, Size);
  if (!Begin)
    failTool(fmt::format("cannot pin {} bytes of host memory for the {}", Size,
                         Owner.Name));
  Held = {Begin, Begin + Size};
  return Begin;
}

} // namespace acctwin::runtime
