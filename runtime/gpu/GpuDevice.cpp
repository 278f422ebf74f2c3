// A GPU, through libomptarget.
#include "runtime/gpu/GpuDevice.h"
#include "lib/session/Session.h"
#include "runtime/gpu/Launcher.h"
#include "runtime/gpu/library/Checksum.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::runtime {
using library::PageSize;
using library::PageWords;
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

uint64_t checksumOf(Address Page) {
  uint64_t Sum = 0;
  for (uint64_t At = 0; At < PageWords; ++At)
    Sum += library::checksumTerm(loadPointer(Page + (At * sizeof Sum)), At);
  return Sum;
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
    Memory.release(Released.Begin);
    Used -= Released.size();
  }
  bool isOverrun(Range Checked) const override;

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
                         Address Likely) override;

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
  std::vector<uint64_t> checksumPages(Address First, uint64_t Pages);

  const Gpu &Hardware;
  std::string Name;
  uint64_t Limit;
  /// Reading them back costs two copies for each variable of each launch.
  bool HasRedzones;
  std::atomic<uint64_t> Used = 0;
  std::atomic<uint64_t> Writes = 0;
  GpuMemory Memory{Hardware, Name};
  Launcher Kernels;

  std::mutex ChecksumsMutex;
  GpuMemory::Buffer Checksums;
  uint64_t BytesChecksummed = 0;
  uint64_t BytesSpared = 0;
};

uint64_t GpuDevice::freeMemory() const {
  size_t Free = 0, Total = 0;
  Memory.joinLibraries();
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
  if (HasRedzones)
    for (Range Redzone : marginsOf({Begin, Begin + Size}))
      fill(Redzone, UnwrittenPattern);
  return Begin;
}

bool GpuDevice::isOverrun(Range Checked) const {
  return HasRedzones &&
         std::ranges::any_of(marginsOf(Checked), [&](Range Redzone) {
           std::array<std::byte, GpuMemory::Margin> Seen;
           Memory.copy(Route::ToHost, addressOf(Seen.data()), Redzone.Begin,
                       Seen.size());
           return !equalBytes(
               addressOf(Seen.data()),
               addressOf(patternFor(Redzone, UnwrittenPattern).data()),
               Seen.size());
         });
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
  uint64_t Gangs =
      isFibers() ? 1 : std::min<uint64_t>(Filled.size() / PageSize, 4096);
  Kernels.runService(Hardware.Services->Fill, Gangs,
                     {Words.Begin, Words.End, Pattern});
  ++Writes;
}

std::vector<uint64_t> GpuDevice::checksumPages(Address First, uint64_t Pages) {
  std::vector<uint64_t> Sums(Pages);
  uint64_t Size = Pages * sizeof(uint64_t);
  Address OnDevice = Checksums.reserve(Memory, Size, "checksums");
  Kernels.runService(Hardware.Services->Checksum, Pages, {First, OnDevice, 0});
  Memory.copy(Route::ToHost, addressOf(Sums.data()), OnDevice, Size);
  return Sums;
}

void GpuDevice::copyChangesToHost(Address To, Address From, uint64_t Size,
                                  Address Likely) {
  if (!Likely || Size < SmallestForKernel)
    return copyToHost(To, From, Size);
  std::scoped_lock Lock(ChecksumsMutex);
  uint64_t Offset = -From % GpuMemory::Margin;
  uint64_t Unfetched = 0; // Differing pages are fetched in runs from here.
  for (uint64_t Sum :
       checksumPages(From + Offset, (Size - Offset) / PageSize)) {
    if (Sum == checksumOf(Likely + Offset)) {
      Memory.copy(Route::ToHost, To + Unfetched, From + Unfetched,
                  Offset - Unfetched);
      copyBytes(To + Offset, Likely + Offset, PageSize);
      Unfetched = Offset + PageSize;
      BytesSpared += PageSize;
    }
    Offset += PageSize;
  }
  Memory.copy(Route::ToHost, To + Unfetched, From + Unfetched,
              Size - Unfetched);
  BytesChecksummed += Size;
  setSummaryLine("checksums",
                 fmt::format("spared fetching {} of {} KiB", BytesSpared >> 10,
                             BytesChecksummed >> 10));
}

} // namespace

std::unique_ptr<Device> makeGpuDevice(const Gpu &Hardware,
                                      const GpuSettings &Chosen) {
  return std::make_unique<GpuDevice>(Hardware, Chosen);
}

} // namespace acctwin::runtime
