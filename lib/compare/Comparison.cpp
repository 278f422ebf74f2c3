// Walks the buffers, and hands judge() what the SIMD screen does not pass.
#include "lib/compare/Comparison.h"
#include "lib/compare/QuietArithmetic.h"
#include "lib/compare/Screen.h"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <utility>

namespace acctwin {

static void widenGaps(MemberResult &Result, const Judgement &Found) {
  if (Found.Kind != Gap::Finite) {
    ++Result.Unbounded;
    return;
  }
  Result.LargestDifference =
      std::max(Result.LargestDifference, Found.Difference);
  Result.LargestRelative =
      std::max(Result.LargestRelative, Found.Difference / Found.Magnitude);
  Result.LargestUlps = std::max(Result.LargestUlps, Found.Ulps);
}

/// Copies \p Run out of \p Count structs, so that SIMD loops can read it.
static const std::byte *gather(std::vector<std::byte> &Column, const Leaf &Run,
                               const std::byte *Structs, uint64_t Stride,
                               uint64_t Count) {
  uint64_t Size = Run.Count * Run.Size;
  if (Count == 1)
    return Structs + Run.Offset;
  Column.resize(std::max(Column.size(), Count * Size));
  for (uint64_t Index = 0; Index < Count; ++Index)
    std::memcpy(&Column[Index * Size], Structs + Index * Stride + Run.Offset,
                Size);
  return Column.data();
}

/// Larger structs would need too much scratch space to be taken in groups.
static bool isGrouped(const ElementType &Type) { return Type.size() <= 4096; }

Comparison::Comparison(const ElementType &Type, ComparisonRules Given)
    : Type(Type), Rules(std::move(Given)) {
  assert(Rules.Tolerances.size() == Type.members().size());
  for (size_t Index = 0; Index < Rules.Tolerances.size(); ++Index) {
    Tolerance Limit;
    if (traitsOf(Type.members()[Index].Kind).isFloating())
      Limit = Rules.Tolerances[Index];
    Scales.emplace_back();
    Results.push_back({Limit});
  }
}

bool Comparison::needsScale() const {
  return std::ranges::any_of(Results, [](const MemberResult &Result) {
    return Result.Limit.Norm > 0;
  });
}

void Comparison::measure(const void *Expected, uint64_t Count) {
  if (!needsScale())
    return;
  QuietArithmetic Quiet;
  const auto *Element = static_cast<const std::byte *>(Expected);
  if (Type.isScalar()) {
    Scales[0].add(Rules.Simd, Type.leaves()[0], Element, Count);
    return;
  }
  uint64_t Step = isGrouped(Type) ? GroupSize : 1;
  for (uint64_t Done = 0; Done < Count; Done += Step) {
    uint64_t Group = std::min(Step, Count - Done);
    for (const Leaf &Run : Type.leaves())
      if (Results[Run.Member].Limit.Norm > 0)
        Scales[Run.Member].add(Rules.Simd, Run,
                               gather(ExpectedColumn, Run,
                                      Element + Done * Type.size(), Type.size(),
                                      Group),
                               Group * Run.Count);
  }
}

void Comparison::compare(const void *Expected, void *Actual, uint64_t Count) {
  uint64_t Size = Count * Type.size();
  bool Differ = Size && std::memcmp(Expected, Actual, Size) != 0;
  BytesDiffer |= Differ;
  if (Differ || (Size && Rules.Ieee)) {
    QuietArithmetic Quiet;
    compareElements(static_cast<const std::byte *>(Expected),
                    static_cast<std::byte *>(Actual), Count);
  }
  Elements += Count;
}

void Comparison::measureSample(const std::byte *Expected, uint64_t Count) {
  if (!Type.isScalar() || !needsScale()) {
    measure(Expected, Count);
    return;
  }
  Scales[0].addSample(Rules.Simd, Type.leaves()[0], Expected, Count);
  Unmeasured = Expected;
  UnmeasuredCount = Count;
}

void Comparison::compareWhole(const void *Expected, void *Actual,
                              uint64_t Count, const EqualPrefixes &Equal) {
  QuietArithmetic Quiet;
  const auto *Left = static_cast<const std::byte *>(Expected);
  auto *Right = static_cast<std::byte *>(Actual);
  BytesDiffer = !Equal.areWhole();
  if (BytesDiffer)
    measureSample(Left, Count);

  const Shares &Cut = Equal.shares();
  auto Start = [&](size_t Share) {
    return Rules.Ieee ? Cut.begin(Share) : Equal.end(Share);
  };
  std::array<Screened, Shares::Most> Clear;
  if (Type.isScalar() && Cut.size() > 1) {
    Limits Coarse = screenLimits(limitsOf(0));
    Cut.forEach([&](size_t Share) {
      QuietArithmetic OnThisThread;
      uint64_t Offset = Start(Share) * Type.size();
      Clear[Share] =
          screen(Rules.Simd, Type.leaves()[0].Kind, Left + Offset,
                 Right + Offset, Cut.end(Share) - Start(Share), Coarse);
    });
  }
  for (size_t Share = 0; Share < Cut.size(); ++Share) {
    if (Clear[Share].Tolerated)
      Results[0].Tolerated += Clear[Share].Tolerated;
    Elements = Start(Share) + Clear[Share].Passed;
    uint64_t Offset = Elements * Type.size();
    compareElements(Left + Offset, Right + Offset, Cut.end(Share) - Elements);
  }
  Elements = Count;
  Unmeasured = nullptr;
}

void Comparison::compareElements(const std::byte *Expected, std::byte *Actual,
                                 uint64_t Count) {
  if (Type.isScalar())
    compareStretch({Type.leaves()[0], Expected, Actual, Count, Elements});
  else
    compareStructs(Expected, Actual, Count);
}

void Comparison::compareStructs(const std::byte *Expected, std::byte *Actual,
                                uint64_t Count) {
  for (uint64_t Done = 0; Done < Count; Done += GroupSize) {
    uint64_t Group = std::min(GroupSize, Count - Done);
    uint64_t Start = Done * Type.size();
    if (Group == GroupSize && screenStructs(Expected + Start, Actual + Start))
      continue;
    for (uint64_t Index = 0; Index < Group; ++Index, Start += Type.size())
      compareStruct(Expected + Start, Actual + Start, Elements + Done + Index);
  }
}

bool Comparison::screenStructs(const std::byte *Expected,
                               const std::byte *Actual) {
  if (Rules.Simd == SimdPath::Scalar || !isGrouped(Type))
    return false;
  if (!Rules.Ieee &&
      std::memcmp(Expected, Actual, GroupSize * Type.size()) == 0)
    return true;

  std::vector<uint64_t> Tolerated(Results.size());
  for (const Leaf &Run : Type.leaves()) {
    if (Run.Kind == ScalarKind::Pointer)
      continue;
    const std::byte *Left =
        gather(ExpectedColumn, Run, Expected, Type.size(), GroupSize);
    const std::byte *Right =
        gather(ActualColumn, Run, Actual, Type.size(), GroupSize);
    uint64_t Count = GroupSize * Run.Count;
    if (!traitsOf(Run.Kind).isFloating()) {
      if (std::memcmp(Left, Right, Count * Run.Size) != 0)
        return false;
      continue;
    }
    Screened Clear = screen(Rules.Simd, Run.Kind, Left, Right, Count,
                            screenLimits(limitsOf(Run.Member)));
    if (Clear.Passed < Count)
      return false;
    Tolerated[Run.Member] += Clear.Tolerated;
  }
  for (size_t Index = 0; Index < Results.size(); ++Index)
    Results[Index].Tolerated += Tolerated[Index];
  return true;
}

void Comparison::compareStruct(const std::byte *Expected, std::byte *Actual,
                               uint64_t Position) {
  if (!Rules.Ieee && std::memcmp(Expected, Actual, Type.size()) == 0)
    return;
  for (const Leaf &Run : Type.leaves())
    compareStretch({Run, Expected + Run.Offset, Actual + Run.Offset, Run.Count,
                    Position * Type.members()[Run.Member].Count + Run.First});
}

void Comparison::compareStretch(const Stretch &Values) {
  const Leaf &Run = Values.Run;
  if (Run.Kind == ScalarKind::Pointer)
    return;
  Limits Within = limitsOf(Run.Member);

  for (uint64_t Done = 0; Done < Values.Count;) {
    uint64_t Offset = Done * Run.Size;
    Screened Clear = screen(Rules.Simd, Run.Kind, Values.Expected + Offset,
                            Values.Actual + Offset, Values.Count - Done,
                            screenLimits(Within));
    Results[Run.Member].Tolerated += Clear.Tolerated;
    Done += Clear.Passed;
    for (uint64_t End = std::min(Done + GroupSize, Values.Count); Done < End;
         ++Done)
      compareValue(Values, Done, Within);
  }
}

void Comparison::compareValue(const Stretch &Values, uint64_t Position,
                              Limits &Within) {
  const Leaf &Run = Values.Run;
  uint64_t Offset = Position * Run.Size;
  Value Expected = loadValue(Run, Values.Expected + Offset);
  Value Actual = loadValue(Run, Values.Actual + Offset);
  Judgement Found = judge(Run.Kind, Expected, Actual, Within);
  if (Found.Result == Verdict::Failed && Unmeasured) {
    measure(std::exchange(Unmeasured, nullptr), UnmeasuredCount);
    Within = limitsOf(Run.Member);
    Found = judge(Run.Kind, Expected, Actual, Within);
  }
  if (Found.Result == Verdict::Failed && Rules.IsRounding &&
      Rules.Tolerances[Run.Member].IsDefault &&
      Rules.IsRounding(Run, Values.Expected + Offset))
    Found.Result = Verdict::Tolerated;
  uint64_t Index = Values.FirstIndex + Position;

  MemberResult &Result = Results[Run.Member];
  switch (Found.Result) {
  case Verdict::Equal:
    return;
  case Verdict::NonFinite:
    record(Result.NonFinite, {Index, Expected, Actual, Found});
    return;
  case Verdict::Tolerated:
    ++Result.Tolerated;
    if (Rules.Patch != PatchMode::Differing)
      return;
    break;
  case Verdict::Failed:
    record(Result.Failed, {Index, Expected, Actual, Found});
    widenGaps(Result, Found);
    if (Rules.OnFailure)
      Rules.OnFailure(Run.Member, Index);
    if (Rules.Patch == PatchMode::None)
      return;
    break;
  }
  storeValue(Run, Expected, Values.Actual + Offset);
  Patched = true;
}

void Comparison::record(Offenders &Group, const Sample &Offender) const {
  ++Group.Count;
  if (Rules.SkipsSample && Rules.SkipsSample())
    return;
  if (Group.Samples.size() < Rules.SampleLimit)
    Group.Samples.push_back(Offender);
}

Limits Comparison::limitsOf(uint32_t MemberIndex) const {
  const Tolerance &Limit = Results[MemberIndex].Limit;
  long double ByNorm = Limit.Norm * Scales[MemberIndex].largest();
  return {std::max<long double>(Limit.Absolute, ByNorm), Limit.Relative,
          Limit.Ulps, Rules.Ieee};
}

Limits Comparison::screenLimits(const Limits &Within) const {
  // To be patched, even a tolerated value must reach compareValue().
  return Rules.Patch == PatchMode::Differing ? Limits{.Ieee = Within.Ieee}
                                             : Within;
}

} // namespace acctwin
