// The primitives for NVIDIA GPUs, from sm_70.
#include "openacc.h"
#include "runtime/gpu/library/Primitives.h"

constexpr unsigned WarpSize = 32;
constexpr unsigned WholeWarp = ~0U;

unsigned __acctwin_target_device_type() { return acc_device_nvidia; }
unsigned __acctwin_target_block() { return __nvvm_read_ptx_sreg_ctaid_x(); }
unsigned __acctwin_target_lane() { return __nvvm_read_ptx_sreg_tid_x(); }
unsigned __acctwin_target_lanes() { return __nvvm_read_ptx_sreg_ntid_x(); }
unsigned __acctwin_target_warp_size() { return WarpSize; }

// Unlike __syncthreads, this barrier lets a warp's lanes arrive apart.
void __acctwin_target_sync_block() { __nvvm_barrier_sync(0); }
void __acctwin_target_sync_warp() { __nvvm_bar_warp_sync(WholeWarp); }

unsigned __acctwin_target_shuffle_down(unsigned Value, unsigned Distance) {
  return __nvvm_shfl_sync_down_i32(WholeWarp, Value, Distance, WarpSize - 1);
}

// Each lane has its own program counter.
bool __acctwin_target_any_in_step(bool Condition) { return Condition; }

bool __acctwin_target_is_local(const void *Pointer) {
  return __nvvm_isspacep_local(Pointer) || __nvvm_isspacep_shared(Pointer);
}

void __acctwin_target_exit() { __nvvm_exit(); }
