// `acctwin info`: the devices, drivers and toolkits of this machine.
#include "lib/base/Error.h"
#include "lib/gpu/Survey.h"
#include "lib/gpu/Toolkits.h"
#include "tools/acctwin/Commands.h"

#include <filesystem>
#include <fmt/core.h>
#include <thread>

namespace acctwin::tool {

static void printGpus(const char *Type, const Survey &Found) {
  if (Found.Gpus.empty())
    fmt::print("  {:<13} none: {}\n", Type, Found.Problem);
  for (const FoundGpu &Gpu : Found.Gpus)
    fmt::print("  {:<13} {}, {} MiB, driver {}; build with --offload-arch={}\n",
               fmt::format("{} {}", Type, Gpu.Ordinal), Gpu.Name,
               Gpu.Memory >> 20, Found.Driver, Gpu.Target);
}

static void printFile(const char *Name, const std::string &Path,
                      const char *Advice) {
  if (Path.empty())
    fmt::print("  {:<13} not found: {}\n", Name, Advice);
  else
    fmt::print("  {:<13} {}\n", Name, std::filesystem::absolute(Path).string());
}

int info(const Words &Arguments) {
  if (!Arguments.empty())
    throw Error("`acctwin info` takes no arguments");
  fmt::print("Devices:\n  {:<13} {} cores\n", "cpu",
             std::thread::hardware_concurrency());
  printGpus("nvidia", surveyNvidia());
  printGpus("radeon", surveyAmd());

  fmt::print("Files for GPUs:\n");
  std::string Offload = ACCTWIN_LLVM_LIB "/" + std::string(OffloadLibrary);
  printFile("libomptarget", std::filesystem::exists(Offload) ? Offload : "",
            OffloadAdvice);
  printFile("ptxas", findPtxas(), CudaAdvice);
  printFile("libdevice", findLibdevice(), CudaAdvice);
  printFile("ocml", findRocmLibraries(), RocmAdvice);
  return 0;
}

} // namespace acctwin::tool
