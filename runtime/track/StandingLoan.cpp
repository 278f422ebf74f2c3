// An element is still unset if the device holds the fill pattern there, and the
// reference the value that it was lent.
#include "runtime/track/StandingLoan.h"
#include "lib/compare/Shares.h"
#include "runtime/track/FillPattern.h"
#include "runtime/track/TrackedBlock.h"

#include <atomic>
#include <bit>

namespace acctwin::runtime {
namespace {

constexpr uint64_t Group = 64; ///< The elements of one word of bits.

/// The bits of the word at \p Index that stand for some of \p Elements.
uint64_t maskOf(uint64_t Index, Range Elements) {
  Range Own = Elements.intersect({Index * Group, (Index + 1) * Group});
  return ~uint64_t(0) >> (Group - Own.size()) << Own.Begin % Group;
}

Range wordsOf(Range Elements) {
  return Elements.empty() ? Range()
                          : Range{Elements.Begin / Group,
                                  (Elements.End + Group - 1) / Group};
}

uint64_t hashOf(uint64_t Index, uint64_t Word) {
  uint64_t Mixed = Word * ((Index * 0x9E3779B97F4A7C16) | 1);
  return (Mixed ^ Mixed >> 29) * 0xBF58476D1CE4E5B9;
}

struct Copies {
  Address Reference, Snapshot, Device;
  uint64_t Fill;
};

struct Sifted {
  uint64_t Unset = 0;
  uint64_t Differing = 0;
};

template <class Number>
[[gnu::always_inline]] inline Sifted siftSome(const Copies &Of, Range Some) {
  auto Load = [&](Address Array, uint64_t Index) {
    Number Value = 0;
    std::memcpy(&Value,
                pointerTo(Array + ((Some.Begin + Index) * sizeof Value)),
                sizeof Value);
    return Value;
  };
  Sifted Result{};
  for (uint64_t Index = 0; Index < Some.size(); ++Index) {
    Number OnDevice = Load(Of.Device, Index);
    Result.Unset |= uint64_t(OnDevice == Number(Of.Fill)) << Index;
    Result.Differing |= uint64_t(OnDevice != Load(Of.Reference, Index))
                        << Index;
  }
  // Most elements were set or are all unset, and this spares or speeds a read.
  uint64_t Begin = Some.Begin * sizeof(Number);
  if (Result.Unset != ~uint64_t(0) ||
      !equalBytes(Of.Reference + Begin, Of.Snapshot + Begin,
                  Group * sizeof(Number)))
    for (uint64_t Rest = Result.Unset; Rest; Rest &= Rest - 1)
      if (unsigned Index = std::countr_zero(Rest);
          Load(Of.Reference, Index) != Load(Of.Snapshot, Index))
        Result.Unset &= ~(uint64_t(1) << Index);
  return {Result.Unset << Some.Begin % Group,
          Result.Differing << Some.Begin % Group};
}

/// For elements of one group.
[[gnu::target_clones("avx512f", "avx2", "default")]] Sifted
siftGroup(const Copies &Of, Range Some, unsigned Size) {
  return Size == 8 ? siftSome<uint64_t>(Of, Some)
                   : siftSome<uint32_t>(Of, Some);
}

/// Calls \p Visit, on any threads, with runs of the words of \p Elements.
void shareWords(Range Elements, unsigned Size, auto Visit) {
  Range Words = wordsOf(Elements);
  Shares Cut(Words.size(), Group * Size);
  Cut.forEach([&](size_t Share) {
    Visit(Range{Cut.begin(Share), Cut.end(Share)}.shifted(Words.Begin));
  });
}

} // namespace

StandingLoan::StandingLoan(TrackedBlock &To, uint64_t Fill, unsigned Size)
    : To(To), Fill(Fill), Size(Size),
      Unset(wordsOf(elementsIn(To.whole())).size()) {}

std::shared_ptr<StandingLoan> StandingLoan::open(TrackedBlock &To) {
  const Block &Storage = To.Storage;
  const ElementType &Type = *Storage.Spelling.Type;
  uint64_t Size = Type.size();
  if (!Type.isScalar() || (Size != 4 && Size != 8) || Storage.size() % Size ||
      Storage.Exposed || To.Reference.hasDiverged() ||
      ledger().isClear(Storage.memory()) ||
      To.hostedBytes() != Runs(To.whole()))
    return nullptr;
  Runs Lent;
  bool IsPlain = true;
  ledger().forEach(
      Storage.memory(), [&](Range Bytes, State Now, const MarkRef &Why) {
        Range Run = Bytes.shifted(-Storage.begin());
        IsPlain &= Now == State::Unset && Why->MovedAt.File.empty() &&
                   (Run.Begin | Run.End) % Size == 0;
        Lent.append(Run);
      });
  if (!IsPlain || Lent.empty())
    return nullptr;
  Address Values = To.Reference.begin();
  std::optional<uint64_t> Fill = commonFill(Values, Lent, Size);
  if (!Fill)
    return nullptr;

  auto Made = std::make_shared<StandingLoan>(To, *Fill, Size);
  for (Range Run : Lent) {
    Range Elements = Made->elementsIn(Run), Words = wordsOf(Elements);
    for (uint64_t Index = Words.Begin; Index < Words.End; ++Index)
      Made->Unset[Index] |= maskOf(Index, Elements);
  }
  for (uint64_t Index = 0; Index < Made->Unset.size(); ++Index)
    Made->Hash ^= hashOf(Index, Made->Unset[Index]);
  Made->Left = Made->Unset;
  Lent.copy(Values, To.Reference.snapshot());
  return Made;
}

Range StandingLoan::elementsIn(Range Part) const {
  int Shift = std::countr_zero(Size);
  return {Part.Begin >> Shift, (Part.End + Size - 1) >> Shift};
}

Runs StandingLoan::runsOf(const Bits &Chosen, Range Part) const {
  Runs Result;
  Range Elements = elementsIn(Part), Words = wordsOf(Elements);
  for (uint64_t Index = Words.Begin; Index < Words.End; ++Index)
    for (uint64_t Rest = Chosen[Index] & maskOf(Index, Elements); Rest;) {
      unsigned Low = std::countr_zero(Rest);
      uint64_t First = (Index * Group) + Low;
      Result.append(
          {First * Size, (First + std::countr_one(Rest >> Low)) * Size});
      Rest &= Rest + (uint64_t(1) << Low);
    }
  return Result;
}

Runs StandingLoan::unset() const { return runsOf(Unset, To.whole()); }

Runs StandingLoan::leftUnset(Range Part) const { return runsOf(Left, Part); }

bool StandingLoan::sift(Range Part, Address OnDevice) {
  Copies Of{To.Reference.begin(), To.Reference.snapshot(), OnDevice, Fill};
  Range Elements = elementsIn(Part);
  std::atomic<bool> AreEqual = true;
  shareWords(Elements, Size, [&](Range Words) {
    bool Differs = false;
    for (uint64_t Index = Words.Begin; Index < Words.End; ++Index) {
      Range Some = Elements.intersect({Index * Group, (Index + 1) * Group});
      uint64_t Mask = maskOf(Index, Elements), Begin = Some.Begin * Size;
      if (!(Unset[Index] & Mask)) {
        Differs |= !equalBytes(Of.Reference + Begin, OnDevice + Begin,
                               Some.size() * Size);
        continue;
      }
      Sifted Found = siftGroup(Of, Some, Size);
      uint64_t Still = Found.Unset & Unset[Index];
      Left[Index] = (Left[Index] & ~Mask) | Still;
      Differs |= (Found.Differing & ~Still) != 0;
    }
    if (Differs)
      AreEqual = false;
  });
  return AreEqual;
}

void StandingLoan::close(const Runs &Sifted) {
  for (Range Run : Sifted) {
    Range Words = wordsOf(elementsIn(Run));
    for (uint64_t Index = Words.Begin; Index < Words.End; ++Index) {
      Hash ^= hashOf(Index, Unset[Index]) ^ hashOf(Index, Left[Index]);
      Unset[Index] = Left[Index];
    }
  }
}

void StandingLoan::end() {
  Range Extent = unset().extent();
  Address OnDevice = To.Storage.read(Extent);
  sift(Extent, OnDevice);
  Runs Still = leftUnset(Extent), Set(To.whole());
  Still.copy(To.Reference.begin(), OnDevice);
  Set.remove(Still);
  ledger().apply(Event::Write, To.Storage.begin(), Set);
}

} // namespace acctwin::runtime
