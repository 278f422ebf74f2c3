// Launches kernels on one GPU.
#include "runtime/gpu/Launcher.h"
#include "lib/session/Session.h"
#include "runtime/device/Context.h"
#include "runtime/device/RunningRegion.h"
#include "runtime/gpu/Grids.h"
#include "runtime/gpu/Messages.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::runtime {
using abi::GpuLaunch;
using abi::GpuStop;
using offload::Route;
namespace {

/// A service's lanes step through its work, so more would gain nothing.
constexpr uint64_t MostServiceBlocks = 4096;
constexpr uint64_t SmallScratch = 16 << 20;
constexpr uint64_t OutputSize = 8 << 20;

/// The runtime's own memory on the device.
struct ControlMemory {
  abi::GpuState State;
  std::array<uint32_t, abi::MostReducingBlocks> Arrivals;
  std::array<Address, abi::MostReducingBlocks> Partials;
  std::array<std::array<std::byte, abi::BytesOfTotals>, abi::MostReducingBlocks>
      Totals;
};

template <class Target> void point(Target *&Pointer, Address To) {
  Pointer = reinterpret_cast<Target *>(To);
}

[[noreturn]] void failAt(const RunningRegion &Region, const std::string &Text) {
  failTool(fmt::format("{}:{}: {}", Region.What.File, Region.What.Line, Text));
}

} // namespace

Launcher::Job Launcher::startJob(const KernelCall &Call) {
  RunningRegion &Region = *Call.Owner;
  const abi::GpuRegion *Own = Region.Site.Gpu;
  if (!Own || !Own->Unit->Program)
    failAt(Region,
           fmt::format("this region has no code for the {}; {} with "
                       "--offload-arch={}",
                       Name, Own ? "link its library" : "compile its file",
                       Hardware.Found.Target));
  const GpuProgramCode &Program = codeOf(*Own->Unit->Program);
  std::unique_lock Lock(Mutex);
  uint32_t &Known = WarpSizes[&Program.Linked];
  if (!Known) {
    if (std::string Why = prepare(Program, Hardware); !Why.empty())
      failAt(Region, Why);
    Known = warpSizeOf(Program, Hardware);
  }
  Lock.unlock();
  const GpuRegionCode &Code = Program.Regions.at({Own->Unit->Id, Own->Number});
  return {Call, Code, Known, findGlobals(Region, Code)};
}

/// Making a global's copy may launch a kernel, so the caller holds no lock.
std::vector<Address> Launcher::findGlobals(RunningRegion &Region,
                                           const GpuRegionCode &Code) {
  std::vector<Address> Slots;
  const abi::GpuUnit *Own = Region.Site.Gpu->Unit;
  for (const GpuRegionCode::Global &Each : Code.Globals) {
    const abi::GpuGlobal &Wanted =
        (Each.Unit == Own->Id ? Own : findGpuUnit(Each.Unit))
            ->Globals[Each.Index];
    Address Host = addressOf(Wanted.Host), Value = Host;
    if (Wanted.Variable)
      Value = Region.findGlobal(directiveOf(*Wanted.Variable),
                                {Host, Host + Wanted.Size});
    Slots.resize(std::max<size_t>(Slots.size(), Each.Slot + 1));
    Slots[Each.Slot] = Value == Host ? Memory.translateConstant(Host) : Value;
  }
  return Slots;
}

void Launcher::resetState(uint64_t FrameSize) {
  // Blocks that stopped may have left their arrivals behind.
  if (!StateOnDevice || KnownState.Stop != GpuStop::None) {
    StateOnDevice =
        Control.reserve(Memory, sizeof(ControlMemory), "the runtime");
    std::vector<std::byte> Zeros(offsetof(ControlMemory, Partials));
    Memory.copy(Route::ToDevice, StateOnDevice, addressOf(Zeros.data()),
                Zeros.size());
    KnownState = {};
  }
  State = {.OutputSize = OutputSize};
  point(State.Frame, Frame.reserve(Memory, FrameSize, "a 'kernels' region"));
  point(State.Output, Output.reserve(Memory, OutputSize, "printf"));
  point(State.Arrivals, StateOnDevice + offsetof(ControlMemory, Arrivals));
  point(State.Partials, StateOnDevice + offsetof(ControlMemory, Partials));
  point(State.Totals, StateOnDevice + offsetof(ControlMemory, Totals));
}

/// Runs the kernel, and says whether it did run.
bool Launcher::start(const GpuKernel &Kernel, GpuLaunch Launch,
                     std::span<const uint64_t> Words,
                     const std::function<std::string()> &Failure) {
  point(Launch.Status, Status.reserve(Memory, sizeof(abi::GpuStatus)));
  *Launch.Status = {};
  std::vector<uint64_t> All(sizeof Launch / sizeof(uint64_t));
  copyBytes(addressOf(All.data()), addressOf(&Launch), sizeof Launch);
  All.insert(All.end(), Words.begin(), Words.end());
  // libomptarget launches in whatever context the thread has.
  if (Memory.isShared())
    Memory.joinLibraries();
  else if (Hardware.Type == acc_device_nvidia)
    Memory.vendor().makeCurrent();
  if (!offload::launch(Hardware.Offload, Kernel.Name.c_str(),
                       {uint32_t(Launch.Blocks), uint32_t(Launch.Lanes)}, All,
                       Failure))
    return false;
  if (Launch.Status->ChangedState) {
    Memory.copy(Route::ToHost, addressOf(&State), StateOnDevice, sizeof State);
    KnownState = State;
  }
  return Launch.Status->Ran || (Launch.State && State.Stop != GpuStop::None);
}

