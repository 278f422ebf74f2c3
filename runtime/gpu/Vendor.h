// What libomptarget does not offer, and CUDA's or AMD's own library does.
#pragma once

#include "runtime/device/Device.h"
#include "runtime/gpu/Gpus.h"

#include <mutex>

namespace acctwin::runtime {

/// Thread-safe. On fibers, it does nothing and finds nothing.
class Vendor {
public:
  Vendor(const Gpu &Hardware, const std::string &Name)
      : Hardware(Hardware), Name(Name) {}

  /// Makes this the GPU that the thread's CUDA or HIP calls go to.
  void makeCurrent() const;
  /// Does that, and waits for all that those calls have started.
  void waitForAll() const;
  /// The allocation of GPU or managed memory that holds \p Pointer, whoever
  /// made it. Empty if there is none.
  ForeignAllocation findAllocation(Address Pointer) const;

private:
  void check(int CudaResult) const;

  const Gpu &Hardware;
  const std::string &Name;
  mutable std::once_flag ContextFound;
  mutable void *CudaContext = nullptr;
};

} // namespace acctwin::runtime
