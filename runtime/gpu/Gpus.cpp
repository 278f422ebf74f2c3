// Finds the GPUs that the program has images for.
#include "runtime/gpu/Gpus.h"
#include "runtime/gpu/Offload.h"

#include <algorithm>
#include <cstdlib>
#include <fmt/core.h>
#include <mutex>
#include <set>
#include <sstream>

namespace acctwin::runtime {
namespace {

acc_device_t typeOfTarget(std::string_view Target) {
  if (abi::runsOnFibers(Target))
    return acc_device_cpu;
  return Target.starts_with("sm_") ? acc_device_nvidia : acc_device_radeon;
}

/// libomptarget starts a device's unique name with that of its plugin.
acc_device_t typeOfDevice(std::string_view Name) {
  if (Name.starts_with("CUDA"))
    return acc_device_nvidia;
  return Name.starts_with("AMDGPU") ? acc_device_radeon : acc_device_cpu;
}

const Survey &surveyOf(acc_device_t Type) {
  static const Survey &Fibers = *new Survey{"", {{"", abi::FiberTarget}}, ""};
  if (Type == acc_device_cpu)
    return Fibers;
  return Type == acc_device_nvidia ? surveyNvidia() : surveyAmd();
}

std::span<const abi::GpuImage> imagesOf(const GpuProgramCode &Program) {
  return {Program.Linked.Images, Program.Linked.ImageCount};
}

/// The number of the first image that \p Found runs, or else their count.
size_t firstImageFor(const GpuProgramCode &Program, const FoundGpu &Found) {
  std::span<const abi::GpuImage> Images = imagesOf(Program);
  return std::ranges::find_if(Images,
                              [&](const abi::GpuImage &Each) {
                                return runsImage(Found, Each.Target);
                              }) -
         Images.begin();
}

bool hasImageFor(const GpuProgramCode &Program, const FoundGpu &Found) {
  return firstImageFor(Program, Found) < Program.Linked.ImageCount;
}

std::string describeMissingImage(const GpuProgramCode &Program,
                                 const FoundGpu &Found) {
  return fmt::format("the {} needs an image for {}, and the program has only "
                     "{}; build it with --offload-arch={}",
                     Found.Name, Found.Target, Program.targets(), Found.Target);
}

/// Gives libomptarget, once, the images that some GPU here can run.
void addImages(const GpuProgramCode &Program) {
  static std::mutex Mutex;
  static auto &Added = *new std::set<const GpuProgramCode *>;
  std::scoped_lock Lock(Mutex);
  if (!Added.insert(&Program).second)
    return;
  std::vector<const abi::GpuImage *> Images;
  // AMD's images may differ in settings that only libomptarget checks.
  for (const abi::GpuImage &Each : imagesOf(Program))
    if (acc_device_t Type = typeOfTarget(Each.Target);
        std::ranges::any_of(surveyOf(Type).Gpus, [&](const FoundGpu &Found) {
          return Type == acc_device_radeon
                     ? runsImage(Found, Each.Target)
                     : &Each == Program.Linked.Images +
                                    firstImageFor(Program, Found);
        }))
      Images.push_back(&Each);
  offload::addImages(Images, Program.kernelNames());
}

/// That of the file loaded last, which is the executable if it has one.
const GpuProgramCode *mainProgram() {
  const abi::GpuProgram *Last = nullptr;
  for (const abi::GpuUnit *Unit : listGpuUnits())
    if (Unit->Program)
      Last = Unit->Program;
  return Last ? &codeOf(*Last) : nullptr;
}

/// Empty if \p Program has an image of that type.
std::string whyNoImage(const GpuProgramCode *Program, acc_device_t Type) {
  if (Program &&
      std::ranges::any_of(imagesOf(*Program), [&](const abi::GpuImage &Each) {
        return typeOfTarget(Each.Target) == Type;
      }))
    return "";
  std::vector<acc_device_t> Compiled = compiledTypes();
  if (std::ranges::find(Compiled, Type) != Compiled.end())
    return fmt::format("the program was compiled for {0} but linked with no "
                       "image; link it with --offload-arch={0}",
                       listGpuUnits().back()->Targets);
  return fmt::format("this program has no such device; build it with "
                     "--offload-arch={}, or your GPU's name",
                     Type == acc_device_nvidia ? "sm_90" : "gfx90a");
}

GpuList findGpus(acc_device_t Type) {
  const GpuProgramCode *Program = mainProgram();
  if (std::string Why = whyNoImage(Program, Type); !Why.empty())
    return {{}, Why};
  const Survey &Machine = surveyOf(Type);
  if (Machine.Gpus.empty())
    return {{}, Machine.Problem};
  std::vector<FoundGpu> Fit;
  std::ranges::copy_if(
      Machine.Gpus, std::back_inserter(Fit),
      [&](const FoundGpu &Found) { return hasImageFor(*Program, Found); });
  if (Fit.empty())
    return {{}, describeMissingImage(*Program, Machine.Gpus.front())};
  if (!offload::load().empty())
    return {{}, offload::load()};

  // libomptarget numbers its devices image by image, and programs number them
  // in the driver's order.
  std::ranges::stable_sort(Fit, {}, [&](const FoundGpu &Found) {
    return firstImageFor(*Program, Found);
  });
  addImages(*Program);
  GpuList Result;
  std::vector<std::string> Names = offload::listDevices();
  for (size_t Device = 0; Device < Names.size(); ++Device)
    if (typeOfDevice(Names[Device]) == Type)
      Result.Usable.push_back(
          {Type, 0, static_cast<int>(Device),
           Fit[std::min(Result.Usable.size(), Fit.size() - 1)], Program});
  std::ranges::stable_sort(Result.Usable, {},
                           [](const Gpu &Each) { return Each.Found.Ordinal; });
  for (int Number = 0; Gpu &Each : Result.Usable)
    Each.Number = Number++;
  if (Result.Usable.empty())
    Result.Problem = "libomptarget could not start the device; unset "
                     "OMP_TARGET_OFFLOAD, if it is set";
  if (Result.Usable.empty() &&
      Program->targets().find(':') != std::string::npos)
    Result.Problem += ", or build for the GPU with no xnack or sramecc setting";
  return Result;
}

} // namespace

const GpuList &gpusOf(acc_device_t Type) {
  static std::mutex Mutex;
  static auto &Known = *new std::map<acc_device_t, GpuList>;
  std::scoped_lock Lock(Mutex);
  auto Found = Known.find(Type);
  if (Found == Known.end())
    Found = Known.emplace(Type, findGpus(Type)).first;
  return Found->second;
}

std::vector<acc_device_t> compiledTypes() {
  std::vector<acc_device_t> Types;
  for (const abi::GpuUnit *Unit : listGpuUnits()) {
    std::istringstream Targets(Unit->Program ? codeOf(*Unit->Program).targets()
                                             : Unit->Targets);
    for (std::string Target; std::getline(Targets, Target, ',');)
      if (std::ranges::find(Types, typeOfTarget(Target)) == Types.end())
        Types.push_back(typeOfTarget(Target));
  }
  return Types;
}

std::string prepare(const GpuProgramCode &Program, const Gpu &Device) {
  if (!hasImageFor(Program, Device.Found))
    return describeMissingImage(Program, Device.Found);
  if (!std::ranges::all_of(Program.Units, findGpuUnit))
    return "a shared library has changed since its GPU code was copied into "
           "the program; link the program again";
  addImages(Program);
  return "";
}

uint32_t warpSizeOf(const GpuProgramCode &Program, const Gpu &Device) {
  return abi::warpSizeOf(
      imagesOf(Program)[firstImageFor(Program, Device.Found)].Target);
}

int localRank() {
  for (const char *Name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
        "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID"})
    if (const char *Value = std::getenv(Name); Value && *Value)
      return static_cast<int>(std::strtoul(Value, nullptr, 10) % INT32_MAX);
  return 0;
}

} // namespace acctwin::runtime
