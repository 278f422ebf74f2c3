// Searches device memory for the patterns that it was filled with.
#include "runtime/track/FillPattern.h"
#include "lib/compare/EqualPrefixes.h"

#include <algorithm>

namespace acctwin::runtime {

static bool holds(Range Memory, uint16_t Pattern) {
  if (Memory.size() == sizeof(uint64_t) && Memory.Begin % 2 == 0)
    return loadPointer(Memory.Begin) == Pattern * 0x0001000100010001ULL;
  for (Address At = Memory.Begin; At < Memory.End; ++At)
    if (!equalBytes(At, addressOf(&Pattern) + At % 2, 1))
      return false;
  return true;
}

static bool holdsFill(Range Memory) {
  return holds(Memory, UnwrittenPattern) ||
         holds(Memory, UnwrittenFloatPattern);
}

std::optional<uint64_t> commonFill(Address Values, const Runs &Within,
                                   uint64_t Size) {
  Address First = Values + Within.extent().Begin;
  auto Repeats = [&](Range Run) {
    return equalBytes(Values + Run.Begin, First, Size) &&
           areEqual(pointerTo(Values + Run.Begin),
                    pointerTo(Values + Run.Begin + Size), Run.size() - Size);
  };
  if (!holdsFill({First, First + Size}) ||
      !std::ranges::all_of(Within, Repeats))
    return std::nullopt;
  uint64_t Fill = 0;
  copyBytes(addressOf(&Fill), First, Size);
  return Fill;
}

Runs findFillPattern(Block &Storage, const Runs &Within) {
  Runs Result;
  if (Within.empty())
    return Result;
  uint64_t Word =
      std::ranges::all_of(Storage.Spelling.Type->leaves(),
                          [](const Leaf &Field) { return Field.Size >= 8; })
          ? 8
          : 4;
  Address Values = Storage.read(Within.extent());
  Range Readable = Within.extent().shifted(Values);
  for (Range Run : Within)
    for (Address At = (Values + Run.Begin) / Word * Word; At < Values + Run.End;
         At += Word)
      if (Range Tested = Readable.intersect({At, At + Word}); holdsFill(Tested))
        Result.append(Run.intersect(Tested.shifted(-Values)));
  return Result;
}

Runs findCopiedGaps(Block &Storage, Address Reference, Range Part) {
  const ElementType &Type = *Storage.Spelling.Type;
  Runs Gaps;
  if (Type.isScalar())
    return Gaps;
  Address OnDevice = Storage.read(Part);
  for (Range Run : findDifferences(OnDevice, Reference, Runs(Part), Type))
    if (Run.size() < Type.size() && holdsFill(Run.shifted(OnDevice)))
      Gaps.append(Run);
  return Gaps;
}

} // namespace acctwin::runtime
