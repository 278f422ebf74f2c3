// Calls NVIDIA's driver and AMD's HSA runtime.
//
// Nothing of either is needed to build, and each is loaded only when asked for.
#pragma once
#include <cstdint>
#include <string>

namespace acctwin {

/// Null if the library or the function is missing.
void *findCudaFunction(const char *Name);
void *findHsaFunction(const char *Name);

/// Returns a CUresult, which is 0 for success.
template <class... Types> int callCuda(const char *Name, Types... Arguments) {
  constexpr int NotFound = 500;
  auto *Function = reinterpret_cast<int (*)(Types...)>(findCudaFunction(Name));
  return Function ? Function(Arguments...) : NotFound;
}

/// Returns an hsa_status_t, which is 0 for success.
template <class... Types> int callHsa(const char *Name, Types... Arguments) {
  constexpr int Failed = 0x1000;
  auto *Function = reinterpret_cast<int (*)(Types...)>(findHsaFunction(Name));
  return Function ? Function(Arguments...) : Failed;
}

std::string describeCudaError(int Result);
std::string describeHsaError(int Status);

/// An agent or a pool of memory.
using HsaHandle = uint64_t;
bool isHsaGpu(HsaHandle Agent);

} // namespace acctwin
