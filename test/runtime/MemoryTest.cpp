// Tests the CPU device's memory, and poisoned pointers.
#include "runtime/base/Poison.h"
#include "runtime/data/Block.h"

#include <cmath>
#include <gtest/gtest.h>

namespace acctwin::runtime {
namespace {

struct Memory : testing::Test {
  static constexpr uint64_t Limit = 64 << 20;
  std::unique_ptr<Device> Hardware = makeCpuDevice(0, Limit);
  DeviceMemory Blocks{*Hardware};
};

TEST_F(Memory, KeepsTheAlignmentOfTheHostsSection) {
  for (Address Host : {0x1000, 0x1008, 0x1041})
    EXPECT_EQ(Blocks.allocate({Host, Host + 40}, Host)->begin() % 128,
              Host % 128);
}

TEST_F(Memory, StartsAsNaN) {
  BlockRef Owned = Blocks.allocateOwned(1000);
  EXPECT_TRUE(
      std::isnan(static_cast<double *>(pointerTo(Owned->begin()))[124]));
  EXPECT_TRUE(std::isnan(static_cast<float *>(pointerTo(Owned->begin()))[3]));
  Blocks.releaseOwned(*Owned);
}

TEST_F(Memory, SeesAWriteOnEitherSideOfABlockButNotInsideIt) {
  for (uint64_t Size : {1, 127, 4096, 3 << 20})
    for (bool After : {false, true}) {
      BlockRef Storage = Blocks.allocate({3, 3 + Size}, 3);
      std::memset(pointerTo(Storage->begin()), 0, Size);
      EXPECT_FALSE(Storage->isOverrun());
      Address Outside = After ? Storage->memory().End : Storage->begin() - 1;
      std::memset(pointerTo(Outside), 0, 1);
      EXPECT_TRUE(Storage->isOverrun());
    }
}

TEST_F(Memory, RefusesMoreThanItsLimitUntilSomeIsFreed) {
  BlockRef Most = Blocks.allocate({0, Limit - 10}, 0);
  EXPECT_EQ(Hardware->freeMemory(), 10U);
  EXPECT_EQ(Blocks.allocate({0, 11}, 0), nullptr);
  Most.reset();
  EXPECT_NE(Blocks.allocate({0, 11}, 0), nullptr);
  EXPECT_EQ(Hardware->freeMemory(), Limit);
}

TEST_F(Memory, TellsAShiftedOriginFromTheStartOfAnotherBlock) {
  constexpr Address Origin = 0x10000;
  std::vector<std::pair<BlockRef, uint64_t>> Made;
  for (uint64_t Lower : {0, 512, 1024, 0, 512, 0, 2048, 512})
    Made.emplace_back(
        Blocks.allocate({Origin + Lower, Origin + Lower + 8}, Origin), Lower);
  for (const auto &[Storage, Lower] : Made) {
    EXPECT_EQ(Blocks.find(Storage->begin() - Lower), Storage);
    EXPECT_EQ(Blocks.find(Storage->begin()), Storage);
    EXPECT_EQ(Blocks.find(Storage->memory().End), Storage);
  }
}

TEST(Poison, KeepsDistancesAndCanBeUndone) {
  std::vector<double> Data(1000);
  Address Begin = addressOf(Data.data());
  EXPECT_EQ(poison(Begin + 8000) - poison(Begin), 8000U);
  EXPECT_EQ(unpoison(poison(Begin) + 16), Begin + 16);
  EXPECT_EQ(unpoison(Begin), std::nullopt);
}

TEST(Poison, SparesNullCodeAndConstantsOnly) {
  static int Variable;
  EXPECT_TRUE(needsNoCopy(0));
  EXPECT_TRUE(needsNoCopy(addressOf("text")));
  EXPECT_TRUE(needsNoCopy(reinterpret_cast<Address>(&poison)));
  EXPECT_TRUE(needsNoCopy(poison(addressOf(&Variable))));
  EXPECT_FALSE(needsNoCopy(addressOf(&Variable)));
}

} // namespace
} // namespace acctwin::runtime
