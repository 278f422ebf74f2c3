// Searches device memory for the patterns that it was filled with.
#include "runtime/track/FillPattern.h"
#include "lib/compare/EqualPrefixes.h"
#include "runtime/base/EqualElements.h"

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

bool holdsOnly(Range Memory, uint16_t Pattern) {
  Range Head = Memory.intersect({0, Memory.Begin + 64});
  return holds(Head, Pattern) &&
         areEqual(pointerTo(Memory.Begin), pointerTo(Head.End),
                  Memory.End - Head.End);
}

static bool holdsFill(Range Memory) {
  return holds(Memory, UnwrittenPattern) ||
         holds(Memory, UnwrittenFloatPattern);
}

/// A bit for each word of the group at \p Words that holds either pattern.
[[gnu::target_clones("avx512f", "avx2", "default")]] static uint64_t
findFilled(Address Words, uint64_t Size) {
  static constexpr auto Fills = [] {
    std::array<std::array<uint16_t, 4 * GroupOfElements>, 2> Both{};
    Both[0].fill(UnwrittenPattern);
    Both[1].fill(UnwrittenFloatPattern);
    return Both;
  }();
  uint64_t Found = 0;
  for (const auto &Fill : Fills)
    Found |= Size == 8 ? findEqual<uint64_t>(Words, addressOf(Fill.data()))
                       : findEqual<uint32_t>(Words, addressOf(Fill.data()));
  return Found;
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
  uint64_t Group = GroupOfElements * Word;
  for (Range Run : Within)
    for (Address At = (Values + Run.Begin) / Word * Word;
         At < Values + Run.End;) {
      bool IsGroup = Run.shifted(Values).contains({At, At + Group});
      if (IsGroup)
        forEachRunOfBits(findFilled(At, Word), [&](Range Words) {
          Result.append(
              Range{Words.Begin * Word, Words.End * Word}.shifted(At - Values));
        });
      else if (Range Tested = Readable.intersect({At, At + Word});
               holdsFill(Tested))
        Result.append(Run.intersect(Tested.shifted(-Values)));
      At += IsGroup ? Group : Word;
    }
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
