// Calls NVIDIA's driver and AMD's HSA runtime.
#include "lib/gpu/Drivers.h"

#include <dlfcn.h>

namespace acctwin {

void *findCudaFunction(const char *Name) {
  static void *const Library = dlopen("libcuda.so.1", RTLD_LAZY);
  return Library ? dlsym(Library, Name) : nullptr;
}

void *findHsaFunction(const char *Name) {
  static void *const Library = dlopen("libhsa-runtime64.so.1", RTLD_LAZY);
  return Library ? dlsym(Library, Name) : nullptr;
}

static std::string textOr(const char *Text, int Result) {
  return Text ? Text : "error " + std::to_string(Result);
}

std::string describeCudaError(int Result) {
  const char *Text = nullptr;
  callCuda("cuGetErrorString", Result, &Text);
  return textOr(Text, Result);
}

std::string describeHsaError(int Status) {
  const char *Text = nullptr;
  callHsa("hsa_status_string", Status, &Text);
  return textOr(Text, Status);
}

bool isHsaGpu(HsaHandle Agent) {
  constexpr int DeviceType = 17, Gpu = 1;
  int Type = 0;
  callHsa("hsa_agent_get_info", Agent, DeviceType, &Type);
  return Type == Gpu;
}

} // namespace acctwin
