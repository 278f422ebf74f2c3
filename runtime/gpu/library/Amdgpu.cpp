// The primitives for AMD GPUs, with wavefronts of 32 or 64 lanes.
#include "openacc.h"
#include "runtime/gpu/library/Primitives.h"

unsigned __acctwin_target_device_type() { return acc_device_radeon; }
unsigned __acctwin_target_block() { return __builtin_amdgcn_workgroup_id_x(); }
unsigned __acctwin_target_lane() { return __builtin_amdgcn_workitem_id_x(); }

unsigned __acctwin_target_lanes() {
  // The third 16-bit field of an HSA dispatch packet is the group's width.
  return ((const unsigned short *)__builtin_amdgcn_dispatch_ptr())[2];
}

unsigned __acctwin_target_warp_size() {
  return __builtin_amdgcn_wavefrontsize();
}

void __acctwin_target_sync_block() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

void __acctwin_target_sync_warp() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

unsigned __acctwin_target_shuffle_down(unsigned Value, unsigned Distance) {
  unsigned Source =
      (__acctwin_target_lane() + Distance) % __acctwin_target_warp_size();
  return __builtin_amdgcn_ds_bpermute(Source * sizeof Value, Value);
}

bool __acctwin_target_any_in_step(bool Condition) {
  return __builtin_amdgcn_ballot_w64(Condition) != 0;
}

bool __acctwin_target_is_local(const void *Pointer) {
  using Flat = const __attribute__((address_space(0))) void *;
  return __builtin_amdgcn_is_private((Flat)Pointer) ||
         __builtin_amdgcn_is_shared((Flat)Pointer);
}

void __acctwin_target_exit() { __builtin_amdgcn_endpgm(); }
