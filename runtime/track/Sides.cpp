// Has each side's thread take its checksums.
#include "runtime/track/Sides.h"
#include "runtime/device/Gangs.h"
#include "runtime/track/Tracker.h"

namespace acctwin::runtime {

static uint64_t checksumOf(const BothSides &Block, Side Of) {
  if (StandingLoan *Standing = Block.Of->Standing.get())
    return Standing->checksum(*Block.Offsets, Of);
  return checksumOf(Of == Side::Twin ? Block.Of->Reference.begin()
                                     : Block.Of->Storage.begin(),
                    *Block.Offsets);
}

void compareApart(std::span<BothSides> Blocks, uint64_t Bytes) {
  constexpr uint64_t FewBytes = 8 << 10;
  if (Bytes < FewBytes || !areSidesApart(Bytes) || !areChecksumsFast() ||
      !Blocks.front().Of->Owner.Device.Hardware->isReadInPlace())
    return;
  std::vector<uint64_t> OfTwin, OfDevice;
  auto Take = [&](std::vector<uint64_t> &Sums, Side Which) {
    for (const BothSides &Each : Blocks)
      Sums.push_back(checksumOf(Each, Which));
  };
  runApart([&] { Take(OfTwin, Side::Twin); },
           [&] { Take(OfDevice, Side::Device); });
  for (size_t Index = 0; Index < Blocks.size(); ++Index) {
    BothSides &Each = Blocks[Index];
    Each.AreEqual =
        OfTwin[Index] == OfDevice[Index] &&
        (!Each.Of->Standing || Each.Of->Standing->siftTail(*Each.Offsets));
  }
}

} // namespace acctwin::runtime
