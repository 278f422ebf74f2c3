// Measures expected values.
#include "lib/compare/Scale.h"
#include "lib/compare/Screen.h"

#include <algorithm>
#include <cmath>

namespace acctwin {

constexpr uint64_t BlockSize = 16 * GroupSize;

void Scale::add(SimdPath Path, const Leaf &Run, const std::byte *Values,
                uint64_t Count) {
  while (Count >= GroupSize) {
    uint64_t Block = std::min(BlockSize, Count - Count % GroupSize);
    std::optional<double> Top = largestFinite(Path, Run.Kind, Values, Block);
    if (Top)
      Largest = std::max<long double>(Largest, *Top);
    else if (!areNoLarger(Path, Run.Kind, Values, Block, Largest))
      addEach(Run, Values, Block);
    Values += Block * Run.Size;
    Count -= Block;
  }
  addEach(Run, Values, Count);
}

void Scale::addSample(SimdPath Path, const Leaf &Run, const std::byte *Values,
                      uint64_t Count) {
  constexpr uint64_t Groups = 32;
  uint64_t Stretch = Count / Groups;
  if (Stretch < 4 * GroupSize)
    return add(Path, Run, Values, Count);
  for (uint64_t Group = 0; Group < Groups; ++Group) {
    // The square keeps the groups from all lying on one edge of a grid.
    uint64_t First =
        Group * Stretch + Group * Group * 977 % (Stretch - GroupSize);
    add(Path, Run, Values + First * Run.Size, GroupSize);
  }
}

void Scale::addEach(const Leaf &Run, const std::byte *Values, uint64_t Count) {
  const ScalarTraits &Traits = traitsOf(Run.Kind);
  for (uint64_t Index = 0; Index < Count; ++Index) {
    Value Scalar = loadValue(Run, Values + Index * Run.Size);
    long double Magnitude =
        std::fabs(decodeReal(Traits.Part, Scalar.Real).High);
    if (Traits.Class == ScalarClass::Complex)
      Magnitude =
          modulus(Magnitude, decodeReal(Traits.Part, Scalar.Imaginary).High);
    if (Magnitude > Largest && std::isfinite(Magnitude))
      Largest = Magnitude;
  }
}

} // namespace acctwin
