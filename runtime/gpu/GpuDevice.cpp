// A GPU, through libomptarget.
#include "runtime/gpu/GpuDevice.h"
#include "lib/gpu/Drivers.h"
#include "runtime/gpu/Inspector.h"
#include "runtime/gpu/library/Checksum.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::runtime {
using library::PageSize;
using offload::Route;
namespace {

/// Below this, a copy costs less than a launch.
constexpr uint64_t SmallestForKernel = 256 << 10;

std::string nameOf(const Gpu &Hardware) {
  std::string Number =
      Hardware.Number ? fmt::format(" {}", Hardware.Number) : "";
  if (Hardware.Type == acc_device_cpu)
    return "CPU device" + Number + " (GPU code on fibers)";
  return fmt::format("{} (GPU {}, {})", Hardware.Found.Name, Hardware.Number,
                     Hardware.Found.Target);
}

/// \p Pattern, as it would lie over \p Memory.
std::vector<uint16_t> patternFor(Range Memory, uint16_t Pattern) {
  return std::vector<uint16_t>((Memory.size() / 2) + 1,
                               Memory.Begin % 2 ? __builtin_bswap16(Pattern)
                                                : Pattern);
}

std::array<Range, 2> marginsOf(Range Memory) {
  return {Range{Memory.Begin - GpuMemory::Margin, Memory.Begin},
          Range{Memory.End, Memory.End + GpuMemory::Margin}};
}

class GpuDevice final : public Device {
public:
  GpuDevice(const Gpu &Hardware, const GpuSettings &Chosen)
      : Hardware(Hardware), Name(nameOf(Hardware)),
        Limit(isFibers() ? Chosen.FiberMemory : Hardware.Found.Memory),
        HasRedzones(isFibers() || Chosen.FindsOverruns),
        Kernels(Hardware, Name, Memory, Chosen.Scratch) {}

  const std::string &name() const override { return Name; }
  uint64_t totalMemory() const override { return Limit; }
  uint64_t freeMemory() const override;

  Address allocate(uint64_t Size, Address Like) override;
  void release(Range Released) override {
    Reader.forget(Released);
    Memory.release(Released.Begin);
    Used -= Released.size();
  }
  bool isOverrun(Range Checked) const override {
    return Reader.isOverrun(Checked);
  }

  void makeCurrent() override { Memory.vendor().makeCurrent(); }
  void shareWithLibraries() override {
    Memory.share();
    makeCurrent();
  }
  void waitForLibraries() override { Memory.joinLibraries(); }
  bool hasForeignMemory() const override { return !isFibers(); }
  ForeignAllocation findForeignMemory(Address Pointer) override {
    return Memory.findForeign(Pointer);
  }

  void fill(Range Filled, uint16_t Pattern) override;
  void copyToDevice(Address To, Address From, uint64_t Size) override {
    copy(Route::ToDevice, To, From, Size);
  }
  void copyToHost(Address To, Address From, uint64_t Size) override {
    copy(Route::ToHost, To, From, Size);
  }
  void copyOnDevice(Address To, Address From, uint64_t Size) override {
    copy(Route::OnDevice, To, From, Size);
  }

  bool isReadInPlace() const override { return false; }
  uint64_t writeCount() const override { return Writes; }
  void copyChangesToHost(Address To, Address From, uint64_t Size,
                         Address Likely) override {
    Reader.fetchChanges(To, From, Size, Likely);
  }

  void launch(const KernelCall &Call) override {
    Kernels.runRegion(Call);
    ++Writes;
  }

private:
  bool isFibers() const { return Hardware.Type == acc_device_cpu; }
  void copy(Route Way, Address To, Address From, uint64_t Size) {
    Memory.joinLibraries();
    Memory.copy(Way, To, From, Size);
    Writes += Way != Route::ToHost;
  }

  const Gpu &Hardware;
  std::string Name;
  uint64_t Limit;
  /// Reading them costs a kernel after each launch.
  bool HasRedzones;
  std::atomic<uint64_t> Used = 0;
  std::atomic<uint64_t> Writes = 0;
  GpuMemory Memory{Hardware, Name};
  Launcher Kernels;
  mutable Inspector Reader{Hardware, Memory, Kernels};
};

uint64_t GpuDevice::freeMemory() const {
  size_t Free = 0, Total = 0;
  Memory.vendor().makeCurrent();
  if (Hardware.Type == acc_device_nvidia &&
      callCuda("cuMemGetInfo_v2", &Free, &Total) == 0)
    return Free;
  return Limit - std::min<uint64_t>(Used, Limit);
}

Address GpuDevice::allocate(uint64_t Size, Address Like) {
  if (isFibers() && Size > freeMemory())
    return 0;
  Address Begin = Memory.allocate(Size, Like);
  if (!Begin)
    return 0;
  Used += Size;
  if (HasRedzones) {
    for (Range Redzone : marginsOf({Begin, Begin + Size}))
      fill(Redzone, UnwrittenPattern);
    Reader.guard({Begin, Begin + Size});
  }
  return Begin;
}

void GpuDevice::fill(Range Filled, uint16_t Pattern) {
  if (Filled.empty())
    return;
  if (Filled.size() < SmallestForKernel)
    return copyToDevice(Filled.Begin,
                        addressOf(patternFor(Filled, Pattern).data()),
                        Filled.size());
  Range Words{(Filled.Begin + 7) & -8, Filled.End & -8};
  fill({Filled.Begin, Words.Begin}, Pattern);
  fill({Words.End, Filled.End}, Pattern);
  // Each fiber sweeps the whole range, so more of them would only be slower.
  Kernels.runService(Hardware.Services->Fill,
                     isFibers() ? 1 : Filled.size() / PageSize,
                     {Words.Begin, Words.size() / sizeof(uint64_t), Pattern});
  ++Writes;
}

} // namespace

std::unique_ptr<Device> makeGpuDevice(const Gpu &Hardware,
                                      const GpuSettings &Chosen) {
  return std::make_unique<GpuDevice>(Hardware, Chosen);
}

} // namespace acctwin::runtime
