// Has each side's thread take its checksums.
#include "runtime/track/Sides.h"
#include "runtime/device/Team.h"
#include "runtime/track/Tracker.h"

namespace acctwin::runtime {

namespace {

/// All that one side needs for one block, in one line of the cache.
struct alignas(64) Job {
  StandingLoan *Standing;
  Address Values;
  std::span<const Range> Offsets;
  uint64_t Sum = 0;
};

void run(std::span<Job> Jobs, Side Of) {
  for (Job &Each : Jobs)
    Each.Sum = Each.Standing ? Each.Standing->checksum(Each.Offsets, Of)
                             : checksumOf(Each.Values, Each.Offsets);
}

} // namespace

void compareApart(std::span<BothSides> Blocks, uint64_t Bytes) {
  constexpr uint64_t FewBytes = 8 << 10;
  if (Bytes < FewBytes || !areSidesApart(Bytes) || !areChecksumsFast() ||
      !Blocks.front().Of->Owner.Device.Hardware->isReadInPlace())
    return;
  std::vector<Job> Jobs;
  Jobs.reserve(2 * Blocks.size());
  for (Side Of : {Side::Twin, Side::Device})
    for (auto [Tracked, Offsets, AreEqual] : Blocks)
      Jobs.push_back({Tracked->Standing.get(),
                      Of == Side::Twin ? Tracked->Reference.begin()
                                       : Tracked->Storage.begin(),
                      *Offsets});
  std::span OfTwin = std::span(Jobs).first(Blocks.size());
  std::span OfDevice = std::span(Jobs).last(Blocks.size());
  runApart([OfTwin] { run(OfTwin, Side::Twin); },
           [OfDevice] { run(OfDevice, Side::Device); });
  for (size_t Index = 0; Index < Blocks.size(); ++Index) {
    BothSides &Each = Blocks[Index];
    Each.AreEqual =
        OfTwin[Index].Sum == OfDevice[Index].Sum &&
        (!Each.Of->Standing || Each.Of->Standing->siftTail(*Each.Offsets));
  }
}

} // namespace acctwin::runtime
