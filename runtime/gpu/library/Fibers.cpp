// The primitives for x86-64, where each lane is a fiber.
//
// Blocks run one after another, from the last, and a lane runs until it must
// wait. The runtime starts one launch at a time in each copy of the image.
//
// The lanes take turns at the same stack addresses, so that, as on a GPU, a
// pointer to one lane's variable does not reach it from another.
#include "acctwin/abi/Gpu.h"
#include "acctwin/abi/GpuLaunch.h"
#include "openacc.h"
#include "runtime/gpu/library/FiberImage.h"
#include "runtime/gpu/library/Primitives.h"

#include <cstdlib>
#include <cstring>

using namespace acctwin::library;
using acctwin::abi::GpuLaunch;

namespace {

constexpr unsigned WarpSize = acctwin::abi::FiberWarpSize;
constexpr unsigned MostLanes =
    WarpSize * acctwin::abi::MostGpuLanes / acctwin::abi::NarrowestWarp;
/// Left on the thread's stack for the scheduler's own calls.
constexpr uint64_t SchedulerRoom = 64 << 10;

struct Barrier {
  unsigned Waiting;
  unsigned Round;
};

struct Fiber {
  char *Bottom; ///< Its stack pointer. Null once it has ended.
  char *Frames; ///< A copy of its stack, while another lane runs.
  const Barrier *Awaited;
  unsigned Round;
};

struct {
  GpuLaunch *Launch;
  void (*Kernel)(GpuLaunch *);
  char *Top; ///< Of each lane's stack.
  char *Scheduler;
  Fiber Fibers[MostLanes];
  unsigned Block;
  unsigned Lane;
  bool Exited;
  Barrier OfBlock;
  Barrier OfWarp[MostLanes / WarpSize];
  unsigned Shuffled[MostLanes];
} Grid;

[[noreturn]] void endLane() {
  char *Unused = nullptr;
  Grid.Fibers[Grid.Lane].Bottom = nullptr;
  switchFiber(&Unused, Grid.Scheduler);
  __builtin_unreachable();
}

[[noreturn]] void runLane() {
  Grid.Kernel(Grid.Launch);
  endLane();
}

void waitAt(Barrier &Meeting, unsigned Lanes) {
  if (++Meeting.Waiting == Lanes) {
    Meeting = {0, Meeting.Round + 1};
    return;
  }
  Fiber &Own = Grid.Fibers[Grid.Lane];
  Own.Awaited = &Meeting;
  Own.Round = Meeting.Round;
  switchFiber(&Own.Bottom, Grid.Scheduler);
}

/// Runs \p Next until it waits or ends.
void resume(Fiber &Next) {
  if (Next.Awaited)
    std::memcpy(Next.Bottom, Next.Frames, Grid.Top - Next.Bottom);
  else
    Next.Bottom = prepareFiber(Grid.Top, runLane);
  switchFiber(&Grid.Scheduler, Next.Bottom);
  uint64_t Size = Next.Bottom ? Grid.Top - Next.Bottom : 1;
  auto *Frames = static_cast<char *>(std::realloc(Next.Frames, Size));
  if (!Frames)
    std::abort();
  Next.Frames = Frames;
  if (Next.Bottom)
    std::memcpy(Frames, Next.Bottom, Size);
}

void runBlock() {
  unsigned Lanes = Grid.Launch->Lanes;
  for (unsigned Lane = 0; Lane < Lanes; ++Lane)
    Grid.Fibers[Lane] = {.Bottom = Grid.Top};
  for (bool Moved = true; Moved;) {
    Moved = false;
    for (Grid.Lane = Lanes; !Grid.Exited && Grid.Lane-- > 0;)
      if (Fiber &Next = Grid.Fibers[Grid.Lane];
          Next.Bottom && (!Next.Awaited || Next.Awaited->Round != Next.Round)) {
        Moved = true;
        resume(Next);
      }
  }
  for (unsigned Lane = 0; Lane < Lanes; ++Lane) {
    // A lane is at a barrier that the others missed, where a GPU would hang.
    if (Grid.Fibers[Lane].Bottom && !Grid.Exited)
      std::abort();
    std::free(Grid.Fibers[Lane].Frames);
  }
}

} // namespace

/// Stands in for the GPU's own scheduler.
extern "C" void __acctwin_target_launch(GpuLaunch *Launch,
                                        void (*Kernel)(GpuLaunch *)) {
  auto Here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  Grid = {.Launch = Launch,
          .Kernel = Kernel,
          .Top = reinterpret_cast<char *>((Here - SchedulerRoom) & -64)};
  for (Grid.Block = Launch->Blocks; !Grid.Exited && Grid.Block-- > 0;)
    runBlock();
}

unsigned __acctwin_target_device_type() { return acc_device_cpu; }
unsigned __acctwin_target_block() { return Grid.Block; }
unsigned __acctwin_target_lane() { return Grid.Lane; }
unsigned __acctwin_target_lanes() { return Grid.Launch->Lanes; }
unsigned __acctwin_target_warp_size() { return WarpSize; }

void __acctwin_target_sync_block() { waitAt(Grid.OfBlock, Grid.Launch->Lanes); }

void __acctwin_target_sync_warp() {
  waitAt(Grid.OfWarp[Grid.Lane / WarpSize], WarpSize);
}

unsigned __acctwin_target_shuffle_down(unsigned Value, unsigned Distance) {
  Grid.Shuffled[Grid.Lane] = Value;
  __acctwin_target_sync_warp();
  if ((Grid.Lane % WarpSize) + Distance < WarpSize)
    Value = Grid.Shuffled[Grid.Lane + Distance];
  __acctwin_target_sync_warp();
  return Value;
}

bool __acctwin_target_any_in_step(bool Condition) { return Condition; }

bool __acctwin_target_is_local(const void *Pointer) {
  auto Here = uintptr_t(__builtin_frame_address(0)), At = uintptr_t(Pointer);
  return (Here - SchedulerRoom <= At && At < uintptr_t(Grid.Top)) ||
         isInImage(Pointer);
}

void __acctwin_target_exit() {
  Grid.Exited = true;
  endLane();
}
