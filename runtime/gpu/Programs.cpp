// The GPU code of the executable and of each shared library.
#include "runtime/gpu/Programs.h"
#include "lib/session/Session.h"

#include <mutex>
#include <nlohmann/json.hpp>

namespace acctwin::runtime {
namespace {

struct Loaded {
  std::mutex Mutex;
  std::vector<const abi::GpuUnit *> Units;
  std::map<uint64_t, const abi::GpuUnit *> ById;
  std::map<const abi::GpuProgram *, GpuProgramCode> Parsed;
  bool WasFoundEmpty = false;
};

Loaded &loaded() {
  static auto &All = *new Loaded;
  return All;
}

GpuKernel readKernel(const nlohmann::json &Keys) {
  GpuKernel Kernel{.Name = Keys.at("name"),
                   .MostLanes = Keys.at("lanes"),
                   .HasWorkerLoops = Keys.at("worker loops"),
                   .Reduces = Keys.at("reduces"),
                   .NeedsScratch = Keys.at("scratch"),
                   .LaneBytes = Keys.at("lane bytes"),
                   .GangBytes = Keys.at("gang bytes"),
                   .IsForked = Keys.contains("forked")};
  for (const nlohmann::json &Word : Keys.at("words"))
    Kernel.Words.push_back({Word.at(0), Word.at(1), Word.at(2), Word.at(3)});
  if (std::string Takes = Keys.at("iteration"); !Takes.empty())
    Kernel.IterationTakes = Takes == "lane"     ? Share::Lane
                            : Takes == "worker" ? Share::Worker
                                                : Share::Gang;
  return Kernel;
}

} // namespace

GpuProgramCode::GpuProgramCode(const abi::GpuProgram &Linked) try
    : Linked(Linked) {
  nlohmann::json Manifest = nlohmann::json::parse(Linked.Manifest);
  for (const nlohmann::json &Each : Manifest.at("regions")) {
    GpuRegionCode &Region = Regions[{Each.at("unit"), Each.at("number")}];
    for (const nlohmann::json &Kernel : Each.at("kernels")) {
      Region.Kernels.push_back(readKernel(Kernel));
      if (Kernel.contains("frame"))
        Region.FrameSize = Kernel.at("frame");
    }
    for (const nlohmann::json &Global : Each.at("globals"))
      Region.Globals.push_back({Global.at(0), Global.at(1), Global.at(2)});
  }
  Manifest.at("units").get_to(Units);
  Fill.Name = Manifest.at("fill");
  Checksum.Name = Manifest.at("checksum");
  Redzones.Name = Manifest.at("redzones");
} catch (const nlohmann::json::exception &) {
  failTool(
      "the program's GPU images are from another version of acctwin; build "
      "it again");
}

std::string GpuProgramCode::targets() const {
  std::string Names;
  for (uint64_t I = 0; I < Linked.ImageCount; ++I)
    Names += (I ? "," : "") + std::string(Linked.Images[I].Target);
  return Names;
}

std::vector<const char *> GpuProgramCode::kernelNames() const {
  std::vector<const char *> Names{Fill.Name.c_str(), Checksum.Name.c_str(),
                                  Redzones.Name.c_str()};
  for (const auto &[Key, Region] : Regions)
    for (const GpuKernel &Kernel : Region.Kernels)
      Names.push_back(Kernel.Name.c_str());
  return Names;
}

std::vector<const abi::GpuUnit *> listGpuUnits() {
  std::scoped_lock Lock(loaded().Mutex);
  loaded().WasFoundEmpty |= loaded().Units.empty();
  return loaded().Units;
}

const abi::GpuUnit *findGpuUnit(uint64_t Id) {
  std::scoped_lock Lock(loaded().Mutex);
  auto Found = loaded().ById.find(Id);
  return Found == loaded().ById.end() ? nullptr : Found->second;
}

const GpuProgramCode &codeOf(const abi::GpuProgram &Linked) {
  std::scoped_lock Lock(loaded().Mutex);
  return loaded().Parsed.try_emplace(&Linked, Linked).first->second;
}

} // namespace acctwin::runtime

void __acctwin_gpu_register(const acctwin::abi::GpuUnit *Unit) {
  auto &All = acctwin::runtime::loaded();
  std::scoped_lock Lock(All.Mutex);
  if (All.WasFoundEmpty)
    acctwin::warn(std::string("code for ") + Unit->Targets +
                  " was loaded after the device was chosen, and will not run "
                  "there; compile every file with --offload-arch");
  All.Units.push_back(Unit);
  All.ById.emplace(Unit->Id, Unit);
}
