// Set operations on runs of bytes.
#include "runtime/base/Runs.h"
#include "lib/compare/Shares.h"
#include "runtime/base/EqualElements.h"

#include <algorithm>
#include <bit>

namespace acctwin::runtime {

uint64_t Runs::byteCount() const {
  uint64_t Count = 0;
  for (Range Run : Items)
    Count += Run.size();
  return Count;
}

uint64_t Runs::hash() const {
  uint64_t Hash = 0;
  for (Range Run : Items)
    for (uint64_t Edge : {Run.Begin, Run.End})
      Hash = std::rotl((Hash ^ Edge) * 0x9E3779B97F4A7C15, 29) + 1;
  return Hash;
}

bool Runs::overlaps(Range Part) const {
  auto Next = std::ranges::upper_bound(Items, Part.Begin, {}, &Range::End);
  return Next != end() && Next->overlaps(Part);
}

bool Runs::contains(Range Part) const {
  auto Next = std::ranges::upper_bound(Items, Part.Begin, {}, &Range::End);
  return Next != end() && Next->contains(Part);
}

Runs Runs::within(Range Part) const {
  Runs Result;
  forEachWithin(Part, [&](Range Run) { Result.append(Run); });
  return Result;
}

void Runs::add(const Runs &Other) {
  if (Other.empty())
    return;
  if (empty()) {
    Items = Other.Items;
    return;
  }
  Runs Union;
  Union.Items.reserve(size() + Other.size());
  auto Next = Other.begin();
  for (Range Own : Items) {
    for (; Next != Other.end() && Next->Begin < Own.Begin; ++Next)
      Union.append(*Next);
    Union.append(Own);
  }
  for (; Next != Other.end(); ++Next)
    Union.append(*Next);
  *this = std::move(Union);
}

void Runs::remove(Range Removed) {
  auto First = std::ranges::upper_bound(Items, Removed.Begin, {}, &Range::End);
  auto Last = std::ranges::lower_bound(Items, Removed.End, {}, &Range::Begin);
  if (Removed.empty() || First >= Last)
    return;
  Range Before{First->Begin, Removed.Begin};
  Range After{Removed.End, Last[-1].End};
  if (!Before.empty())
    *First++ = Before;
  if (!After.empty() && First == Last) {
    Items.insert(First, After);
    return;
  }
  if (!After.empty())
    *First++ = After;
  Items.erase(First, Last);
}

void Runs::remove(const Runs &Other) {
  if (empty() || Other.empty())
    return;
  Runs Complement;
  uint64_t From = 0;
  for (Range Removed : Other) {
    Complement.append({From, Removed.Begin});
    From = Removed.End;
  }
  Complement.append({From, UINT64_MAX});
  keep(Complement);
}

void Runs::keep(const Runs &Other) {
  Runs Common;
  auto Left = begin();
  auto Right = Other.begin();
  while (Left != end() && Right != Other.end()) {
    Common.append(Left->intersect(*Right));
    ++(Left->End < Right->End ? Left : Right);
  }
  *this = std::move(Common);
}

void Runs::shift(uint64_t By) {
  for (Range &Run : Items)
    Run = Run.shifted(By);
}

void copyLarge(Address To, Address From, uint64_t Size) {
  if (Size < 2 * Shares::LeastBytes)
    copyBytes(To, From, Size);
  else
    copyInShares(pointerTo(To), pointerTo(From), Size);
}

void Runs::copy(Address To, Address From) const {
  for (Range Run : Items)
    copyLarge(To + Run.Begin, From + Run.Begin, Run.size());
}

namespace {

class Scanner {
public:
  Scanner(Address Left, Address Right, const ElementType &Type)
      : Left(Left), Right(Right), Type(Type) {}

