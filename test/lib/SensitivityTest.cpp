// A value that fails the default tolerance passes only if reruns move it.
#include "lib/compare/Sensitivity.h"

#include <cmath>
#include <gtest/gtest.h>

namespace acctwin {
namespace {

class SensitivityTest : public testing::Test {
protected:
  using Array = std::vector<double>;

  /// \p Trials are the results of the reruns, from trial 0 on.
  uint64_t failures(const Array &Host, Array Device,
                    const std::vector<Array> &Trials) {
    Array Expected = Host;
    Reruns Source{[&](unsigned Trial, const std::function<void()> &Look) {
                    if (Trial >= Trials.size())
                      return false;
                    ++Runs;
                    std::ranges::copy(Trials[Trial], Expected.begin());
                    Look();
                    std::ranges::copy(Host, Expected.begin());
                    return true;
                  },
                  &Known};
    const ElementType &Type = scalarType(ScalarKind::F64);
    ComparisonRules Rules{{defaultTolerance(ScalarKind::F64)}};
    Sensitivity Measured(Type, Rules, Expected.data(), Device.data(),
                         Host.size(), Source);
    Rules.IsRounding = std::bind_front(&Sensitivity::explains, &Measured);
    Comparison Engine(Type, Rules);
    Engine.compare(Expected.data(), Device.data(), Host.size());
    return Engine.results()[0].Failed.Count;
  }

  KnownRounding Known;
  int Runs = 0;
};

TEST_F(SensitivityTest, NothingIsRerunForValuesWithinTheTolerance) {
  EXPECT_EQ(failures({1}, {1 + 1e-14}, {{1}, {2}}), 0U);
  EXPECT_EQ(Runs, 0);
}

TEST_F(SensitivityTest, AValueIsExcusedByItsOwnMovement) {
  EXPECT_EQ(failures({1, 1}, {1.1, 1.1}, {{1, 1}, {0.9, 1.001}}), 1U);
}

TEST_F(SensitivityTest, RerunsEndOnceAllIsExplained) {
  EXPECT_EQ(failures({1}, {1.1}, {{1}, {1}, {1.05}, {7}}), 0U);
  EXPECT_EQ(Runs, 3);
}

TEST_F(SensitivityTest, OnlyErraticMovementsWidenTheMargin) {
  std::vector<Array> Trials(Reruns::FirstRandom, {1, 1});
  Trials.insert(Trials.end(), {{1.001, 1.001}, {0.9992, 0.99999}});
  EXPECT_EQ(failures({1, 1}, {1, 1.05}, Trials), 0U);
  EXPECT_EQ(failures({1, 1}, {1.05, 1}, Trials), 1U);
  EXPECT_EQ(failures({1, 1}, {1, 1.5}, Trials), 1U);
}

TEST_F(SensitivityTest, ANeighbourThatDiffersLendsItsMovementInProportion) {
  for (double Size : {1.0, 1e-9}) {
    std::vector<Array> Trials(Reruns::FirstRandom, {1, Size});
    Trials.push_back({1.01, Size});
    EXPECT_EQ(failures({1, Size}, {1, 1.02 * Size}, Trials), 1U);
    EXPECT_EQ(failures({1, Size}, {1.01, 1.1 * Size}, Trials), 1U);
    Known = {};
    EXPECT_EQ(failures({1, Size}, {1.01, 1.02 * Size}, Trials), 0U);
    Known = {};
  }
}

TEST_F(SensitivityTest, AChangeOfInputsIsNoMovement) {
  EXPECT_EQ(failures({1}, {2}, {{2}, {2}}), 1U);
}

TEST_F(SensitivityTest, ANaNExcusesOnlyANaN) {
  EXPECT_EQ(failures({1, 0}, {2, NAN}, {{1, 0}, {NAN, NAN}}), 1U);
}

TEST_F(SensitivityTest, WhatWasMeasuredHoldsOnlyAtItsOwnScale) {
  EXPECT_EQ(failures({1}, {1.01}, {{1}, {1.01}}), 0U);
  EXPECT_EQ(failures({1}, {1.02}, {}), 0U);
  EXPECT_EQ(failures({0.001}, {0.002}, {}), 1U);
  EXPECT_EQ(failures({1000}, {1001}, {}), 1U);
}

} // namespace
} // namespace acctwin
