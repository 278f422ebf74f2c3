// Tests the parts of a trace: byte sets, shadows, and the order of iterations.
#include "runtime/base/ByteSet.h"
#include "runtime/trace/Nesting.h"
#include "runtime/trace/Spread.h"

#include <gtest/gtest.h>
#include <random>

namespace acctwin::runtime {
namespace {

TEST(ByteSet, AgreesWithRunsUnderRandomChanges) {
  std::mt19937 Random(1);
  auto AnyRange = [&] {
    uint64_t Begin = Random() % 300;
    return Range{Begin, Begin + 1 + Random() % 140};
  };
  ByteSet Set;
  Runs Model;
  for (int Step = 0; Step < 500; ++Step) {
    Range Changed = AnyRange(), Asked = AnyRange();
    if (Random() % 2) {
      Set.add(Changed);
      Model.add(Runs(Changed));
    } else {
      Set.remove(Changed);
      Model.remove(Changed);
    }
    ASSERT_TRUE(Set.runs() == Model);
    ASSERT_TRUE(Set.runs(Asked) == Model.within(Asked));
    ASSERT_EQ(Set.has(Asked.Begin),
              Model.overlaps({Asked.Begin, Asked.Begin + 1}));
  }
}

TEST(Shadow, KeepsHistoryWhenANarrowerAccessSplitsItsCells) {
  std::array<std::byte, 20> Memory{};
  Shadow Cells({addressOf(Memory.data()), addressOf(Memory.data()) + 20});
  ASSERT_EQ(Cells.cells({8, 16}).size(), 1U);
  Cells.cells({8, 16})[0].Written = 7;
  Cells.cells({19, 20})[0].Read = 9;
  EXPECT_EQ(Cells.cells({15, 16})[0].Written, 7U);
  EXPECT_TRUE(Cells.bytesWritten() == Runs({8, 16}));
  EXPECT_TRUE(Cells.bytesRead() == Runs({19, 20}));
}

TEST(Shadow, UndoesWritesToTheValuesFirstSaved) {
  std::vector<uint64_t> Memory(600, 1);
  Shadow Cells({addressOf(Memory.data()), addressOf(Memory.data() + 600)});
  for (uint64_t Index : {3, 599, 3}) {
    Cells.cells({8 * Index, 8 * Index + 8});
    Cells.save(8 * Index);
    ++Memory[Index];
  }
  Cells.undo();
  EXPECT_EQ(Memory, std::vector<uint64_t>(600, 1));
}

constexpr Statement GangLoop{"", "", 1, Statement::Parallel | Statement::Gangs,
                             0};
constexpr Moment ReadOfWritten{4096, false, false, true};

/// Runs a whole gang loop of two iterations, and gives the time of the first.
Time runGangLoop(Nesting &Loops) {
  Loops.enter(GangLoop, "i", 2);
  Loops.next({0});
  Time First = Loops.now();
  Loops.next({1});
  Loops.leave();
  return First;
}

TEST(Nesting, IterationsAreConcurrentOnlyWithEachOther) {
  Nesting Loops(false);
  Time Before = Loops.now();
  Loops.enter(GangLoop, "i,j", 2);
  Loops.next({3, 4});
  Time First = Loops.now();
  EXPECT_FALSE(Loops.isConcurrent(First, ReadOfWritten));
  Loops.next({3, 5});
  EXPECT_TRUE(Loops.isConcurrent(First, ReadOfWritten));
  EXPECT_FALSE(Loops.isConcurrent(Before, ReadOfWritten));
  EXPECT_EQ(Loops.describe(First, First), "iteration i=3 j=4");
  Loops.leave();
  EXPECT_FALSE(Loops.isConcurrent(First, ReadOfWritten));
}

TEST(Spread, TracesAllThatItCanAfford) {
  Spread Loop(1000, 20000, 0, 1);
  uint64_t Done = 0;
  for (Range Window; !(Window = Loop.next(10 * Done)).empty();
       Done = Window.End)
    EXPECT_EQ(Window.Begin, Done);
  EXPECT_EQ(Done, 1000U);
  EXPECT_FALSE(Loop.hasSkipped());
}

TEST(Spread, ReachesTheHeadMiddleAndTailWithinItsBudget) {
  for (uint64_t Trips : {17, 1000, 12345, 1 << 30})
    for (uint64_t Seed = 1; Seed < 50; ++Seed) {
      Spread Loop(Trips, 1000, 0, Seed);
      uint64_t Done = 0, End = 0, WidestGap = 0;
      for (Range Window; !(Window = Loop.next(10 * Done)).empty();) {
        ASSERT_GE(Window.Begin, End);
        WidestGap = std::max(WidestGap, Window.Begin - End);
        Done += Window.size();
        End = Window.End;
      }
      EXPECT_EQ(End, Trips);
      EXPECT_LE(Done, 120U);
      EXPECT_LE(WidestGap, Trips / 3);
    }
}

TEST(Nesting, GangLoopsMatchUpOnlyIfOfOneLength) {
  for (uint64_t Trips : {2, 3}) {
    Nesting Loops(true);
    Time First = runGangLoop(Loops);
    Loops.enter(GangLoop, "i", Trips);
    Loops.next({0});
    EXPECT_EQ(Loops.isConcurrent(First, ReadOfWritten), Trips != 2);
    Loops.next({1});
    EXPECT_TRUE(Loops.isConcurrent(First, ReadOfWritten));
  }
}

} // namespace
} // namespace acctwin::runtime
