// An element is still unset if the device holds the fill pattern there, and the
// reference the value that it was lent.
#include "runtime/track/StandingLoan.h"
#include "lib/compare/Shares.h"
#include "runtime/base/EqualElements.h"
#include "runtime/track/FillPattern.h"
#include "runtime/track/TrackedBlock.h"
#include "runtime/track/Tracker.h"

#include <atomic>
#include <bit>

namespace acctwin::runtime {
namespace {

constexpr uint64_t Group =
    GroupOfElements; ///< The elements of one word of bits.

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
  Address Fills; ///< A group of them.
};

struct Sifted {
  uint64_t Unset, Differing;
};

template <class Number>
[[gnu::always_inline]] inline Sifted siftSome(const Copies &Of, uint64_t Index,
                                              uint64_t Unset) {
  uint64_t Begin = Index * Group * sizeof(Number);
  Address Values = Of.Reference + Begin, OnDevice = Of.Device + Begin;
  if (Unset)
    Unset &= findEqual<Number>(OnDevice, Of.Fills);
  if (Unset)
    Unset &= findEqual<Number>(Values, Of.Snapshot + Begin);
  return {Unset, ~(findEqual<Number>(Values, OnDevice) | Unset)};
}

/// Reads all of the group at \p Index, of which \p Unset had no values.
[[gnu::target_clones("avx512f", "avx2", "default")]] Sifted
siftGroup(const Copies &Of, uint64_t Index, uint64_t Unset, unsigned Size) {
  return Size == 8 ? siftSome<uint64_t>(Of, Index, Unset)
                   : siftSome<uint32_t>(Of, Index, Unset);
}

/// The same, reading only the elements \p Some.
Sifted siftPart(const Copies &Of, Range Some, uint64_t Unset, unsigned Size) {
  std::array<std::array<uint64_t, Group>, 3> Padded;
  auto Pad = [&](size_t Which, Address Array) {
    Address Copy = addressOf(Padded[Which].data());
    std::memset(pointerTo(Copy), 0, Group * Size);
    copyBytes(Copy + (Some.Begin % Group * Size), Array + (Some.Begin * Size),
              Some.size() * Size);
    return Copy;
  };
  return siftGroup(
      {Pad(0, Of.Reference), Pad(1, Of.Snapshot), Pad(2, Of.Device), Of.Fills},
      0, Unset, Size);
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
    : To(To), Size(Size), Unset(wordsOf(elementsIn(To.whole())).size()) {
  Fills.fill(Size == 8 ? Fill : Fill | Fill << 32);
}

std::shared_ptr<StandingLoan> StandingLoan::open(TrackedBlock &To) {
  const Block &Storage = To.Storage;
  const ElementType &Type = *Storage.Spelling.Type;
  uint64_t Size = Type.size();
  if (!Type.isScalar() || (Size != 4 && Size != 8) || Storage.size() % Size ||
      To.Reference.hasDiverged() || ledger().isClear(Storage.memory()))
    return nullptr;
  // A search for a library's writes would take lent values for them.
  Runs Hosted = To.hostedBytes();
  if (!Hosted.empty() && (Storage.Exposed || Hosted != Runs(To.whole())))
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
  Made->Lends = !Hosted.empty();
  if (Made->Lends)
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
    forEachRunOfBits(Chosen[Index] & maskOf(Index, Elements), [&](Range Run) {
      Result.append(Range{Run.Begin * Size, Run.End * Size}.shifted(
          Index * Group * Size));
    });
  return Result;
}

Runs StandingLoan::unset() const { return runsOf(Unset, To.whole()); }

bool StandingLoan::isUnset(Range Part) const {
  Range Elements = elementsIn(Part);
  for (uint64_t Each = Elements.Begin; Each < Elements.End; ++Each)
    if (!(Unset[Each / Group] >> Each % Group & 1))
      return false;
  return true;
}

Runs StandingLoan::leftUnset(Range Part) const { return runsOf(Left, Part); }

bool StandingLoan::sift(Range Part, Address OnDevice) {
  Copies Of{To.Reference.begin(), Lends ? To.Reference.snapshot() : OnDevice,
            OnDevice, addressOf(Fills.data())};
  Range Elements = elementsIn(Part);
  // A GPU's copy has only what was asked for.
  Range Readable = To.Owner.Device.Hardware->isReadInPlace()
                       ? elementsIn(To.whole())
                       : Elements;
  std::atomic<bool> AreEqual = true;
  shareWords(Elements, Size, [&](Range Words) {
    uint64_t Differing = 0;
    for (uint64_t Index = Words.Begin; Index < Words.End; ++Index) {
      Range All{Index * Group, (Index + 1) * Group};
      uint64_t Mask = maskOf(Index, Elements), Was = Unset[Index] & Mask;
      Sifted Found = Readable.contains(All)
                         ? siftGroup(Of, Index, Was, Size)
                         : siftPart(Of, Elements.intersect(All), Was, Size);
      Left[Index] = (Left[Index] & ~Mask) | Found.Unset;
      Differing |= Found.Differing & Mask;
    }
    if (Differing)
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
  if (Lends)
    Still.copy(To.Reference.begin(), OnDevice);
  Set.remove(Still);
  ledger().apply(Event::Write, To.Storage.begin(), Set);
}

} // namespace acctwin::runtime
