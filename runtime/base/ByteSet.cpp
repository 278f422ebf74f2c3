// A set of offsets, as one bit for each.
#include "runtime/base/ByteSet.h"

#include <bit>

namespace acctwin::runtime {

/// Calls \p Visit with the index of each word that \p Part touches, and its
/// bits.
static void forEachWord(Range Part, auto Visit) {
  for (uint64_t Index = Part.Begin / 64; !Part.empty() && Index * 64 < Part.End;
       ++Index) {
    Range Bits = Part.intersect({Index * 64, Index * 64 + 64});
    Visit(Index, (UINT64_MAX >> (64 - Bits.size())) << Bits.Begin % 64);
  }
}

void ByteSet::add(Range Added) {
  Words.resize(std::max<size_t>(Words.size(), (Added.End + 63) / 64));
  forEachWord(Added,
              [&](uint64_t Index, uint64_t Bits) { Words[Index] |= Bits; });
}

void ByteSet::remove(Range Removed) {
  if (Removed.contains({0, Words.size() * 64}))
    Words.clear();
  forEachWord(Removed.intersect({0, Words.size() * 64}),
              [&](uint64_t Index, uint64_t Bits) { Words[Index] &= ~Bits; });
}

Runs ByteSet::runs(Range Within) const {
  Runs Result;
  forEachWord(Within.intersect({0, Words.size() * 64}),
              [&](uint64_t Index, uint64_t Bits) {
                for (Bits &= Words[Index]; Bits;) {
                  int First = std::countr_zero(Bits);
                  int End = First + std::countr_one(Bits >> First);
                  Result.append({Index * 64 + First, Index * 64 + End});
                  Bits = End == 64 ? 0 : Bits >> End << End;
                }
              });
  return Result;
}

} // namespace acctwin::runtime
