// Asks the makers' drivers which GPUs this machine has.
#include "lib/gpu/Survey.h"
#include "acctwin/abi/Gpu.h"
#include "lib/gpu/Drivers.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace acctwin {
namespace {

FoundGpu describeNvidia(int Ordinal) {
  constexpr int CapabilityMajor = 75, CapabilityMinor = 76;
  int Device = 0, Major = 0, Minor = 0;
  std::array<char, 256> Name{};
  size_t Memory = 0;
  callCuda("cuDeviceGet", &Device, Ordinal);
  callCuda("cuDeviceGetName", Name.data(), int(Name.size() - 1), Device);
  callCuda("cuDeviceGetAttribute", &Major, CapabilityMajor, Device);
  callCuda("cuDeviceGetAttribute", &Minor, CapabilityMinor, Device);
  callCuda("cuDeviceTotalMem_v2", &Memory, Device);
  return {Name.data(), "sm_" + std::to_string((10 * Major) + Minor), Memory,
          Ordinal};
}

Survey askNvidia() {
  Survey Found;
  if (!findCudaFunction("cuInit")) {
    Found.Problem = "NVIDIA's driver, libcuda.so.1, is not installed";
    return Found;
  }
  int Version = 0, Count = 0;
  callCuda("cuDriverGetVersion", &Version);
  Found.Driver = "CUDA " + std::to_string(Version / 1000) + "." +
                 std::to_string(Version % 1000 / 10);
  int Result = callCuda("cuInit", 0U);
  if (!Result)
    Result = callCuda("cuDeviceGetCount", &Count);
  for (int Ordinal = 0; Ordinal < Count; ++Ordinal)
    Found.Gpus.push_back(describeNvidia(Ordinal));
  if (Result)
    Found.Problem = "NVIDIA's driver says: " + describeCudaError(Result);
  else if (!Count)
    Found.Problem = "NVIDIA's driver lists no GPU";
  return Found;
}

/// Keeps the size of the largest pool.
int measurePool(HsaHandle Pool, void *Largest) {
  constexpr int PoolSize = 2;
  size_t Size = 0;
  callHsa("hsa_amd_memory_pool_get_info", Pool, PoolSize, &Size);
  auto &Memory = *static_cast<uint64_t *>(Largest);
  Memory = std::max<uint64_t>(Memory, Size);
  return 0;
}

int addAmdAgent(HsaHandle Agent, void *All) {
  if (!isHsaGpu(Agent))
    return 0;
  constexpr int AgentName = 0;
  std::array<char, 65> Target{};
  callHsa("hsa_agent_get_info", Agent, AgentName, Target.data());
  auto &Gpus = *static_cast<std::vector<FoundGpu> *>(All);
  Gpus.push_back({std::string("AMD ") + Target.data(), Target.data(), 0,
                  static_cast<int>(Gpus.size())});
  return callHsa("hsa_amd_agent_iterate_memory_pools", Agent, measurePool,
                 &Gpus.back().Memory);
}

/// The runtime lists the GPUs that this process may use, in HIP's order.
Survey askAmd() {
  Survey Found;
  if (!findHsaFunction("hsa_init")) {
    Found.Problem = "ROCm's runtime, libhsa-runtime64.so.1, was not found; add "
                    "its folder to LD_LIBRARY_PATH";
    return Found;
  }
  Found.Driver = "ROCm";
  int Status = callHsa("hsa_init");
  if (!Status)
    Status = callHsa("hsa_iterate_agents", addAmdAgent, &Found.Gpus);
  if (Status)
    Found.Problem = "ROCm's runtime says: " + describeHsaError(Status);
  else if (Found.Gpus.empty())
    Found.Problem = "ROCm's runtime lists no GPU";
  return Found;
}

} // namespace

const Survey &surveyNvidia() {
  static const Survey &Found = *new Survey(askNvidia());
  return Found;
}

const Survey &surveyAmd() {
  static const Survey &Found = *new Survey(askAmd());
  return Found;
}

bool runsImage(const FoundGpu &Gpu, std::string_view Image) {
  constexpr std::string_view Nvidia = "sm_";
  if (abi::runsOnFibers(Image))
    return abi::runsOnFibers(Gpu.Target);
  // libomptarget checks the settings of an AMD target id.
  if (!Image.starts_with(Nvidia) || !Gpu.Target.starts_with(Nvidia))
    return abi::processorOf(Image) == Gpu.Target;
  // A cubin runs on later GPUs of its own generation, unless it is for one
  // architecture, as sm_100a is.
  long Has = std::strtol(Gpu.Target.c_str() + Nvidia.size(), nullptr, 10);
  long Needs = std::strtol(std::string(Image.substr(Nvidia.size())).c_str(),
                           nullptr, 10);
  return Image.ends_with("a") ? Has == Needs
                              : Has / 10 == Needs / 10 && Has >= Needs;
}

} // namespace acctwin
