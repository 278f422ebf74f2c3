// All that GPU code needs from a target. Nvptx.cpp, Amdgpu.cpp and Fibers.cpp
// each define these, and the rest of the library is the same for all three.
//
// A block is the lanes that run a gang, and a warp those of one worker.
#pragma once

extern "C" {
/// An acc_device_t.
unsigned __acctwin_target_device_type();
unsigned __acctwin_target_block();
/// Within the block.
unsigned __acctwin_target_lane();
unsigned __acctwin_target_lanes();
/// A power of two.
unsigned __acctwin_target_warp_size();

/// Wait for every lane, and make their earlier writes visible to each other.
void __acctwin_target_sync_block();
void __acctwin_target_sync_warp();
/// The \p Value of the lane \p Distance above, if the warp has one. Every lane
/// of the warp must call it.
unsigned __acctwin_target_shuffle_down(unsigned Value, unsigned Distance);
/// Whether \p Condition holds in any lane that moves in step with this one.
bool __acctwin_target_any_in_step(bool Condition);

/// Whether \p Pointer is to a lane's stack or to the block's shared memory.
bool __acctwin_target_is_local(const void *Pointer);
/// Ends this lane, and perhaps others, leaving the device usable.
[[noreturn]] void __acctwin_target_exit();
}
