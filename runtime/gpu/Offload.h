// The calls that are made to libomptarget, which is loaded on first use.
#pragma once

#include "acctwin/abi/Gpu.h"
#include "runtime/base/Address.h"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace acctwin::runtime::offload {

// All are thread-safe. `Device` is libomptarget's number for one.

/// Returns why it cannot be used, or "". The rest need it loaded.
const std::string &load();

/// Gives it images that all define \p Kernels. The strings must last for ever,
/// as their addresses stand for the kernels.
void addImages(std::span<const abi::GpuImage *const> Images,
               std::span<const char *const> Kernels);

/// The unique name of each device that some image runs on.
std::vector<std::string> listDevices();

/// 0 if there is no room.
Address allocate(int Device, uint64_t Size);
void release(int Device, Address Memory);

/// Host memory that kernels can reach, at the same address. 0 if there is none.
Address allocatePinned(int Device, uint64_t Size);
void releasePinned(int Device, Address Memory);

enum class Route : uint8_t { ToDevice, ToHost, OnDevice };
[[nodiscard]] bool copy(int Device, Route Way, Address To, Address From,
                        uint64_t Size);

struct Shape {
  uint32_t Blocks;
  uint32_t Lanes;
};

/// Runs a kernel and waits for it. If the device fails, ends the run with
/// status 2 and \p Failure. Returns false if libomptarget declined to run it.
[[nodiscard]] bool launch(int Device, const char *Kernel, Shape Size,
                          std::span<uint64_t> Words,
                          const std::function<std::string()> &Failure);

} // namespace acctwin::runtime::offload