  void scan(Range Within, Runs &Out) const;

private:
  template <class Word> bool differs(uint64_t Offset) const {
    return !equalBytes(Left + Offset, Right + Offset, sizeof(Word));
  }
  template <class Word> uint64_t skipDiffering(Range Rest) const {
    while (Rest.size() >= sizeof(Word) && differs<Word>(Rest.Begin))
      Rest.Begin += sizeof(Word);
    return Rest.Begin;
  }
  uint64_t skipEqual(Range Rest) const;
  Range scalarAt(uint64_t Offset) const;

  Address Left;
  Address Right;
  const ElementType &Type;
};

uint64_t Scanner::skipEqual(Range Rest) const {
  constexpr uint64_t Chunk = 1024;
  // In a busy stretch the next difference is near, and memcmp would not pay.
  for (uint64_t Near = Rest.Begin + 64; Rest.size() >= 8;) {
    if (differs<uint64_t>(Rest.Begin))
      break;
    Rest.Begin += 8;
    while (Rest.Begin == Near && Rest.size() >= Chunk &&
           equalBytes(Left + Rest.Begin, Right + Rest.Begin, Chunk))
      Near = Rest.Begin += Chunk;
  }
  while (!Rest.empty() && !differs<uint8_t>(Rest.Begin))
    ++Rest.Begin;
  return Rest.Begin;
}

/// A byte of padding counts as a scalar.
Range Scanner::scalarAt(uint64_t Offset) const {
  uint64_t Inside = Offset % Type.size();
  std::span<const Leaf> Leaves = Type.leaves();
  auto After = std::ranges::upper_bound(Leaves, Inside, {}, &Leaf::Offset);
  if (After != Leaves.begin()) {
    const Leaf &Found = After[-1];
    uint64_t Into = Inside - Found.Offset;
    if (Into < Found.Count * Found.Size) {
      uint64_t Begin = Offset - Into % Found.Size;
      return {Begin, Begin + Found.Size};
    }
  }
  return {Offset, Offset + 1};
}

/// \p Groups are whole groups of numbers of \p Size bytes.
[[gnu::target_clones("avx512f", "avx2", "default")]] void
scanGroups(Address Left, Address Right, Range Groups, uint64_t Size,
           Runs &Out) {
  for (uint64_t At = Groups.Begin; At < Groups.End;
       At += GroupOfElements * Size)
    forEachRunOfBits(Size == 8 ? ~findEqual<uint64_t>(Left + At, Right + At)
                               : ~findEqual<uint32_t>(Left + At, Right + At),
                     [&](Range Run) {
                       Out.append(
                           {At + (Run.Begin * Size), At + (Run.End * Size)});
                     });
}

void Scanner::scan(Range Within, Runs &Out) const {
  if (uint64_t Size = Type.size();
      Type.isScalar() && (Size == 4 || Size == 8)) {
    Range Head = Within.intersect({0, (Within.Begin + Size - 1) / Size * Size});
    if (!Head.empty() &&
        !equalBytes(Left + Head.Begin, Right + Head.Begin, Head.size()))
      Out.append(Head);
    Within.Begin += Head.size();
    uint64_t End = Within.End - (Within.size() % (GroupOfElements * Size));
    scanGroups(Left, Right, {Within.Begin, End}, Size, Out);
    Within.Begin = End;
  }
  for (uint64_t At = skipEqual(Within); At < Within.End;
       At = skipEqual({At, Within.End})) {
    Range Run = scalarAt(At).intersect(Within);
    if (Type.isScalar() && Type.size() == 1)
      Run.End = skipDiffering<uint8_t>({Run.End, Within.End});
    Out.append(Run);
    At = Run.End;
  }
}

} // namespace

Runs findDifferences(Address Left, Address Right, const Runs &Within,
                     const ElementType &Type) {
  Runs Result;
  Scanner Search(Left, Right, Type);
  // Short runs are mostly equal, which memcmp is the quickest to say.
  constexpr uint64_t Short = 4096;
  for (Range Run : Within)
    if (Run.size() > Short ||
        !equalBytes(Left + Run.Begin, Right + Run.Begin, Run.size()))
      Search.scan(Run, Result);
  return Result;
}

} // namespace acctwin::runtime
