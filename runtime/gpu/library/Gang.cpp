// Runs a block's gangs, and tells generated code where it is.
#include "runtime/gpu/library/Gang.h"
#include "openacc.h"

/// Whether a lane of the block has stopped. The GPU linker stores to the second
/// element where none has; see compiler-pass/gpu/link/Stops.h.
extern "C" {
ACCTWIN_SHARED volatile uint32_t __acctwin_gpu_stopped[2];
}

namespace acctwin::library {

static uint32_t Lock;

ACCTWIN_INLINE bool claimStop(GpuStop Why) {
  GpuStop Seen = GpuStop::None;
  if (!__atomic_compare_exchange(&launch().State->Stop, &Seen, &Why, false,
                                 __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    return false;
  noteChange(*launch().Status);
  return true;
}

void stop(GpuStop Why) {
  claimStop(Why);
  __acctwin_gpu_leave();
}

extern "C" {

void __acctwin_gpu_leave() {
  if (self().WatchesStops)
    __acctwin_gpu_stopped[0] = true;
  __acctwin_target_exit();
}

/// The start of every kernel. It enters the gang that has the block's number.
ACCTWIN_INLINE void __acctwin_gpu_start() {
  uint32_t Lane = __acctwin_target_lane(), Block = __acctwin_target_block();
  self().GangIndex[0] = self().NextGang = Block;
  // A launch of another shape than was asked for would skip iterations.
  if (Lane == 0 && Block + 1 == uint32_t(launch().Blocks) &&
      __acctwin_target_lanes() == uint32_t(launch().Lanes))
    launch().Status->Ran = 1;
  if (!self().WatchesStops)
    return;
  if (Lane == 0)
    __acctwin_gpu_stopped[0] = false;
  __acctwin_target_sync_block();
}

/// Enters the block's next gang, if it has one.
ACCTWIN_INLINE bool __acctwin_gpu_next_gang(bool HasDimensions) {
  const uint64_t *Counts = launch().Gangs;
  uint64_t *Index = self().GangIndex;
  Index[0] = self().NextGang;
  self().NextGang += launch().Blocks;
  if (!HasDimensions)
    return Index[0] < Counts[0];
  Index[1] = Index[0] / Counts[0] % Counts[1];
  Index[2] = Index[0] / Counts[0] / Counts[1];
  Index[0] %= Counts[0];
  return Index[2] < Counts[2];
}

uint32_t __acctwin_gpu_lane(Team Within) {
  uint32_t Lane = __acctwin_target_lane();
  return Within == Team::Gang ? Lane : Lane % __acctwin_target_warp_size();
}

uint32_t __acctwin_gpu_lanes(Team Within) {
  uint32_t Lanes = __acctwin_target_lanes();
  return Within == Team::Gang || Lanes == 1 ? Lanes
                                            : __acctwin_target_warp_size();
}

uint32_t __acctwin_gpu_worker() {
  return __acctwin_target_lane() / __acctwin_target_warp_size();
}

uint32_t __acctwin_gpu_workers() {
  return ((__acctwin_target_lanes() - 1) / __acctwin_target_warp_size()) + 1;
}

ACCTWIN_INLINE void __acctwin_gpu_barrier(Team Within) {
  if (Within == Team::Gang)
    __acctwin_target_sync_block();
  else if (__acctwin_target_lanes() > 1)
    __acctwin_target_sync_warp();
  if (self().WatchesStops && __acctwin_gpu_stopped[0])
    __acctwin_target_exit();
}

uint64_t __acctwin_gang_index(uint64_t Dimension) {
  return self().GangIndex[Dimension];
}
uint64_t __acctwin_gang_count(uint64_t Dimension) {
  return launch().Gangs[Dimension];
}
bool __acctwin_in_order() { return launch().InOrder; }
bool __acctwin_on_host() { return false; }

/// With a constant \p Type it folds, and host-only code leaves the image.
ACCTWIN_INLINE int acc_on_device(acc_device_t Type) {
  return Type == __acctwin_target_device_type() ||
         Type == acc_device_not_host || Type == acc_device_current ||
         Type == acc_device_default;
}

void *__acctwin_gpu_global(uint64_t Slot) { return launch().Globals[Slot]; }
[[noreturn]] void __acctwin_gpu_unknown_callee() {
  stop(GpuStop::UnknownCallee);
}

// A `kernels` region returns to the host for each of its nests.

char *__acctwin_gpu_frame() { return launch().State->Frame; }

uint64_t __acctwin_gpu_resume() {
  uint64_t Nest = launch().State->Nest;
  launch().State->Nest = 0;
  noteChange(*launch().Status);
  return Nest;
}

void __acctwin_gpu_suspend(uint64_t Nest, void *const *Arguments) {
  launch().State->Nest = Nest;
  launch().State->NestArguments = Arguments;
}

bool __acctwin_gpu_try_lock() {
  if (__atomic_exchange_n(&Lock, 1, __ATOMIC_RELAXED))
    return false;
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
  return true;
}

void __acctwin_unlock() {
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
  __atomic_store_n(&Lock, 0, __ATOMIC_RELAXED);
}

} // extern "C"
} // namespace acctwin::library
