// Tests the order and number of gangs, their reductions, and queues.
#include "runtime/device/Gangs.h"
#include "runtime/device/Queues.h"

#include <atomic>
#include <future>
#include <gtest/gtest.h>

namespace acctwin::runtime {
namespace {

template <class Function> void run(const Grid &Gangs, Function Body) {
  void *Argument = &Body;
  runGangs({[](void *const *Given) { (*static_cast<Function *>(*Given))(); },
            &Argument, Gangs},
           Side::Device);
}

TEST(Gangs, EachRunsOnceInThreeDimensions) {
  std::array<std::atomic<int>, 7 * 5 * 3> Runs{};
  run({{7, 5, 3}}, [&] {
    ++Runs.at((__acctwin_gang_index(2) * __acctwin_gang_count(1) +
               __acctwin_gang_index(1)) *
                  __acctwin_gang_count(0) +
              __acctwin_gang_index(0));
  });
  for (const std::atomic<int> &Count : Runs)
    EXPECT_EQ(Count, 1);
}

TEST(Gangs, OfEachLoopEndBeforeTheNextBesideOtherWork) {
  static std::atomic<int> Done, Late;
  int Calls = 0;
  std::function<void()> Other = [&] { ++Calls; };
  auto Kernel = [](void *const *) {
    for (int Loop = 1; Loop <= 200; ++Loop) {
      __acctwin_fork([](void *const *) { ++Done; }, nullptr);
      Late += Done != Loop * 64;
    }
  };
  KernelCall Call{.Kernel = Kernel, .Forks = {{64, 1, 1}}};
  Call.Meanwhile = &Other;
  runGangs(Call, Side::Device);
  EXPECT_EQ(Calls, 1);
  EXPECT_EQ(Done, 200 * 64);
  EXPECT_EQ(Late, 0);
}

TEST(Gangs, KeepTheirOrderBesideOtherWork) {
  static std::atomic<int> UpperDone, Early, Done;
  int Calls = 0;
  std::function<void()> Other = [&, Caller = std::this_thread::get_id()] {
    Calls += std::this_thread::get_id() == Caller ? 1 : 2;
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  };
  auto Kernel = [](void *const *) {
    bool IsUpper = __acctwin_gang_index(0) >= 32;
    Early += !IsUpper && UpperDone != 32;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    UpperDone += IsUpper;
    ++Done;
  };
  runGangs({.Kernel = Kernel, .Gangs = {{64, 1, 1}}, .Meanwhile = &Other},
           Side::Device);
  EXPECT_EQ(Calls, 1);
  EXPECT_EQ(Done, 64);
  EXPECT_EQ(Early, 0);
}

TEST(Gangs, TheUpperHalfEndsBeforeTheLowerHalfStarts) {
  // The second size is worth threads, at once on its second launch.
  for (int Microseconds : {0, 200, 200}) {
    std::atomic<int> UpperDone = 0;
    std::atomic<int> Early = 0;
    run({{64, 1, 1}}, [&] {
      bool IsUpper = __acctwin_gang_index(0) >= 32;
      Early += !IsUpper && UpperDone != 32;
      std::this_thread::sleep_for(std::chrono::microseconds(Microseconds));
      UpperDone += IsUpper;
    });
    EXPECT_EQ(Early, 0);
  }
}

void appendDigit(void *Into, const void *From, uint64_t) {
  auto &Number = *static_cast<uint64_t *>(Into);
  Number = Number * 10 + *static_cast<const uint64_t *>(From);
}

TEST(Gangs, ReductionsFoldInGangOrderAfterAllGangs) {
  static uint64_t Digits;
  Digits = 9;
  std::atomic<int> SawChange = 0;
  run({{6, 1, 1}}, [&] {
    uint64_t Mine = __acctwin_gang_index(0);
    __acctwin_reduce(&Digits, &Mine, 1, sizeof Mine, appendDigit);
    SawChange += Digits != 9;
  });
  EXPECT_EQ(Digits, 9012345U);
  EXPECT_EQ(SawChange, 0);
}

void add(void *Into, const void *From, uint64_t) {
  *static_cast<uint64_t *>(Into) += *static_cast<const uint64_t *>(From);
}

TEST(Gangs, ManyGangsReduceIntoManyTargets) {
  std::vector<uint64_t> Sums(20);
  run({{100000, 1, 1}}, [&] {
    uint64_t One = 1;
    __acctwin_reduce(&Sums[__acctwin_gang_index(0) % Sums.size()], &One, 1,
                     sizeof One, add);
  });
  EXPECT_EQ(Sums, std::vector<uint64_t>(20, 5000));
}

Queues &queues() {
  static auto &All = *new Queues;
  return All;
}

TEST(Queues, RunTasksInOrderAndApartFromTheCaller) {
  std::promise<void> Gate;
  std::vector<int> Order;
  Queue &First = queues()[1];
  First.push([&] { Gate.get_future().wait(); });
  for (int I = 0; I < 3; ++I)
    First.push([&, I] { Order.push_back(I); });
  EXPECT_FALSE(First.isIdle());
  EXPECT_TRUE(queues()[2].isIdle());
  Gate.set_value();
  First.wait();
  EXPECT_EQ(Order, (std::vector{0, 1, 2}));
  EXPECT_TRUE(queues().areIdle());
}

TEST(Queues, OneWaitsForAnotherWithoutBlockingTheCaller) {
  std::promise<void> Gate;
  std::vector<int> Order;
  queues()[1].push([&] {
    Gate.get_future().wait();
    Order.push_back(1);
  });
  queues()[2].waitLaterFor(queues()[1]);
  queues()[2].push([&] { Order.push_back(2); });
  Gate.set_value();
  queues()[2].wait();
  EXPECT_EQ(Order, (std::vector{1, 2}));
}

// The largest team comes first, as in the runtime: libomp leaks as one grows.
TEST(RisingGangs, RunEachOnceAndTheLowerHalfFirst) {
  for (uint64_t Count : {2, 5, 64, 1000})
    for (int Threads : {8, 3, 2, 1}) {
      std::vector<int> Ends(Count);
      std::atomic<uint64_t> Done = 0;
      runGangsRising(Count, Threads, [&](int, Range Own) {
        EXPECT_TRUE(Own.End <= Count / 2 || Done >= Count / 2);
        for (uint64_t Gang = Own.Begin; Gang < Own.End; ++Gang)
          ++Ends[Gang];
        Done += Own.size();
      });
      EXPECT_EQ(std::ranges::count(Ends, 1), Count);
    }
}

} // namespace
} // namespace acctwin::runtime
