// What libomptarget does not offer, and CUDA's or AMD's own library does.
#include "runtime/gpu/Vendor.h"
#include "lib/gpu/Drivers.h"
#include "lib/session/Session.h"

#include <array>
#include <dlfcn.h>
#include <fmt/core.h>

namespace acctwin::runtime {

/// Only a program that uses HIP has its functions.
template <class... Types>
static void callHip(const char *Name, Types... Arguments) {
  if (void *Function = dlsym(RTLD_DEFAULT, Name))
    reinterpret_cast<int (*)(Types...)>(Function)(Arguments...);
}

/// The number of this attribute of a pointer, in both CUDA and HIP.
constexpr int BufferId = 7;

static ForeignAllocation findCudaAllocation(Address Pointer) {
  constexpr int MemoryType = 2, RangeStart = 11, RangeSize = 12;
  constexpr unsigned OnDevice = 2; // Managed memory too.
  std::array Asked{MemoryType, RangeStart, RangeSize, BufferId};
  unsigned Type = 0;
  Address Begin = 0;
  uint64_t Size = 0, Id = 0;
  std::array<void *, Asked.size()> Answers{&Type, &Begin, &Size, &Id};
  if (callCuda("cuPointerGetAttributes", unsigned(Asked.size()), Asked.data(),
               Answers.data(), Pointer) ||
      Type != OnDevice)
    return {};
  return {{Begin, Begin + Size}, Id};
}

static ForeignAllocation findHsaAllocation(Address Pointer) {
  // The start of an hsa_amd_pointer_info_t.
  struct {
    uint32_t OwnSize;
    uint32_t Type;
    Address Begin, OnHost;
    size_t Size;
    void *UserData;
    HsaHandle Owner;
  } Info{};
  Info.OwnSize = sizeof Info;
  constexpr uint32_t Unknown = 0;
  if (callHsa("hsa_amd_pointer_info", Pointer, &Info, nullptr, nullptr,
              nullptr) ||
      Info.Type == Unknown || !isHsaGpu(Info.Owner))
    return {};
  uint64_t Id = 0;
  callHip("hipPointerGetAttribute", &Id, BufferId, Pointer);
  return {{Info.Begin, Info.Begin + Info.Size}, Id};
}

void Vendor::check(int CudaResult) const {
  // The driver may shut down before the program's last destructor runs.
  constexpr int Deinitialized = 4;
  if (CudaResult && CudaResult != Deinitialized)
    failTool(fmt::format("the {} has failed: {}", Name,
                         describeCudaError(CudaResult)));
}

void Vendor::makeCurrent() const {
  if (Hardware.Type == acc_device_radeon)
    callHip("hipSetDevice", Hardware.Found.Ordinal);
  if (Hardware.Type != acc_device_nvidia)
    return;
  // libomptarget and CUDA's runtime both use the primary context.
  std::call_once(ContextFound, [&] {
    int Device = 0;
    callCuda("cuDeviceGet", &Device, Hardware.Found.Ordinal);
    callCuda("cuDevicePrimaryCtxRetain", &CudaContext, Device);
  });
  check(callCuda("cuCtxSetCurrent", CudaContext));
}

void Vendor::waitForAll() const {
  makeCurrent();
  if (Hardware.Type == acc_device_radeon)
    callHip("hipDeviceSynchronize");
  else if (Hardware.Type == acc_device_nvidia)
    check(callCuda("cuCtxSynchronize"));
}

ForeignAllocation Vendor::findAllocation(Address Pointer) const {
  if (Hardware.Type == acc_device_nvidia)
    return findCudaAllocation(Pointer);
  return Hardware.Type == acc_device_radeon ? findHsaAllocation(Pointer)
                                            : ForeignAllocation();
}

} // namespace acctwin::runtime
