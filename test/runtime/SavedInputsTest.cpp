// Tests that a rerun meets just what the twin met, however that was kept.
#include "runtime/twin/SavedInputs.h"
#include "runtime/track/Tracker.h"

#include <gtest/gtest.h>
#include <random>

namespace acctwin::runtime {
namespace {

enum class Keeping : uint8_t { Whole, Earlier, Late, NotAtAll };

/// A created array, which launches fill bit by bit.
struct KeptInputs : testing::Test {
  using Values = std::vector<double>;
  static constexpr uint64_t Count = 20001;

  void create() {
    std::iota(Host.begin(), Host.end(), -1e6);
    Span Data{rangeOf(Host.data(), Count * sizeof(double)),
              addressOf(Host.data())};
    Data.Spelling.Type = &scalarType(ScalarKind::F64);
    Storage = Own.makeCopy(Data, Contents::Unwritten, {}, nullptr)->Storage;
  }
  double *twin() {
    return static_cast<double *>(pointerTo(referenceOf(*Storage).begin()));
  }
  Values now() { return {twin(), twin() + Count}; }

  void launch(Keeping How, bool MayStand) {
    TrackedBlock &Tracked = asItStands(*Storage);
    Loan Lent(Tracked, MayStand);
    SavedInputs Kept;
    Values Before = now();
    if (How == Keeping::Late && Lent.needsOrder())
      How = Keeping::Whole;
    if (How <= Keeping::Earlier)
      Kept.add(Storage, Lent, How == Keeping::Earlier);

    uint64_t First = Random() % Count,
             Size = std::min<uint64_t>(1 + (Random() % 1500), Count - First);
    Runs Written({First * sizeof(double), (First + Size) * sizeof(double)});
    std::fill_n(twin() + First, Size, ++Launches);
    if (How == Keeping::Late)
      Kept.addLate(Storage, Lent, Written);
    Lent.takeBack(true);
    std::fill_n(static_cast<double *>(pointerTo(Storage->begin())) + First,
                Size, Launches);
    Lent.settle(true);
    if (Tracked.Standing)
      ASSERT_TRUE(Tracked.Standing->sift(*Written.begin(), Storage->begin()));
    Lent.Sifted = Written;
    Tracked.Earlier.noteLaunch(Written);
    if (Random() % 8 == 0)
      Tracked.recall();
    if (How != Keeping::NotAtAll)
      rerun(Kept, Before);
  }

  void rerun(SavedInputs &Kept, const Values &Before) {
    Values After = now();
    EXPECT_FALSE(Kept.isUnchanged(*Storage));
    for (int Round = 0; Round < 3; ++Round) {
      if (Random() % 3)
        Kept.replayTrace([&] { EXPECT_TRUE(now() == Before); });
      else
        Kept.replay([&] {
          EXPECT_TRUE(now() == Before);
          twin()[Random() % Count] = -1;
        });
      // Unset elements may hold NaNs.
      ASSERT_TRUE(equalBytes(addressOf(twin()), addressOf(After.data()),
                             Count * sizeof(double)));
    }
  }

  Values Host = Values(Count);
  /// Trackers live for ever.
  Environment &Own = *new Environment(makeCpuDevice(0, 1 << 20));
  BlockRef Storage;
  std::mt19937 Random{1};
  int Launches = 0;
};

TEST_F(KeptInputs, AreWhatTheTwinMet) {
  Tracker::start(Own);
  for (int Life = 0; Life < 4; ++Life) {
    create();
    for (int Round = 0; Round < 60 && !HasFailure(); ++Round)
      launch(static_cast<Keeping>(Random() % 4), Random() % 8);
  }
}

} // namespace
} // namespace acctwin::runtime
