// The CPU device.
#include "runtime/device/Arena.h"
#include "runtime/device/Device.h"
#include "runtime/device/Gangs.h"
#include "runtime/device/Team.h"

#include <atomic>

namespace acctwin::runtime {
namespace {

class CpuDevice final : public Device {
public:
  CpuDevice(int Number, uint64_t Limit)
      : Name(Number ? "CPU device " + std::to_string(Number) : "CPU device"),
        Limit(Limit) {}

  const std::string &name() const override { return Name; }
  uint64_t totalMemory() const override { return Limit; }
  uint64_t freeMemory() const override { return Limit - Used; }

  Address allocate(uint64_t Size, Address Like) override {
    uint64_t Before = Used;
    do {
      if (Size > Limit - Before)
        return 0;
    } while (!Used.compare_exchange_weak(Before, Before + Size));
    Address Result = Memory.allocate(Size, Like);
    if (!Result)
      Used -= Size;
    return Result;
  }
  void release(Range Released) override {
    Memory.release(Released);
    Used -= Released.size();
  }
  bool isOverrun(Range Checked) const override {
    return Memory.isOverrun(Checked);
  }

  void fill(Range Filled, uint16_t Pattern) override {
    runOnSide(Side::Device, Filled.size(),
              [&] { fillPattern(Filled, Pattern); });
  }
  void copyToDevice(Address To, Address From, uint64_t Size) override {
    copyBytes(To, From, Size);
  }
  void copyToHost(Address To, Address From, uint64_t Size) override {
    copyBytes(To, From, Size);
  }
  void copyOnDevice(Address To, Address From, uint64_t Size) override {
    copyBytes(To, From, Size);
  }

  void launch(const KernelCall &Call) override { runGangs(Call, Side::Device); }

private:
  std::string Name;
  uint64_t Limit;
  std::atomic<uint64_t> Used = 0;
  Arena Memory{UnwrittenPattern};
};

} // namespace

std::unique_ptr<Device> makeCpuDevice(int Number, uint64_t MemoryLimit) {
  return std::make_unique<CpuDevice>(Number, MemoryLimit);
}

} // namespace acctwin::runtime
