// Tests sets of bytes and the search for differences, against bit sets.
#include "runtime/base/Runs.h"

#include <bitset>
#include <gtest/gtest.h>
#include <random>

namespace acctwin::runtime {
namespace {

using Bits = std::bitset<4096>;

Bits bitsOf(const Runs &Set) {
  Bits Result;
  std::optional<uint64_t> LastEnd;
  for (Range Run : Set) {
    EXPECT_FALSE(Run.empty());
    EXPECT_LT(LastEnd, Run.Begin);
    LastEnd = Run.End;
    for (uint64_t I = Run.Begin; I < Run.End; ++I)
      Result.set(I);
  }
  return Result;
}

TEST(Runs, AgreeWithBitSetsUnderRandomChanges) {
  for (unsigned Seed = 1; Seed <= 5; ++Seed) {
    std::mt19937 Random(Seed);
    auto AnyRange = [&] {
      uint64_t Begin = Random() % 200;
      return Range{Begin, Begin + Random() % 25};
    };
    Runs Set;
    for (int Step = 0; Step < 1000; ++Step) {
      Runs Other;
      for (int I = 0; I < 4; ++I)
        Other.add(Runs(AnyRange()));
      Bits Expected = bitsOf(Set);
      if (unsigned Choice = Random() % 8; Choice < 4) {
        Expected |= bitsOf(Other);
        Set.add(Other);
      } else if (Choice < 6) {
        Range Removed = AnyRange();
        Expected &= ~bitsOf(Runs(Removed));
        Set.remove(Removed);
      } else if (Choice == 6) {
        Expected &= ~bitsOf(Other);
        Set.remove(Other);
      } else {
        Expected &= bitsOf(Other);
        Set.keep(Other);
      }
      ASSERT_EQ(bitsOf(Set), Expected) << Seed << ", step " << Step;
    }
  }
}

TEST(Runs, DifferencesAreWholeScalars) {
  using enum ScalarKind;
  for (ScalarKind Kind : {Byte, I16, F32, F64, CF64})
    for (unsigned Changes : {0U, 1U, 7U, 3000U}) {
      std::mt19937 Random(Changes);
      const ElementType &Type = scalarType(Kind);
      std::array<uint8_t, 4096> Left{};
      std::array<uint8_t, 4096> Right{};
      Bits Expected;
      for (unsigned I = 0; I < Changes; ++I) {
        uint64_t At = Random() % Left.size();
        Right[At] = 1;
        At -= At % Type.size();
        Expected |= bitsOf(Runs({At, At + Type.size()}));
      }
      EXPECT_EQ(bitsOf(findDifferences(addressOf(&Left), addressOf(&Right),
                                       Runs({0, Left.size()}), Type)),
                Expected)
          << Type.name() << " with " << Changes;
    }
}

TEST(Runs, ADifferenceInAStructIsOneField) {
  struct Pair {
    int32_t Count;
    double Mass;
  };
  const ElementType *Type = internElementType(
      R"({"size":16,"fields":[{"name":"n","offset":0,"type":"i32"},)"
      R"({"name":"m","offset":8,"type":"f64"}]})");
  ASSERT_NE(Type, nullptr);
  static std::array<Pair, 3> Left;
  static std::array<Pair, 3> Right;
  Right[1].Mass = 2;
  Right[2].Count = 1 << 8;
  EXPECT_EQ(bitsOf(findDifferences(addressOf(&Left), addressOf(&Right),
                                   Runs({0, sizeof Left}), *Type)),
            bitsOf(Runs({24, 36})));
}

} // namespace
} // namespace acctwin::runtime
