// Allocates and copies a GPU's memory.
#include "runtime/gpu/GpuMemory.h"
#include "lib/session/Session.h"
#include "runtime/base/Segments.h"

#include <dlfcn.h>
#include <fmt/core.h>

namespace acctwin::runtime {

Address GpuMemory::allocate(uint64_t Size, Address Like) {
  Address Whole = Size < UINT64_MAX / 2
                      ? offload::allocate(Hardware.Offload, Size + (3 * Margin))
                      : 0;
  if (!Whole)
    return 0;
  Address Begin = Whole + Margin + ((Like - Whole) % Margin);
  std::scoped_lock Lock(Mutex);
  Allocations[Begin] = Whole;
  return Begin;
}

void GpuMemory::release(Address Begin) {
  // libomptarget keeps small pieces for reuse, with no wait for their users.
  joinLibraries();
  std::scoped_lock Lock(Mutex);
  offload::release(Hardware.Offload, Allocations.extract(Begin).mapped());
}

void GpuMemory::copy(offload::Route Way, Address To, Address From,
                     uint64_t Size) const {
  if (!offload::copy(Hardware.Offload, Way, To, From, Size))
    failTool(fmt::format("a copy of {} bytes {} the {} failed", Size,
                         Way == offload::Route::ToHost ? "from" : "to", Name));
}

void GpuMemory::joinLibraries() const {
  if (Hardware.Type == acc_device_radeon) {
    // Only a program that uses HIP has this.
    static auto *const Wait = reinterpret_cast<int (*)()>(
        dlsym(RTLD_DEFAULT, "hipDeviceSynchronize"));
    if (Wait)
      Wait();
  } else if (Hardware.Type == acc_device_nvidia) {
    // libomptarget and CUDA's runtime both use the primary context.
    std::call_once(ContextFound, [&] {
      int Device = 0;
      callCuda("cuDeviceGet", &Device, Hardware.Found.Ordinal);
      callCuda("cuDevicePrimaryCtxRetain", &CudaContext, Device);
    });
    int Result = callCuda("cuCtxSetCurrent", CudaContext);
    if (!Result)
      Result = callCuda("cuCtxSynchronize");
    // The driver may shut down before the program's last destructor runs.
    constexpr int Deinitialized = 4;
    if (Result && Result != Deinitialized)
      failTool(fmt::format("the {} has failed: {}", Name,
                           describeCudaError(Result)));
  }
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

} // namespace acctwin::runtime
