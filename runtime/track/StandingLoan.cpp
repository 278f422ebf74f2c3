// Keeps a bit for each element that has no value yet.
#include "runtime/track/StandingLoan.h"
#include "lib/compare/Shares.h"
#include "runtime/device/Arena.h"
#include "runtime/device/Team.h"
#include "runtime/track/FillPattern.h"
#include "runtime/track/Tracker.h"

#include <atomic>
#include <bit>

namespace acctwin::runtime {
namespace {

constexpr uint64_t Group = GroupOfElements;

uint64_t hashOf(uint64_t Index, uint64_t Word) {
  uint64_t Mixed = Word * ((Index * 0x9E3779B97F4A7C16) | 1);
  return (Mixed ^ Mixed >> 29) * 0xBF58476D1CE4E5B9;
}

/// Gives \p Old the \p Words of \p New, and returns what that does to its hash.
[[gnu::target_clones("arch=x86-64-v4", "default")]] uint64_t
takeWords(uint64_t *Old, const uint64_t *New, Range Words) {
  uint64_t Change = 0;
  for (uint64_t Index = Words.Begin; Index < Words.End; ++Index) {
    Change ^= hashOf(Index, Old[Index]) ^ hashOf(Index, New[Index]);
    Old[Index] = New[Index];
  }
  return Change;
}

} // namespace

StandingLoan::StandingLoan(TrackedBlock &To, uint64_t Fill, unsigned Size)
    : To(To), Size(Size), Unset(groupsOf(elementsIn(To.whole())).size()),
      Left(Unset.size()),
      IsReadInPlace(To.Owner.Device.Hardware->isReadInPlace()) {
  Fills.fill(Size == 8 ? Fill : Fill | Fill << 32);
}

std::shared_ptr<StandingLoan> StandingLoan::open(TrackedBlock &To) {
  const Block &Storage = To.Storage;
  const ElementType &Type = *Storage.Spelling.Type;
  uint64_t Size = Type.size();
  if (!Type.isScalar() || (Size != 4 && Size != 8) || Storage.size() % Size ||
      To.Reference.hasDiverged() || To.isClear())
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
  ReferenceCopy &Reference = To.Reference;
  std::optional<uint64_t> Fill =
      Reference.blank() ? *Reference.blank() * 0x0001000100010001ULL
                        : commonFill(Reference.begin(), Lent, Size);
  if (!Fill)
    return nullptr;

  auto Made = std::make_shared<StandingLoan>(To, *Fill, Size);
  for (Range Run : Lent) {
    Range Elements = Made->elementsIn(Run), Words = groupsOf(Elements);
    std::fill(&Made->Left[Words.Begin] + (Words.size() > 1),
              &Made->Left[Words.End - 1], ~0ULL);
    for (uint64_t Index : {Words.Begin, Words.End - 1})
      Made->Left[Index] |= maskOf(Index, Elements);
  }
  Made->close(Lent);
  To.Earlier.forget();
  Made->Lends = !Hosted.empty();
  Address Values = Reference.overwrite(Made->Lends ? *Lent.begin() : Range());
  if (Made->Lends)
    runOnSide(Side::Twin, Storage.size(), [&] {
      if (!Reference.isSnapshotZero())
        return Lent.copy(Values, Reference.snapshot());
      for (Range Run : Lent)
        fillPattern(Run.shifted(Values), 0);
    });
  return Made;
}

Range StandingLoan::elementsIn(Range Part) const {
  int Shift = std::countr_zero(Size);
  return {Part.Begin >> Shift, (Part.End + Size - 1) >> Shift};
}

Runs StandingLoan::runsOf(const Bits &Chosen, Range Part) const {
  Runs Result;
  Range Elements = elementsIn(Part), Words = groupsOf(Elements);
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

void StandingLoan::addUnsetGroups(Range Part, Runs &Out) const {
  uint64_t Bytes = Group * Size;
  for (uint64_t Index = (Part.Begin + Bytes - 1) / Bytes,
                End = Part.End / Bytes;
       Index < End; ++Index)
    if (Unset[Index] == ~0ULL)
      Out.append({Index * Bytes, (Index + 1) * Bytes});
}

Runs StandingLoan::leftUnset(Range Part) const { return runsOf(Left, Part); }

Sieve StandingLoan::sieve(Address OnDevice) {
  const ReferenceCopy &Reference = To.Reference;
  Address Lent = Reference.isSnapshotZero() ? 0 : Reference.snapshot();
  return {Reference.begin(),
          OnDevice,
          Lends ? Lent : OnDevice,
          addressOf(Fills.data()),
          Size,
          Unset.data(),
          Left.data()};
}

bool StandingLoan::siftHere(Range Part, Address OnDevice) {
  Sieve Through = sieve(OnDevice);
  Range Elements = elementsIn(Part);
  // A GPU's copy has only what was asked for.
  Range Readable = IsReadInPlace ? elementsIn(To.whole()) : Elements;
  uint64_t First = (Readable.Begin + Group - 1) / Group * Group;
  uint64_t End = std::max(First, Readable.End / Group * Group);
  bool AreEqual = Through.siftGroups(Elements.intersect({First, End}));
  for (Range Edge : {Range{0, First}, Range{End, UINT64_MAX}})
    AreEqual &= Through.siftPart(Elements.intersect(Edge));
  return AreEqual;
}

uint64_t StandingLoan::checksum(std::span<const Range> Parts, Side Of) {
  Sieve Through = sieve(To.Storage.begin());
  uint64_t Sum = 0, Bytes = Group * Size;
  Range Rest{0, To.Storage.size() / Bytes};
  for (Range Part : Parts) {
    Range Groups = Rest.intersect(groupsOf(elementsIn(Part)));
    if (Groups.empty())
      continue;
    Rest.Begin = Groups.End;
    Range Offsets{Groups.Begin * Bytes, Groups.End * Bytes};
    Sum += Of == Side::Twin ? checksumOf(Through.Reference, {&Offsets, 1})
                            : Through.expectedChecksum(Groups);
  }
  return Sum;
}

bool StandingLoan::siftTail(const Runs &Parts) {
  Range Tail{To.Storage.size() / (Group * Size) * (Group * Size), UINT64_MAX};
  bool AreEqual = true;
  Parts.forEachWithin(Tail, [&](Range Part) {
    AreEqual &= siftHere(Part, To.Storage.begin());
  });
  return AreEqual;
}

bool StandingLoan::sift(Range Part, Address OnDevice) {
  Range Grains{Part.Begin / Grain, (Part.End + Grain - 1) / Grain};
  Shares Cut(Grains.size(), Grain);
  std::atomic<bool> AreEqual = true;
  Cut.forEach([&](size_t Share) {
    Range Own = Range{Cut.begin(Share), Cut.end(Share)}.shifted(Grains.Begin);
    if (!siftHere(Part.intersect({Own.Begin * Grain, Own.End * Grain}),
                  OnDevice))
      AreEqual = false;
  });
  return AreEqual;
}

void StandingLoan::close(const Runs &Sifted) {
  for (Range Run : Sifted)
    if (Range Words = groupsOf(elementsIn(Run));
        !std::equal(Unset.begin() + Words.Begin, Unset.begin() + Words.End,
                    Left.begin() + Words.Begin))
      Hash ^= takeWords(Unset.data(), Left.data(), Words);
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
