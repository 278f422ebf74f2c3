// The state of the running lane, and the calls that the library's files share.
//
// The library is compiled for the host's ABI, as the user's code is, and the
// two are moved to each GPU together.
#pragma once
#include "acctwin/abi/GpuLaunch.h"
#include "runtime/gpu/library/Primitives.h"

#define ACCTWIN_SHARED [[gnu::section(ACCTWIN_SHARED_SECTION)]]
/// For a function that is given a function, so that no call stays indirect.
#define ACCTWIN_INLINE [[gnu::always_inline]]

/// The GPU linker turns each call into a parameter of the caller.
extern "C" acctwin::abi::GpuLane *__acctwin_gpu_self();

namespace acctwin::library {
using abi::GpuLaunch;
using abi::GpuState;
using abi::GpuStop;
using abi::Team;

ACCTWIN_INLINE inline abi::GpuLane &self() { return *__acctwin_gpu_self(); }
ACCTWIN_INLINE inline const GpuLaunch &launch() { return self().Launch; }

/// Makes the host fetch the GpuState after the launch.
inline void noteChange(abi::GpuStatus &Status) {
  __atomic_store_n(&Status.ChangedState, 1, __ATOMIC_RELAXED);
}

/// Makes \p Why the launch's, and says whether no lane had stopped before.
bool claimStop(GpuStop Why);
[[noreturn]] void stop(GpuStop Why);

/// Memory that lasts for the launch, aligned to 64 bytes.
void *takeScratch(uint64_t Size);

} // namespace acctwin::library

extern "C" {
void __acctwin_gpu_start();
/// Within the team, whose leader is lane 0.
uint32_t __acctwin_gpu_lane(acctwin::abi::Team Within);
uint32_t __acctwin_gpu_lanes(acctwin::abi::Team Within);
uint32_t __acctwin_gpu_worker();
uint32_t __acctwin_gpu_workers();
void __acctwin_gpu_barrier(acctwin::abi::Team Within);
/// Ends this lane, and the rest of its gang at their next barrier.
[[noreturn]] void __acctwin_gpu_leave();
/// The one lock of the device.
bool __acctwin_gpu_try_lock();
void __acctwin_unlock();

void *__acctwin_private_allocate(uint64_t Size);
void __acctwin_private_free(void *Memory);
/// Each of \p Arguments is an integer, a pointer or the bits of a double.
void __acctwin_gpu_print(uint64_t Stream, const char *Format,
                         const uint64_t *Arguments, uint64_t Count);
[[noreturn]] void __acctwin_gpu_exit(int Status);
}
