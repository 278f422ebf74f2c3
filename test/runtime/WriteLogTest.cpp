// Tests that a twin's log covers every byte of the sweeps that it was told.
#include "runtime/twin/WriteLog.h"

#include <gtest/gtest.h>
#include <random>

namespace acctwin::runtime {
namespace {

constexpr Range Memory{1ULL << 40, (1ULL << 40) + (64 << 20)};

Runs writtenBy(std::span<const abi::Sweep> Sweeps, uint64_t Levels) {
  WriteLog Log;
  WriteLog::Page Told;
  for (const abi::Sweep &Each : Sweeps)
    Log.add(Each, Levels, Told);
  Log.take(Told);
  return Log.within({&Memory, 1}).front();
}

bool covers(const Runs &Written, const abi::Sweep &Writes, uint64_t Levels,
            uint64_t Offset) {
  if (!Levels)
    return Written.contains({Offset, Offset + Writes.Size});
  auto [Stride, Trips] = Writes.Levels[Levels - 1];
  for (uint64_t Trip = 0; Trip < Trips; ++Trip)
    if (!covers(Written, Writes, Levels - 1, Offset + (Trip * Stride)))
      return false;
  return true;
}

TEST(WriteLog, SaysAnywhereOnceListeningCostsTooMuch) {
  for (uint64_t MostCost : {1 << 10, 1 << 20}) {
    WriteLog Log(MostCost);
    WriteLog::Page Told;
    Log.add({Memory.Begin, 64, {{4096, 100}}}, 1, Told);
    Log.take(Told);
    EXPECT_EQ(Log.within({&Memory, 1}).front().byteCount(),
              MostCost == 1 << 10 ? Memory.size() : 6400);
  }
}

TEST(WriteLog, CoversRandomSweeps) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 200; ++Round) {
    uint64_t Levels = Random() % 4;
    std::vector<abi::Sweep> Sweeps(1 + (Random() % 6));
    for (abi::Sweep &Each : Sweeps) {
      Each.First = Memory.Begin + (24 << 20) + (Random() % (16 << 20));
      Each.Size = 1 + (Random() % (2U << (Random() % 10)));
      for (auto &[Stride, Trips] : Each.Levels) {
        Stride = static_cast<int64_t>(Random() % (2U << (Random() % 18))) *
                 (Random() % 2 ? 1 : -1);
        Trips = Random() % 12;
      }
    }
    Runs Written = writtenBy(Sweeps, Levels);
    for (const abi::Sweep &Each : Sweeps)
      ASSERT_TRUE(covers(Written, Each, Levels, Each.First - Memory.Begin))
          << "round " << Round;
  }
}

TEST(WriteLog, GivesAColumnAndForgetsItAfterwards) {
  abi::Sweep Column{Memory.Begin, 8, {{8192, 1000}}};
  EXPECT_EQ(writtenBy({&Column, 1}, 1).byteCount(), 1000 << abi::CardShift);
  Column.First += 4096;
  EXPECT_EQ(writtenBy({&Column, 1}, 1).byteCount(), 1000 << abi::CardShift);
}

TEST(WriteLog, TakesASweepThatOverflowsToWriteAnywhere) {
  abi::Sweep Wild{Memory.End, 8, {{INT64_MIN, UINT64_MAX}}};
  EXPECT_EQ(writtenBy({&Wild, 1}, 1).byteCount(), Memory.size());
}

} // namespace
} // namespace acctwin::runtime
