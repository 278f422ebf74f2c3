// The default tolerances pass rounding and fail bugs.
#include "lib/compare/Comparison.h"

#include <cmath>
#include <gtest/gtest.h>

namespace acctwin {
namespace {

template <class Real> class DefaultTolerance : public testing::Test {
protected:
  using Array = std::vector<Real>;
  static constexpr ScalarKind Kind =
      sizeof(Real) == 4 ? ScalarKind::F32 : ScalarKind::F64;

  static MemberResult compare(const Array &Host, Array Device,
                              const Tolerance &Limit = defaultTolerance(Kind)) {
    Comparison Engine(scalarType(Kind), {{Limit}});
    Engine.measure(Host.data(), Host.size());
    Engine.compare(Host.data(), Device.data(), Host.size());
    return Engine.results()[0];
  }

  static void expectRounding(const Array &Host, const Array &Device) {
    MemberResult Result = compare(Host, Device);
    EXPECT_EQ(Result.Failed.Count, 0U);
    EXPECT_GT(Result.Tolerated, 0U);
  }
};

using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(DefaultTolerance, Reals);

TYPED_TEST(DefaultTolerance, PassesAnotherMathsLibraryDownToDenormals) {
  std::vector<TypeParam> Host, Device;
  for (int Step = 0; Step < 3000; ++Step) {
    TypeParam Result = std::exp(Step * TypeParam(-0.25));
    Host.push_back(Result);
    for (int Ulp = 0; Ulp < 4; ++Ulp)
      Result = std::nextafter(Result, TypeParam(9));
    Device.push_back(Result);
  }
  this->expectRounding(Host, Device);
  this->expectRounding({Host.back()}, {Device.back()});
}

TYPED_TEST(DefaultTolerance, FailsABugInTinyData) {
  EXPECT_EQ(this->compare({1e-30, 2e-30}, {1e-30, 0}).Failed.Count, 1U);
}

TYPED_TEST(DefaultTolerance, FailsABugBesideLargeValues) {
  for (TypeParam Fill : {-9999.0, 123456.7, 1e30, HUGE_VAL}) {
    std::vector<TypeParam> Host(200, Fill);
    Host[70] = 1;
    std::vector<TypeParam> Device = Host;
    Device[70] += 2 * defaultTolerance(this->Kind).Relative;
    EXPECT_EQ(this->compare(Host, Device).Failed.Count, 1U) << Fill;
  }
}

TYPED_TEST(DefaultTolerance, DiffersFromTheUsersNorm) {
  EXPECT_EQ(this->compare({1e9, 1}, {1e9, 2}, {.Norm = 1e-8}).Tolerated, 1U);
}

using DefaultToleranceOfDouble = DefaultTolerance<double>;

TEST_F(DefaultToleranceOfDouble, FailsADetourThroughFloat) {
  EXPECT_EQ(compare({0.1, 1 / 3.0}, {0.1F, 1 / 3.0F}).Failed.Count, 2U);
}

} // namespace
} // namespace acctwin
