// Runs a GPU's own code on x86-64, with the lanes of each warp in step.
//
// The GPU linker numbers the places where lanes could notice each other, in the
// order in which a warp meets them, and each lane is a fiber that pauses there.
// A warp always goes on with its lanes that are furthest behind. Warps take
// turns, and blocks run one after another, from the last.
//
// Each intrinsic of the GPU is a function here, with the meaning that NVIDIA's
// PTX manual or AMD's ISA guides give its instruction.
#include "acctwin/abi/GpuLaunch.h"
#include "runtime/gpu/library/FiberImage.h"

#include <cstdio>
#include <cstdlib>
#include <sys/mman.h>

using namespace acctwin::library;
using acctwin::abi::GpuLaunch;
using acctwin::abi::MostGpuLanes;

// The GPU linker defines these.
extern "C" unsigned __acctwin_step_warp_size();
/// Whether lanes that fall behind may be overtaken, as on NVIDIA's GPUs.
extern "C" bool __acctwin_step_is_independent();

namespace {

constexpr uint64_t StackSize = 1 << 20;
constexpr uint64_t GuardSize = 4096;
constexpr uint64_t LeastRoom = 64 << 10;

/// A bit for each lane of a warp.
using Mask = uint64_t;

struct Lane {
  char *Bottom;    ///< Its stack pointer.
  uint64_t Place;  ///< Lower for a lane that is further behind.
  unsigned Offers; ///< To the other lanes, in a shuffle or a ballot.
};

struct Warp {
  Mask Live;
  Mask Active;       ///< The lanes that are taking this step.
  Mask WaitForBlock; ///< At a barrier.
  Mask WaitForWarp;
  bool Ends;
  uint64_t Steps;
};

struct {
  GpuLaunch *Launch;
  void (*Kernel)(GpuLaunch *);
  char *Stacks;
  char *Scheduler;
  unsigned Block;
  unsigned Running; ///< The lane's number in the block.
  uint16_t DispatchPacket[32];
  Lane Lanes[MostGpuLanes];
  Warp Warps[MostGpuLanes / acctwin::abi::NarrowestWarp];
} Grid;

[[noreturn]] void fail(const char *Why) {
  std::fprintf(stderr, "acctwin: on a GPU, %s\n", Why);
  std::abort();
}

unsigned warpSize() { return __acctwin_step_warp_size(); }
unsigned laneInWarp() { return Grid.Running % warpSize(); }
Mask ownBit() { return Mask(1) << laneInWarp(); }
Warp &ownWarp() { return Grid.Warps[Grid.Running / warpSize()]; }
Lane &neighbour(unsigned InWarp) {
  return Grid.Lanes[Grid.Running - laneInWarp() + InWarp];
}

/// The offset keeps the stacks out of each other's cache sets.
char *topOfStack(uint64_t Number) {
  return Grid.Stacks + ((Number + 1) * StackSize) - (Number % 128 * 192);
}

bool isOnStack(const void *Pointer) {
  return uintptr_t(Pointer) - uintptr_t(Grid.Stacks) < MostGpuLanes * StackSize;
}

/// Lets the other active lanes catch up.
void yield() { switchFiber(&Grid.Lanes[Grid.Running].Bottom, Grid.Scheduler); }

[[noreturn]] void endLane() {
  ownWarp().Live &= ~ownBit();
  yield();
  __builtin_unreachable();
}

[[noreturn]] void runLane() {
  Grid.Kernel(Grid.Launch);
  endLane();
}

Mask chooseLanes(Warp &Own, const Lane *Lanes, Mask Ready) {
  uint64_t Place = UINT64_MAX;
  for (Mask Rest = Ready; Rest; Rest &= Rest - 1)
    if (uint64_t Other = Lanes[__builtin_ctzll(Rest)].Place; Other < Place)
      Place = Other;
  // No lane of such a GPU starves while others spin.
  constexpr uint64_t Patience = 257;
  if (unsigned Favoured = ++Own.Steps / Patience % warpSize();
      __acctwin_step_is_independent() && Own.Steps % Patience == 0 &&
      Ready >> Favoured & 1)
    Place = Lanes[Favoured].Place;
  Mask Chosen = 0;
  for (Mask Rest = Ready; Rest; Rest &= Rest - 1)
    if (Lanes[__builtin_ctzll(Rest)].Place == Place)
      Chosen |= Rest & -Rest;
  return Chosen;
}

/// Says whether any lane of the warp could move.
bool stepWarp(unsigned Number) {
  Warp &Own = Grid.Warps[Number];
  unsigned First = Number * warpSize();
  if ((Own.Live & ~Own.WaitForWarp) == 0)
    Own.WaitForWarp = 0;
  Mask Ready = Own.Live & ~Own.WaitForBlock & ~Own.WaitForWarp;
  if (!Ready)
    return false;
  Own.Active = chooseLanes(Own, &Grid.Lanes[First], Ready);
  for (Mask Rest = Own.Active; Rest; Rest &= ~ownBit()) {
    Grid.Running = First + 63 - __builtin_clzll(Rest);
    switchFiber(&Grid.Scheduler, Grid.Lanes[Grid.Running].Bottom);
  }
  if (Own.Ends)
    Own.Live = 0;
  return true;
}

/// Lanes that have ended count as having arrived. Says whether any are left.
bool openBarrier(unsigned Warps) {
  bool AnyLive = false;
  for (Warp *Each = Grid.Warps; Each != Grid.Warps + Warps; ++Each) {
    if (Each->Live & ~Each->WaitForBlock)
      fail("the kernel would hang: lanes wait at different barriers");
    Each->WaitForBlock = 0;
    AnyLive |= Each->Live != 0;
  }
  return AnyLive;
}

void runBlock() {
  unsigned Lanes = Grid.Launch->Lanes, Warps = ((Lanes - 1) / warpSize()) + 1;
  for (unsigned Number = 0; Number < Warps; ++Number)
    Grid.Warps[Number] = {};
  for (Grid.Running = 0; Grid.Running < Lanes; ++Grid.Running) {
    Grid.Lanes[Grid.Running] = {
        .Bottom = prepareFiber(topOfStack(Grid.Running), runLane)};
    ownWarp().Live |= ownBit();
  }
  for (bool Moved = true; Moved || openBarrier(Warps);) {
    Moved = false;
    for (unsigned Number = Warps; Number-- > 0;)
      Moved |= stepWarp(Number);
  }
}

char *makeStacks() {
  auto *Stacks = static_cast<char *>(
      mmap(nullptr, MostGpuLanes * StackSize, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0));
  if (Stacks == MAP_FAILED) {
    std::perror("acctwin: no memory for the lanes' stacks");
    std::abort();
  }
  for (uint64_t Number = 0; Number < MostGpuLanes; ++Number)
    mprotect(Stacks + (Number * StackSize), GuardSize, PROT_NONE);
  return Stacks;
}

void waitForWarp() {
  ownWarp().WaitForWarp |= ownBit();
  yield();
}

} // namespace

