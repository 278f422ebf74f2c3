// Tests what a reference copy holds at each step of a launch.
#include "runtime/track/Loan.h"
#include "runtime/track/Tracker.h"

#include <gtest/gtest.h>

namespace acctwin::runtime {
namespace {

using Values = std::array<double, 4>;

struct Reference : testing::Test {
  Reference() {
    Tracker::start(Own);
    Span Data{rangeOf(&Host, sizeof Host), addressOf(&Host)};
    Data.Spelling.Type = &scalarType(ScalarKind::F64);
    Storage = Own.makeCopy(Data, Contents::FromHost, {}, nullptr)->Storage;
  }
  TrackedBlock &tracked() { return trackedOf(*Storage); }
  ReferenceCopy &copy() { return tracked().Reference; }
  Values &device() {
    return *static_cast<Values *>(pointerTo(Storage->begin()));
  }
  Values &twin() { return *static_cast<Values *>(pointerTo(copy().begin())); }

  /// Runs \p Region on both sides. Returns what the twin saw first.
  template <class Function>
  Values launch(Function Region, bool MayWrite = true) {
    tracked().catchUp();
    Loan Lent(tracked(), false);
    Values Seen = twin();
    Region(twin());
    Lent.takeBack(MayWrite);
    Region(device());
    Lent.settle(MayWrite);
    Unsent = Lent.unsent();
    return Seen;
  }
  Values read() {
    return launch([](Values &) {});
  }

  static constexpr Range Whole{0, sizeof(Values)};
  Values Host{1, 2, 3, 4};
  /// Trackers live for ever.
  Environment &Own = *new Environment(makeCpuDevice(0, 1 << 20));
  BlockRef Storage;
  Runs Unsent;
};

TEST_F(Reference, LendsAnUnsentChangeToEachTwinAndTakesItBack) {
  Host[1] = 20;
  for (bool MayWrite : {true, false, true}) {
    EXPECT_EQ(launch([](Values &) {}, MayWrite), (Values{1, 20, 3, 4}));
    EXPECT_EQ(twin(), device());
    EXPECT_TRUE(Unsent == Runs({8, 16}));
  }
}

TEST_F(Reference, ForgetsAChangeThatARegionOverwrites) {
  Host[1] = 20;
  launch([](Values &Data) { Data[1] = 7; });
  EXPECT_EQ(twin(), device());
  EXPECT_EQ(read()[1], 7);
}

TEST_F(Reference, ForgetsAChangeThatARegionRepeats) {
  Host[1] = 20;
  launch([](Values &Data) { Data[1] = 20; });
  EXPECT_EQ(twin(), device());
  launch([](Values &Data) { Data[1] += 1; });
  EXPECT_EQ(read()[1], 21);
}

TEST_F(Reference, DiffersFromTheDeviceOnceAChangeIsRead) {
  Host[1] = 20;
  launch([](Values &Data) { Data[0] = Data[1]; });
  EXPECT_EQ(twin(), (Values{20, 2, 3, 4}));
  EXPECT_EQ(device(), (Values{2, 2, 3, 4}));
}

TEST_F(Reference, KeepsTheDevicesValueWhereTheHostIsOnlyStale) {
  launch([](Values &Data) { Data[2] = 9; });
  EXPECT_EQ(read()[2], 9);
}

TEST_F(Reference, LendsTheHostsValuesWhereNothingWroteTheDevice) {
  device().fill(-1);
  copy().align(Whole);
  tracked().markUnset(Runs(Whole));
  launch([](Values &Data) { Data[0] = 5; });
  EXPECT_EQ(read(), (Values{5, 2, 3, 4}));
  EXPECT_EQ(twin(), device());
}

TEST_F(Reference, TakesALibrarysWritesAndKeepsItsOwnDrift) {
  twin()[0] = 1.5;
  copy().diverge();
  Host[3] = 40;
  device()[3] = 8;
  Storage->Exposed = true;

  EXPECT_EQ(read(), (Values{1.5, 2, 3, 8}));
}

} // namespace
} // namespace acctwin::runtime
