// Finds the files of CUDA and ROCm that making a GPU image needs.
#include "lib/gpu/Toolkits.h"

#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <vector>

namespace acctwin {
namespace {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;

/// The value of the first that is set, or nothing.
Paths fromVariables(std::initializer_list<const char *> Names) {
  for (const char *Name : Names)
    if (const char *Value = std::getenv(Name); Value && *Value)
      return {Value};
  return {};
}

Path findUnder(const Paths &Roots, std::initializer_list<const char *> Files) {
  std::error_code Ignored;
  for (const Path &Root : Roots)
    for (const char *File : Files)
      if (is_regular_file(Root / File, Ignored))
        return Root / File;
  return {};
}

Paths cudaRoots() {
  Paths Roots = fromVariables({"CUDA_HOME", "CUDA_PATH"});
  if (!Roots.empty())
    return Roots;
  const char *Searched = std::getenv("PATH");
  std::istringstream Folders(Searched ? Searched : "");
  for (std::string Folder; std::getline(Folders, Folder, ':');) {
    std::error_code Missing;
    Path Program = canonical(Path(Folder) / "ptxas", Missing);
    if (!Missing)
      Roots.push_back(Program.parent_path().parent_path());
  }
  for (const Path &Conda : fromVariables({"CONDA_PREFIX"}))
    Roots.push_back(Conda);
  Roots.insert(Roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"});
  return Roots;
}

} // namespace

std::string findPtxas() { return findUnder(cudaRoots(), {"bin/ptxas"}); }

std::string findLibdevice() {
  return findUnder(cudaRoots(),
                   {"nvvm/libdevice/libdevice.10.bc",
                    "lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc"});
}

std::string findCudaHeaders() {
  return findUnder(cudaRoots(), {"include/cuda_runtime.h",
                                 "targets/x86_64-linux/include/cuda_runtime.h"})
      .parent_path();
}

std::string findCudaLibraries() {
  return findUnder(cudaRoots(), {"lib64/libcudart.so", "lib/libcudart.so",
                                 "lib/x86_64-linux-gnu/libcudart.so"})
      .parent_path();
}

std::string findRocmLibraries() {
  Paths Roots = fromVariables({"HIP_DEVICE_LIB_PATH", "ROCM_PATH"});
  if (Roots.empty()) {
    Roots = fromVariables({"CONDA_PREFIX"});
    Roots.insert(Roots.end(), {"/opt/rocm", "/usr/lib/x86_64-linux-gnu"});
  }
  return findUnder(Roots, {"ocml.bc", "amdgcn/bitcode/ocml.bc",
                           "lib/amdgcn/bitcode/ocml.bc"})
      .parent_path();
}

} // namespace acctwin
