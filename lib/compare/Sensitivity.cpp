// Lists the values that fail the tight test, and reruns until each has moved as
// far as it differs.
#include "lib/compare/Sensitivity.h"
#include "lib/compare/QuietArithmetic.h"

#include <algorithm>

namespace acctwin {

/// Suspects are measured in batches of about this many, to bound the memory.
constexpr size_t BatchSize = 1 << 19;
constexpr uint64_t BytesPerStep = 1 << 16;
constexpr size_t MostRemembered = 4096;

Sensitivity::Sensitivity(const ElementType &Type, const ComparisonRules &Rules,
                         const void *Expected, const void *Actual,
                         uint64_t Count, const Reruns &Source)
    : Type(Type), Rules{.Tolerances = Rules.Tolerances, .Simd = Rules.Simd},
      Expected(static_cast<const std::byte *>(Expected)),
      Actual(static_cast<const std::byte *>(Actual)), Count(Count),
      Source(Source) {}

bool Sensitivity::isKnown(const Suspect &Each) const {
  if (!Source.Known || Each.Found.Kind != Gap::Finite)
    return false;
  auto Entry = Source.Known->ByOffset.find(Each.Offset);
  return Entry != Source.Known->ByOffset.end() &&
         Each.Found.Difference <=
             std::min(Entry->second.Absolute,
                      Entry->second.Relative * Each.Found.Magnitude);
}

std::vector<Sensitivity::Suspect>
Sensitivity::findSuspects(uint64_t FirstElement) {
  std::vector<Suspect> Suspects;
  ComparisonRules Search = Rules;
  Search.IsRounding = [&](const Leaf &Run, const std::byte *At) {
    uint64_t Offset = At - Expected;
    Suspect Added{&Run, Offset,
                  judge(Run.Kind, loadValue(Run, At),
                        loadValue(Run, Actual + Offset), {})};
    if (!isKnown(Added))
      Suspects.push_back(Added);
    return true;
  };
  Comparison Engine(Type, std::move(Search));
  uint64_t Step = std::max<uint64_t>(BytesPerStep / Type.size(), 1);
  for (Searched = FirstElement; Searched < Count && Suspects.size() < BatchSize;
       Searched += Step) {
    uint64_t Offset = Searched * Type.size();
    // With no patching, nothing is written.
    Engine.compare(Expected + Offset, const_cast<std::byte *>(Actual) + Offset,
                   std::min(Step, Count - Searched));
  }
  return Suspects;
}

bool Sensitivity::isWithin(const Suspect &Each, long double Reach) {
  if (Each.Found.Kind != Gap::Finite || Each.Found.Difference > Reach)
    return false;
  // An integer has no magnitude here, and is measured each time.
  if (Source.Known && Each.Found.Magnitude > 0 &&
      Source.Known->ByOffset.size() < MostRemembered)
    Source.Known->ByOffset[Each.Offset] = {Reach, Reach / Each.Found.Magnitude};
  return true;
}

/// The expected buffer holds the results of \p Trial.
bool Sensitivity::hasMovedEnough(Suspect &Each, unsigned Trial) {
  const Leaf &Run = *Each.Run;
  Judgement Moved =
      judge(Run.Kind, Each.Unmoved, loadValue(Run, Expected + Each.Offset), {});
  if (Each.Found.Kind != Gap::Finite || Moved.Kind != Gap::Finite)
    return Each.Found.Kind == Moved.Kind;
  if (double Step = Moved.Difference; Step && Trial >= Reruns::FirstRandom) {
    Each.Least = Each.Least ? std::min(Each.Least, Step) : Step;
    Each.Most = std::max(Each.Most, Step);
  }
  return !Each.IsExplained && isWithin(Each, Margin * Moved.Difference);
}

/// A larger neighbour's movement counts only in proportion.
long double Sensitivity::reachAround(std::span<const Suspect> All,
                                     size_t Index) const {
  const Suspect &Own = All[Index];
  uint64_t Width =
      Neighbours * (Own.Run->Count > 1 ? Own.Run->Size : Type.size());
  long double Reach = 0;
  for (auto Other = std::ranges::lower_bound(
           All, Own.Offset - std::min(Own.Offset, Width), {}, &Suspect::Offset);
       Other != All.end() && Other->Offset <= Own.Offset + Width; ++Other) {
    long double Size = Own.Found.Magnitude, Larger = Other->Found.Magnitude;
    if (!Other->Least || Other->Run != Own.Run || (!Size && &*Other != &Own))
      continue;
    double Spread =
        std::clamp<double>(Other->Most / Other->Least, Margin, WidestMargin);
    Reach = std::max(Reach, Other->Most * Spread *
                                (Size < Larger ? Size / Larger : 1));
  }
  return Reach;
}

void Sensitivity::measure(std::vector<Suspect> &Suspects) {
  bool HasBaseline = false;
  Source.Run(0, [&] {
    HasBaseline = true;
    for (Suspect &Each : Suspects)
      Each.Unmoved = loadValue(*Each.Run, Expected + Each.Offset);
  });
  unsigned Trial = 0;
  auto Look = [&] {
    QuietArithmetic Quiet;
    for (Suspect &Each : Suspects)
      Each.IsExplained |= hasMovedEnough(Each, Trial);
  };
  while (HasBaseline && !std::ranges::all_of(Suspects, &Suspect::IsExplained))
    if (!Source.Run(++Trial, Look))
      break;
  QuietArithmetic Quiet;
  std::ranges::sort(Suspects, {}, &Suspect::Offset);
  for (size_t Index = 0; Index < Suspects.size(); ++Index)
    if (Suspect &Each = Suspects[Index]; !Each.IsExplained)
      Each.IsExplained = isWithin(Each, reachAround(Suspects, Index));
  std::erase_if(Suspects, std::mem_fn(&Suspect::IsExplained));
}

bool Sensitivity::explains(const Leaf &Run, const std::byte *At) {
  uint64_t Offset = At - Expected;
  if (uint64_t Element = Offset / Type.size(); Element >= Searched) {
    // The variable has a finding already, and more reruns would only trim it.
    if (HasFailed)
      return false;
    std::vector<Suspect> Suspects = findSuspects(Element);
    if (!Suspects.empty())
      measure(Suspects);
    for (const Suspect &Each : Suspects)
      Unexplained.emplace(Each.Offset, Each.Run);
    HasFailed = !Suspects.empty();
  }
  return !Unexplained.contains({Offset, &Run});
}

} // namespace acctwin
