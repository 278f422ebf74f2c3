// Each loop is compiled for several kinds of vectors. Clang 22 fails to emit a
// constructor that only such clones use, so they call none.
#include "runtime/track/Sifting.h"
#include "runtime/base/Checksum.h"

#include <array>

namespace acctwin::runtime {
namespace {

constexpr uint64_t Group = GroupOfElements, LineSize = 64;
/// The processor's own guesses stop at the end of a page.
constexpr uint64_t Ahead = 2048;

constexpr std::array<uint64_t, Group> Zeros{};

Address lentAt(const Sieve &Of, uint64_t Offset) {
  return Of.Lent ? Of.Lent + Offset : addressOf(Zeros.data());
}

template <class Number>
[[gnu::always_inline]] inline bool siftAs(Sieve Of, Range Elements) {
  Range Groups = groupsOf(Elements);
  uint64_t Differing = 0;
  for (uint64_t Index = Groups.Begin; Index < Groups.End; ++Index) {
    uint64_t Mask = maskOf(Index, Elements), Unset = Of.Unset[Index] & Mask;
    uint64_t Begin = Index * Group * sizeof(Number);
    Address Values = Of.Reference + Begin, OnDevice = Of.Device + Begin;
    if (Unset)
      Unset &= findEqual<Number>(OnDevice, Of.Fills);
    if (Unset)
      Unset &= findEqual<Number>(Values, lentAt(Of, Begin));
    Of.Left[Index] = (Of.Left[Index] & ~Mask) | Unset;
    Differing |= ~(findEqual<Number>(Values, OnDevice) | Unset) & Mask;
  }
  return !Differing;
}

[[gnu::target_clones("avx512f", "avx2", "default")]] bool sift(const Sieve &Of,
                                                               Range Elements) {
  return Of.Size == 8 ? siftAs<uint64_t>(Of, Elements)
                      : siftAs<uint32_t>(Of, Elements);
}

/// Adds up terms as checksumTerm() gives them, for the words of a line at once.
struct Checksum {
  /// Says at what offset the next line lies.
  [[gnu::always_inline]] void seek(uint64_t Offset) {
    Places = (Words{8, 16, 24, 32, 40, 48, 56, 64} * ChecksumStep) +
             (Offset * ChecksumStep);
  }
  [[gnu::always_inline]] void add(const void *Line) {
    Words Terms;
    std::memcpy(&Terms, Line, sizeof Terms);
    Terms += Places;
    Places += LineSize * ChecksumStep;
    mixBits(Terms);
    Sums += Terms;
  }
  [[gnu::always_inline]] uint64_t total() const {
    return __builtin_reduce_add(Sums);
  }

  using Words [[gnu::vector_size(LineSize)]] = uint64_t;
  Words Sums, Places;
};

template <class Number>
[[gnu::always_inline]] inline uint64_t expectAs(Sieve Of, Range Groups) {
  constexpr uint64_t Count = LineSize / sizeof(Number), Lines = Group / Count;
  using Numbers [[clang::ext_vector_type(Count)]] = Number;
  using Flags [[clang::ext_vector_type(Count)]] = bool;
  using Bits = std::conditional_t<Count == 8, uint8_t, uint16_t>;
  Numbers Fills, Own, Lent;
  std::memcpy(&Fills, pointerTo(Of.Fills), LineSize);
  Checksum Sum{};
  Sum.seek(Groups.Begin * Lines * LineSize);
  for (uint64_t Index = Groups.Begin; Index < Groups.End; ++Index) {
    uint64_t Begin = Index * Lines * LineSize, Still = 0;
    bool HasUnset = Of.Unset[Index];
#pragma unroll
    for (uint64_t Line = 0; Line < Lines; ++Line) {
      Address At = Of.Device + Begin + (Line * LineSize);
      __builtin_prefetch(pointerTo(At + Ahead));
      std::memcpy(&Own, pointerTo(At), LineSize);
      if (HasUnset) {
        Flags Unset;
        std::memcpy(
            &Unset,
            pointerTo(addressOf(Of.Unset + Index) + (Line * sizeof(Bits))),
            sizeof(Bits));
        Unset &= __builtin_convertvector(Own == Fills, Flags);
        std::memcpy(&Lent, pointerTo(lentAt(Of, Begin) + (Line * LineSize)),
                    LineSize);
        Own = Unset ? Lent : Own;
        Still |= uint64_t(std::bit_cast<Bits>(Unset)) << (Line * Count);
      }
      Sum.add(&Own);
    }
    // A store would take the word from the cache of the twin's thread.
    if (Of.Left[Index] != Still)
      Of.Left[Index] = Still;
  }
  return Sum.total();
}

[[gnu::target_clones("arch=x86-64-v4", "default")]] uint64_t
expect(const Sieve &Of, Range Groups) {
  return Of.Size == 8 ? expectAs<uint64_t>(Of, Groups)
                      : expectAs<uint32_t>(Of, Groups);
}

[[gnu::target_clones("arch=x86-64-v4", "default")]] uint64_t
addUp(Address Values, const Range *Offsets, size_t Count) {
  Checksum Sum{};
  for (size_t Index = 0; Index < Count; ++Index) {
    Range Rest = Offsets[Index];
    Sum.seek(Rest.Begin);
    if (Rest.size() < LineSize) {
      std::array<std::byte, LineSize> Padded{};
      copyBytes(addressOf(Padded.data()), Values + Rest.Begin, Rest.size());
      Sum.add(Padded.data());
      continue;
    }
    for (; Rest.size() > Ahead; Rest.Begin += LineSize) {
      __builtin_prefetch(pointerTo(Values + Rest.Begin + Ahead));
      Sum.add(pointerTo(Values + Rest.Begin));
    }
    for (; Rest.size() > LineSize; Rest.Begin += LineSize)
      Sum.add(pointerTo(Values + Rest.Begin));
    Sum.add(pointerTo(Values + Rest.End - LineSize));
  }
  return Sum.total();
}

} // namespace

bool Sieve::siftGroups(Range Elements) const { return sift(*this, Elements); }

bool Sieve::siftPart(Range Elements) const {
  if (Elements.empty())
    return true;
  std::array<std::array<uint64_t, Group>, 3> Padded{};
  uint64_t Index = Elements.Begin / Group;
  Range Own = Elements.shifted(-Index * Group);
  auto Pad = [&](size_t Which, Address Array) {
    Address Copy = addressOf(Padded[Which].data());
    if (Array)
      copyBytes(Copy + (Own.Begin * Size), Array + (Elements.Begin * Size),
                Own.size() * Size);
    return Copy;
  };
  return sift({Pad(0, Reference), Pad(1, Device), Pad(2, Lent), Fills, Size,
               Unset + Index, Left + Index},
              Own);
}

uint64_t Sieve::expectedChecksum(Range Groups) const {
  return expect(*this, Groups);
}

uint64_t checksumOf(Address Values, std::span<const Range> Offsets) {
  return addUp(Values, Offsets.data(), Offsets.size());
}

bool areChecksumsFast() { return __builtin_cpu_supports("x86-64-v4"); }

} // namespace acctwin::runtime
