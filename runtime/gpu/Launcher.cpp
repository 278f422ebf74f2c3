// Launches kernels on one GPU.
#include "runtime/gpu/Launcher.h"
#include "lib/session/Session.h"
#include "runtime/device/Context.h"
#include "runtime/device/RunningRegion.h"
#include "runtime/gpu/Messages.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::runtime {
using abi::GpuLaunch;
using abi::GpuOutcome;
using offload::Route;
namespace {

/// Enough to fill the largest GPUs about twice.
constexpr uint32_t MostBlocks = 4096;
/// Each lane of these may hold scratch memory.
constexpr uint32_t MostBlocksWithScratch = 128;
/// Fewer than a region's gangs, and odd, so that tests meet every case.
constexpr uint32_t MostFiberBlocks = 13;
constexpr uint32_t FiberLanes = 8;

constexpr uint64_t SmallScratch = 16 << 20;
constexpr uint64_t OutputSize = 8 << 20;

template <class Target> void point(Target *&Pointer, Address To) {
  Pointer = reinterpret_cast<Target *>(To);
}

[[noreturn]] void failAt(const RunningRegion &Region, const std::string &Text) {
  failTool(fmt::format("{}:{}: {}", Region.What.File, Region.What.Line, Text));
}

} // namespace

const GpuRegionCode &Launcher::findCode(const RunningRegion &Region) {
  const abi::GpuRegion *Own = Region.Site.Gpu;
  if (!Own || !Own->Unit->Program)
    failAt(Region,
           fmt::format("this region has no code for the {}; {} with "
                       "--offload-arch={}",
                       Name, Own ? "link its library" : "compile its file",
                       Hardware.Found.Target));
  const GpuProgramCode &Program = codeOf(*Own->Unit->Program);
  std::scoped_lock Lock(Mutex);
  if (Prepared.insert(&Program.Linked).second)
    if (std::string Why = prepare(Program, Hardware); !Why.empty())
      failAt(Region, Why);
  return Program.Regions.at({Own->Unit->Id, Own->Number});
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

Launcher::Packet Launcher::startPacket(uint64_t Size) {
  if (!Arrivals) {
    std::vector<uint32_t> Zeros(MostBlocks);
    uint64_t Bytes = MostBlocks * sizeof(uint32_t);
    Arrivals = Tree.reserve(Memory, Bytes + (MostBlocks * sizeof(Address)),
                            "the runtime");
    Memory.copy(Route::ToDevice, Arrivals, addressOf(Zeros.data()), Bytes);
  }
  Packet Made;
  Made.Bytes.resize(sizeof(GpuLaunch) + Size);
  Made.OnDevice = Control.reserve(Memory, Made.Bytes.size(), "the arguments");
  point(Made.Header.Arguments, Made.OnDevice + sizeof(GpuLaunch));
  point(Made.Header.Arrivals, Arrivals);
  point(Made.Header.Partials, Arrivals + (MostBlocks * sizeof(uint32_t)));
  Made.Header.DeviceType = Hardware.Type;
  return Made;
}

/// Lays out the arguments, the pointers that they point to, the globals and the
/// snapshots.
Launcher::Packet Launcher::pack(const RunningRegion &Region,
                                const std::vector<Address> &Globals) {
  std::vector<KernelArgument> Given = Region.arguments();
  size_t Count = Given.size();
  std::vector<Address> Words(2 * Count);
  Words.insert(Words.end(), Globals.begin(), Globals.end());
  uint64_t WordBytes = Words.size() * sizeof(Address);
  Range Snapshots = Region.snapshots();
  Packet Made = startPacket(WordBytes + GpuMemory::Margin + Snapshots.size());
  Address First = addressOf(Made.Header.Arguments);
  Address Copies = First + WordBytes;
  Copies += (Snapshots.Begin - Copies) % GpuMemory::Margin;

  for (size_t I = 0; I < Count; ++I) {
    const KernelArgument &Bound = Given[I];
    Address Value = Bound.Value;
    if (Bound.PointsInto == KernelArgument::Memory::Snapshots)
      Value += Copies - Snapshots.Begin;
    else if (Bound.PointsInto == KernelArgument::Memory::Other && Value)
      Value = Memory.translateConstant(Value);
    Words[Count + I] = Value;
    Words[I] = Bound.Indirect ? First + ((Count + I) * sizeof(Address)) : Value;
  }
  Address Shift = addressOf(Made.Bytes.data()) - Made.OnDevice;
  copyBytes(First + Shift, addressOf(Words.data()), WordBytes);
  copyBytes(Copies + Shift, Snapshots.Begin, Snapshots.size());
  point(Made.Header.Globals, First + (2 * Count * sizeof(Address)));
  point(Made.Header.Output, Output.reserve(Memory, OutputSize, "printf"));
  Made.Header.OutputSize = OutputSize;
  Made.Failure = fmt::format(
      "{}:{}: the kernel failed on the {}; to find a bad access, run with "
      "ACC_DEVICE_TYPE=cpu",
      Region.What.File, Region.What.Line, Name);
  return Made;
}

Grid Launcher::gridFor(const RunningRegion &Region, Grid Asked) const {
  if (Hardware.Type != acc_device_cpu && Asked.size() > 1 &&
      !Region.What.has(ClauseKind::NumGangs))
    Asked.Counts[0] = MostBlocks;
  return Asked;
}

/// Leaves the kernel's answers in the header. Says whether it ran.
bool Launcher::run(Packet &Sent, const GpuKernel &Kernel, const Grid &Gangs) {
  GpuLaunch &Header = Sent.Header;
  bool OnFibers = Hardware.Type == acc_device_cpu;
  uint32_t Most = Kernel.NeedsScratch ? MostBlocksWithScratch : MostBlocks;
  std::ranges::copy(Gangs.Counts, Header.Gangs);
  Header.Blocks =
      std::min<uint64_t>(Gangs.size(), OnFibers ? MostFiberBlocks : Most);
  Header.Lanes = OnFibers ? FiberLanes : abi::GpuLanes;
  if (!Kernel.HasLanes || Gangs.InOrder)
    Header.Lanes = 1;
  Header.InOrder = Gangs.InOrder;
  Header.Outcome = GpuOutcome::NotRun;
  Header.OutputUsed = 0;

  copyBytes(addressOf(Sent.Bytes.data()), addressOf(&Header), sizeof Header);
  Memory.joinLibraries();
  Memory.copy(Route::ToDevice, Sent.OnDevice, addressOf(Sent.Bytes.data()),
              Sent.Bytes.size());
  Sent.Bytes.resize(sizeof Header);
  bool Launched = offload::launch(Hardware.Offload, Kernel.Name.c_str(),
                                  {Header.Blocks, Header.Lanes}, Sent.OnDevice,
                                  Sent.Failure);
  Memory.copy(Route::ToHost, addressOf(&Header), Sent.OnDevice, sizeof Header);
  return Launched && Header.Outcome != GpuOutcome::NotRun;
}

/// Prints the kernel's output, and ends the run if the kernel stopped.
void Launcher::finish(const RunningRegion &Region, const GpuLaunch &Result,
                      bool Ran) {
  if (!Ran)
    reportFatal(
        {Region.place(),
         FindingKind::NotRun,
         {},
         "the launch on the " + Name + " returned, but the kernel did not run",
         Region.Number});
  std::string Printed(std::min(Result.OutputUsed, OutputSize), '\0');
  Memory.copy(Route::ToHost, addressOf(Printed.data()),
              addressOf(Result.Output), Printed.size());
  if (!printMessages(Printed))
    failAt(Region, "GPU code can print only to stdout and stderr");
  if (Result.OutputUsed > OutputSize)
    warn(fmt::format("{}:{}: the kernel printed more than {} MiB, and the rest "
                     "was lost",
                     Region.What.File, Region.What.Line, OutputSize >> 20));
  if (Result.Outcome == GpuOutcome::Aborted)
    std::abort();
  if (Result.Outcome == GpuOutcome::Exited) {
    // The program's destructors may launch kernels of their own.
    Mutex.unlock();
    std::exit(Result.ExitStatus);
  }
  if (Result.Outcome == GpuOutcome::OutOfScratch)
    failAt(Region, "out of memory on the " + Name +
                       " for private arrays, reductions or malloc; raise "
                       "ACCTWIN_GPU_SCRATCH, or lower num_gangs");
  if (Result.Outcome == GpuOutcome::UnknownCallee)
    failAt(Region, "the region called, through a pointer, a function that has "
                   "no GPU code in the caller's file");
}

/// A `kernels` region alternates between its own kernel and its nests.
void Launcher::runSteps(const KernelCall &Call, const GpuRegionCode &Code,
                        Packet &Sent) {
  const RunningRegion &Region = *Call.Owner;
  GpuLaunch &Header = Sent.Header;
  auto CheckAllocations = [&](int64_t Before) {
    if (Header.Allocations > Before)
      failAt(Region, "on the " + Name +
                         ", memory from malloc must be freed before its kernel "
                         "ends; use acc_malloc");
  };
  for (;;) {
    finish(Region, Header,
           run(Sent, Code.Kernels.front(), gridFor(Region, Call.Gangs)));
    if (!Header.Nest)
      return CheckAllocations(0);
    GpuLaunch Suspended = Header;
    Header.Arguments = Suspended.NestArguments;
    Header.Scratch += Suspended.ScratchUsed;
    Header.ScratchSize -= Suspended.ScratchUsed;
    Header.ScratchUsed = 0;
    finish(
        Region, Header,
        run(Sent, Code.Kernels.at(Header.Nest), gridFor(Region, Call.Forks)));
    CheckAllocations(Suspended.Allocations);
    Header = Suspended;
  }
}

void Launcher::runRegion(const KernelCall &Call) {
  // On fibers, this lets a fault be explained as it is on the CPU device.
  Context Thread(Call, Side::Device);
  const GpuRegionCode &Code = findCode(*Call.Owner);
  std::vector<Address> Globals = findGlobals(*Call.Owner, Code);
  std::scoped_lock Lock(Mutex);
  Packet Sent = pack(*Call.Owner, Globals);
  uint64_t Size = std::ranges::any_of(Code.Kernels, &GpuKernel::NeedsScratch)
                      ? MostScratch
                      : SmallScratch;
  Sent.Header.ScratchSize = Size;
  point(Sent.Header.Scratch,
        Scratch.reserve(Memory, Size, "ACCTWIN_GPU_SCRATCH"));
  point(Sent.Header.Frame,
        Frame.reserve(Memory, Code.FrameSize, "a 'kernels' region"));
  runSteps(Call, Code, Sent);
}

void Launcher::runService(const GpuKernel &Kernel, uint64_t Gangs,
                          std::array<uint64_t, 3> Values) {
  std::scoped_lock Lock(Mutex);
  Packet Sent = startPacket(sizeof Values);
  copyBytes(addressOf(Sent.Bytes.data()) + sizeof(GpuLaunch),
            addressOf(Values.data()), sizeof Values);
  Sent.Failure = "the kernel '" + Kernel.Name + "' failed on the " + Name;
  if (!run(Sent, Kernel, {.Counts = {Gangs, 1, 1}}))
    failTool("the kernel '" + Kernel.Name + "' did not run on the " + Name);
}

} // namespace acctwin::runtime
