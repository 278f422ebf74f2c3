// Tests that checksums pass just what a comparison passes.
#include "runtime/track/Sifting.h"
#include "runtime/base/RunShares.h"
#include "runtime/device/Arena.h"
#include "runtime/track/FillPattern.h"

#include <gtest/gtest.h>
#include <random>

namespace acctwin::runtime {
namespace {

Runs randomRuns(std::mt19937 &Random, uint64_t End, uint64_t Longest) {
  Runs Made;
  for (uint64_t At = Random() % Longest; At < End;
       At += 1 + (Random() % Longest)) {
    Range Run{At, std::min(End, At + 1 + (Random() % Longest))};
    Made.append(Run);
    At = Run.End;
  }
  return Made;
}

TEST(Checksums, ChangeWithAnyBitOfTheirRunsAndNoOther) {
  std::mt19937 Random(1);
  for (uint64_t Longest : {8, 100, 5000}) {
    std::vector<uint8_t> Bytes(8000);
    Runs Seen = randomRuns(Random, Bytes.size(), Longest);
    uint64_t Before = checksumOf(addressOf(Bytes.data()), Seen);
    for (int Round = 0; Round < 300; ++Round) {
      uint64_t At = Random() % Bytes.size();
      Bytes[At] = 1U << Random() % 8;
      ASSERT_EQ(checksumOf(addressOf(Bytes.data()), Seen) != Before,
                Seen.contains({At, At + 1}));
      Bytes[At] = 0;
    }
  }
}

TEST(Checksums, ChangeWhenValuesOrLinesChangePlaces) {
  std::vector<double> Values(64);
  std::iota(Values.begin(), Values.end(), 1);
  Runs All({0, sizeof(double) * Values.size()});
  uint64_t Before = checksumOf(addressOf(Values.data()), All);
  for (int Distance : {1, 8}) {
    std::vector<double> Swapped = Values;
    std::swap_ranges(&Swapped[0], &Swapped[Distance], &Swapped[Distance]);
    EXPECT_NE(checksumOf(addressOf(Swapped.data()), All), Before);
  }
}

template <class Number> void compareWithSifting(bool IsLentZero) {
  constexpr uint64_t Groups = 4, Count = Groups * GroupOfElements;
  constexpr auto Fill = static_cast<Number>(0x7FF57FF57FF57FF5);
  std::mt19937 Random(1);
  for (int Round = 0; Round < 200; ++Round) {
    std::vector<Number> Twin(Count), Device(Count), Lent(Count),
        Fills(Count, Fill);
    std::array<uint64_t, Groups> Unset{}, Sifted{}, Expected{};
    for (uint64_t At = 0; At < Count; ++At) {
      bool WasUnset = At >= GroupOfElements && Random() % 2;
      Unset[At / GroupOfElements] |= uint64_t(WasUnset) << At % GroupOfElements;
      Lent[At] = IsLentZero ? 0 : Random() % 3;
      Twin[At] = Device[At] = Random() % 3;
      if (WasUnset && Random() % 2)
        Twin[At] = Lent[At], Device[At] = Fill;
    }
    bool IsWrong = Round % 2;
    if (IsWrong)
      (Random() % 2 ? Twin : Device)[Random() % Count] = 7;
    Sieve Through{addressOf(Twin.data()),
                  addressOf(Device.data()),
                  IsLentZero ? 0 : addressOf(Lent.data()),
                  addressOf(Fills.data()),
                  sizeof(Number),
                  Unset.data(),
                  Sifted.data()};
    ASSERT_EQ(Through.siftGroups({0, Count}), !IsWrong);
    Through.Left = Expected.data();
    ASSERT_EQ(
        Through.expectedChecksum({0, Groups}) ==
            checksumOf(Through.Reference, Runs({0, Count * sizeof(Number)})),
        !IsWrong);
    ASSERT_TRUE(IsWrong || Expected == Sifted);
  }
}

TEST(Checksums, AllowForUnsetElementsAsSiftingDoes) {
  for (bool IsLentZero : {false, true}) {
    compareWithSifting<uint32_t>(IsLentZero);
    compareWithSifting<uint64_t>(IsLentZero);
  }
}

TEST(RunShares, VisitEachByteOnceAndShareNoGrain) {
  constexpr uint64_t Grain = 512;
  std::mt19937 Random(1);
  for (uint64_t Longest : {40, 3000, 900000}) {
    std::array Sets{randomRuns(Random, 30 * Longest, Longest), Runs(),
                    randomRuns(Random, 300 * Longest, Longest)};
    RunShares Cut(std::array<const Runs *, 3>{&Sets[0], &Sets[1], &Sets[2]},
                  Grain);
    std::vector<int> Visits(Cut.windows().size());
    Cut.forEach([&](size_t Index) { ++Visits[Index]; });
    EXPECT_EQ(Visits, std::vector(Visits.size(), 1));
    std::array<Runs, 3> Covered;
    std::array<uint64_t, 3> Ends{};
    for (const RunShares::Window &Each : Cut.windows()) {
      EXPECT_EQ((Each.Offsets.Begin | Each.Offsets.End) % Grain, 0U);
      EXPECT_LE(std::exchange(Ends[Each.Set], Each.Offsets.End),
                Each.Offsets.Begin);
      Covered[Each.Set].add(Sets[Each.Set].within(Each.Offsets));
    }
    EXPECT_EQ(Covered, Sets);
  }
}

TEST(FillPatterns, KeepInStepWithAddressesAndWithinTheirRange) {
  for (uint64_t Begin = 0; Begin < 9; ++Begin)
    for (uint64_t Size : {0, 1, 2, 3, 7, 64, 301}) {
      alignas(8) std::array<uint8_t, 320> Bytes{};
      Range Memory =
          Range{Begin, Begin + Size}.shifted(addressOf(Bytes.data()));
      fillPattern(Memory, 0x0201);
      for (uint64_t At = 0; At < Bytes.size(); ++At)
        ASSERT_EQ(Bytes[At], At - Begin < Size ? 1 + (At % 2) : 0);
      EXPECT_TRUE(holdsOnly(Memory, 0x0201));
      ++Memory.End;
      EXPECT_FALSE(holdsOnly(Memory, 0x0201));
    }
}

} // namespace
} // namespace acctwin::runtime
