// Finds the files of CUDA and ROCm that making a GPU image needs.
#pragma once
#include <string>

namespace acctwin {

// Each returns "" if there is none. A toolkit's variable, if it is set, is the
// only place that is tried.

/// By CUDA_HOME or CUDA_PATH, else in PATH, CONDA_PREFIX and the usual places.
std::string findPtxas();
std::string findLibdevice();
/// The folders of cuda_runtime.h and libcudart.so, which are found in the same
/// way.
std::string findCudaHeaders();
std::string findCudaLibraries();
/// The folder of ocml.bc: by HIP_DEVICE_LIB_PATH or ROCM_PATH, else in
/// CONDA_PREFIX and the usual places.
std::string findRocmLibraries();

/// What programs load to reach a GPU.
inline constexpr char OffloadLibrary[] = "libomptarget.so.22.1";
inline constexpr char OffloadAdvice[] = "install liboffload-22-dev";

inline constexpr char CudaAdvice[] =
    "install the CUDA toolkit, or set CUDA_HOME to its folder";
inline constexpr char RocmAdvice[] =
    "install rocm-device-libs, or set ROCM_PATH to ROCm's folder";

} // namespace acctwin