/// Leaves the kernel's answers in State.
void Launcher::runKernel(const Job &Running, size_t Index, GpuLaunch Launch,
                         std::span<const uint64_t> Words) {
  const RunningRegion &Region = *Running.Call.Owner;
  const GpuKernel &Kernel = Running.Code.Kernels.at(Index);
  abi::GpuDemand Demand;
  if (abi::DemandFunction Foresee = Region.Site.Gpu->Demands[Index])
    Foresee(Words.data(), &Demand);
  chooseGrid(
      Launch, Kernel, Kernel.IsForked ? Running.Call.Forks : Running.Call.Gangs,
      Demand,
      {Running.WarpSize, Hardware.Type == acc_device_cpu, Launch.ScratchSize});
  State.OutputUsed = 0;
  if (State != KnownState) {
    Memory.copy(Route::ToDevice, StateOnDevice, addressOf(&State),
                sizeof State);
    KnownState = State;
  }
  bool Ran = start(Kernel, Launch, Words, [&] {
    return fmt::format("{}:{}: the kernel failed on the {}; to find a bad "
                       "access, run with ACC_DEVICE_TYPE=cpu",
                       Region.What.File, Region.What.Line, Name);
  });
  ++RegionCount;
  if (!Ran)
    reportFatal(
        {Region.place(),
         FindingKind::NotRun,
         {},
         "the launch on the " + Name + " returned, but the kernel did not run",
         Region.Number});
  finish(Region);
}

/// Prints the kernel's output, and ends the run if the kernel stopped.
void Launcher::finish(const RunningRegion &Region) {
  std::string Printed(std::min(State.OutputUsed, OutputSize), '\0');
  Memory.copy(Route::ToHost, addressOf(Printed.data()), addressOf(State.Output),
              Printed.size());
  if (!printMessages(Printed))
    failAt(Region, "GPU code can print only to stdout and stderr");
  if (State.OutputUsed > OutputSize)
    warn(fmt::format("{}:{}: the kernel printed more than {} MiB, and the rest "
                     "was lost",
                     Region.What.File, Region.What.Line, OutputSize >> 20));
  if (State.Stop == GpuStop::Aborted)
    std::abort();
  if (State.Stop == GpuStop::Exited) {
    // The program's destructors may launch kernels of their own.
    Mutex.unlock();
    std::exit(State.ExitStatus);
  }
  if (State.Stop == GpuStop::OutOfScratch)
    failAt(Region, "out of memory on the " + Name +
                       " for private arrays, reductions or malloc; raise "
                       "ACCTWIN_GPU_SCRATCH, or lower num_gangs");
  if (State.Stop == GpuStop::UnknownCallee)
    failAt(Region, "the region called, through a pointer, a function that has "
                   "no GPU code in the caller's file");
}

void Launcher::checkAllocations(const RunningRegion &Region,
                                int64_t Before) const {
  if (State.Allocations > Before)
    failAt(Region, "on the " + Name +
                       ", memory from malloc must be freed before its kernel "
                       "ends; use acc_malloc");
}

/// Alternates between a `kernels` region's own kernel and its nests.
void Launcher::runSteps(Job &Running, std::span<const uint64_t> Words) {
  for (;;) {
    runKernel(Running, 0, Running.Launch, Words);
    if (!State.Nest)
      return;
    abi::GpuState Suspended = State;
    GpuLaunch Nest = Running.Launch;
    Nest.Scratch += State.ScratchUsed;
    Nest.ScratchSize -= State.ScratchUsed;
    State.ScratchUsed = 0;
    runKernel(Running, State.Nest, Nest,
              std::array{addressOf(State.NestArguments)});
    checkAllocations(*Running.Call.Owner, Suspended.Allocations);
    State = Suspended;
  }
}

void Launcher::runRegion(const KernelCall &Call) {
  // On fibers, this lets a fault be explained as it is on the CPU device.
  Context Thread(Call, Side::Device);
  Job Running = startJob(Call);
  const GpuRegionCode &Code = Running.Code;
  std::scoped_lock Lock(Mutex);
  // All the kernels of a sequence take the same words.
  KernelArguments Arguments(*Call.Owner, Code.Kernels.front(), Running.Globals,
                            Memory, Packets[&Code]);
  std::vector<uint64_t> Words = Arguments.words();
  GpuLaunch &Launch = Running.Launch;
  point(Launch.Globals, Arguments.globals());
  Launch.ScratchSize =
      std::ranges::any_of(Code.Kernels, &GpuKernel::NeedsScratch)
          ? MostScratch
          : SmallScratch;
  point(Launch.Scratch,
        Scratch.reserve(Memory, Launch.ScratchSize, "ACCTWIN_GPU_SCRATCH"));
  for (size_t Index = 0; Index < (Code.FrameSize ? 1 : Code.Kernels.size());
       ++Index) {
    resetState(Code.FrameSize.value_or(0));
    point(Launch.State, StateOnDevice);
    if (Code.FrameSize)
      runSteps(Running, Words);
    else
      runKernel(Running, Index, Launch, Words);
    checkAllocations(*Call.Owner, 0);
  }
}

void Launcher::runService(const GpuKernel &Kernel, uint64_t Blocks,
                          std::array<uint64_t, 3> Words) {
  std::scoped_lock Lock(Mutex);
  GpuLaunch Launch{};
  chooseGrid(
      Launch, Kernel,
      {.Counts = {std::min(Blocks, MostServiceBlocks), 1, 1}, .IsGiven = true},
      {},
      {warpSizeOf(*Hardware.Services, Hardware),
       Hardware.Type == acc_device_cpu, 0});
  if (!start(Kernel, Launch, Words, [&] {
        return "the kernel '" + Kernel.Name + "' failed on the " + Name;
      }))
    failTool("the kernel '" + Kernel.Name + "' did not run on the " + Name);
}

} // namespace acctwin::runtime