extern "C" {

/// Stands in for the GPU's own scheduler.
void __acctwin_target_launch(GpuLaunch *Launch, void (*Kernel)(GpuLaunch *)) {
  if (!Grid.Stacks)
    Grid.Stacks = makeStacks();
  Grid.Launch = Launch;
  Grid.Kernel = Kernel;
  Grid.DispatchPacket[2] = Launch->Lanes;
  for (Grid.Block = Launch->Blocks; Grid.Block-- > 0;)
    runBlock();
}

/// \p Place counts within the caller. Lanes in a callee are behind the others.
[[gnu::noinline]] void __acctwin_step(unsigned Place) {
  uint64_t Room = static_cast<char *>(__builtin_frame_address(0)) -
                  (topOfStack(Grid.Running) - StackSize);
  if (Room < LeastRoom)
    fail("a lane would run out of stack");
  Grid.Lanes[Grid.Running].Place = Room << 32 | Place;
  yield();
}

void __acctwin_step_atomic(const void *Target) {
  if (isOnStack(Target))
    fail("an atomic instruction cannot reach a lane's stack");
}

// NVIDIA. Only the lanes that execute an instruction take part in it.

unsigned __acctwin_step_nvvm_read_ptx_sreg_ctaid_x() { return Grid.Block; }
unsigned __acctwin_step_nvvm_read_ptx_sreg_tid_x() { return Grid.Running; }
unsigned __acctwin_step_nvvm_read_ptx_sreg_ntid_x() {
  return Grid.Launch->Lanes;
}

void __acctwin_step_nvvm_barrier_cta_sync_all(unsigned /*Barrier*/) {
  ownWarp().WaitForBlock |= ownBit();
  yield();
}

void __acctwin_step_nvvm_bar_warp_sync(unsigned /*Members*/) { waitForWarp(); }

unsigned __acctwin_step_nvvm_shfl_sync_down_i32(unsigned /*Members*/,
                                                unsigned Value,
                                                unsigned Distance,
                                                unsigned Last) {
  Grid.Lanes[Grid.Running].Offers = Value;
  waitForWarp();
  if (laneInWarp() + Distance <= Last)
    Value = neighbour(laneInWarp() + Distance).Offers;
  waitForWarp();
  return Value;
}

bool __acctwin_step_nvvm_isspacep_local(const void *Pointer) {
  return isOnStack(Pointer);
}
bool __acctwin_step_nvvm_isspacep_shared(const void *Pointer) {
  return isInImage(Pointer);
}
void __acctwin_step_nvvm_exit() { endLane(); }

// AMD. A barrier or an end takes the whole wavefront, whichever of its lanes
// are active.

unsigned __acctwin_step_amdgcn_workgroup_id_x() { return Grid.Block; }
unsigned __acctwin_step_amdgcn_workitem_id_x() { return Grid.Running; }
const void *__acctwin_step_amdgcn_dispatch_ptr() { return Grid.DispatchPacket; }

void __acctwin_step_amdgcn_s_barrier() {
  ownWarp().WaitForBlock = ~Mask(0);
  yield();
}

void __acctwin_step_amdgcn_wave_barrier() { yield(); }

unsigned __acctwin_step_amdgcn_ds_bpermute(unsigned Offset, unsigned Value) {
  Grid.Lanes[Grid.Running].Offers = Value;
  yield();
  unsigned Source = Offset / sizeof Value % warpSize();
  Value = ownWarp().Active >> Source & 1 ? neighbour(Source).Offers : 0;
  yield();
  return Value;
}

uint64_t __acctwin_step_amdgcn_ballot_i64(bool Condition) {
  Grid.Lanes[Grid.Running].Offers = Condition;
  yield();
  Mask Votes = 0;
  for (Mask Rest = ownWarp().Active; Rest; Rest &= Rest - 1)
    if (neighbour(__builtin_ctzll(Rest)).Offers)
      Votes |= Rest & -Rest;
  yield();
  return Votes;
}

uint32_t __acctwin_step_amdgcn_ballot_i32(bool Condition) {
  return __acctwin_step_amdgcn_ballot_i64(Condition);
}

bool __acctwin_step_amdgcn_is_private(const void *Pointer) {
  return isOnStack(Pointer);
}
bool __acctwin_step_amdgcn_is_shared(const void *Pointer) {
  return isInImage(Pointer);
}

void __acctwin_step_amdgcn_endpgm() {
  ownWarp().Ends = true;
  endLane();
}

} // extern "C"
