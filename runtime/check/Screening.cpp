// Compares bytes first, and values only in the runs where those differ.
#include "runtime/check/Screening.h"
#include "runtime/base/RunShares.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/track/Sides.h"
#include "runtime/track/Tracker.h"

namespace acctwin::runtime {

/// A block is compared in full once that would add this little to the launches
/// that have left some of it out: a part of what they compared, and a few bytes
/// for each.
constexpr uint64_t ShareOfWork = 16, BytesForEachLaunch = 4096;

static uint64_t workOf(uint64_t SeenBytes) {
  return (SeenBytes / ShareOfWork) + BytesForEachLaunch;
}

static bool isDueInFull(const TrackedBlock &Tracked, uint64_t Written) {
  const Block &Storage = Tracked.Storage;
  return Storage.Exposed || Tracked.Reference.hasDiverged() ||
         (Tracked.Partly ? Tracked.Partly->Work : 0) + workOf(Written) >=
             Storage.size();
}

/// The whole elements of \p Written that have any of \p Bytes.
static Runs elementsOf(const Output &Written, const Runs &Bytes) {
  uint64_t Size = Written.Spelling.Type->size(), Begin = Written.Part.Begin;
  Runs Result;
  for (Range Run : Bytes.within(Written.Part))
    Result.append(
        {(Run.Begin - Begin) / Size, (Run.End - Begin + Size - 1) / Size});
  return Result;
}

Screening::Screening(Launch &Region, Twin &Run, std::span<const Output> Outputs,
                     bool MayLeaveOut, bool MaySum)
    : Region(Region), Run(Run), MaySum(MaySum) {
  screenAll(Outputs, MayLeaveOut);
  // A kernel that is wrong somewhere may well have gone its own way.
  if (HasFailed && HasLeftOut)
    screenAll(Outputs, false);
}

void Screening::screenAll(std::span<const Output> Outputs, bool MayLeaveOut) {
  for (size_t I = 0; I < Run.Touched.size(); ++I) {
    const BlockRef &Storage = Run.Touched[I];
    if (!Region.mayWrite(Storage))
      continue;
    const TrackedBlock &Tracked = asItStands(*Storage);
    const Runs *Written = Run.written(I);
    uint64_t Bytes = Written ? Written->byteCount() : 0;
    bool IsPartial = MayLeaveOut && Written && !isDueInFull(Tracked, Bytes);
    HasLeftOut |= IsPartial;
    Results[Storage.get()] = {Storage, &Run.Loans[I], Written,
                              IsPartial ? Runs() : Runs(Tracked.whole()),
                              IsPartial ? Bytes : Storage->size()};
  }
  std::vector<Result *> Screened;
  forEachBlock(Outputs, [&](std::span<const Output> Parts) {
    if (Result &Found = Results.at(Parts.front().Storage); read(Parts, Found))
      Screened.push_back(&Found);
  });
  if (MaySum)
    leaveOutEqual(Screened);
  findDiffering(Screened);
  forEachBlock(Outputs, [&](std::span<const Output> Parts) {
    if (Result &Found = Results.at(Parts.front().Storage); Found.OnDevice)
      judge(Parts, Found);
  });
}

bool Screening::read(std::span<const Output> Parts, Result &Found) {
  Block &Storage = *Found.Storage;
  TrackedBlock &Tracked = asItStands(Storage);
  if (Tracked.Reference.hasDiverged() ||
      std::ranges::any_of(
          Parts, [](const Output &Each) { return !Each.Open.empty(); }))
    return false;
  Stopwatch Timer(Phase::Compare, Found.SeenBytes);
  // An element is judged whole, though only some of it was written.
  uint64_t Margin = Storage.Spelling.Type->size();
  for (const Output &Each : Parts)
    Margin = std::max(Margin, Each.Spelling.Type->size());
  Range Extent = Found.seen().extent();
  Found.OnDevice = Storage.read(Tracked.whole().intersect(
      {Extent.Begin - std::min(Extent.Begin, Margin), Extent.End + Margin}));
  return true;
}

void Screening::leaveOutEqual(std::vector<Result *> &Blocks) {
  Stopwatch Timer(Phase::Compare);
  std::vector<BothSides> Sides;
  uint64_t Bytes = 0;
  for (const Result *Each : Blocks) {
    Sides.push_back({&asItStands(*Each->Storage), &Each->seen()});
    Bytes += Each->SeenBytes;
  }
  compareApart(Sides, Bytes);
  std::vector<Result *> Rest;
  for (size_t Index = 0; Index < Blocks.size(); ++Index)
    if (!Sides[Index].AreEqual)
      Rest.push_back(Blocks[Index]);
  Blocks = std::move(Rest);
}

void Screening::findDiffering(std::span<Result *const> Blocks) {
  Stopwatch Timer(Phase::Compare);
  std::vector<const Runs *> Seen;
  for (const Result *Each : Blocks)
    Seen.push_back(&Each->seen());
  RunShares Cut(Seen, StandingLoan::Grain);
  std::vector<Runs> Differing(Cut.windows().size());
  Cut.forEach([&](size_t Index) {
    const RunShares::Window &Own = Cut.windows()[Index];
    const Result &Of = *Blocks[Own.Set];
    TrackedBlock &Tracked = asItStands(*Of.Storage);
    Address Values = Tracked.Reference.begin();
    Of.seen().forEachWithin(Own.Offsets, [&](Range Part) {
      if (!(Tracked.Standing
                ? Tracked.Standing->siftHere(Part, Of.OnDevice)
                : equalBytes(Values + Part.Begin, Of.OnDevice + Part.Begin,
                             Part.size())))
        Differing[Index].append(Part);
    });
  });
  for (size_t Index = 0; Index < Differing.size(); ++Index)
    for (Range Part : Differing[Index])
      Blocks[Cut.windows()[Index].Set]->Differing.append(Part);
}

void Screening::judge(std::span<const Output> Parts, Result &Found) {
  Stopwatch Timer(Phase::Compare);
  TrackedBlock &Tracked = asItStands(*Found.Storage);
  Address Values = Tracked.Reference.begin();
  HasDifferences |= !Found.Differing.empty();
  Runs Lent = Tracked.stillLent(Found.Differing);
  Lent.copy(Values, Found.OnDevice);
  if (!count(Parts, Found)) {
    Found.Counts.clear();
    HasFailed = true;
  }
  Lent.copy(Values, Tracked.Reference.snapshot());
}

bool Screening::count(std::span<const Output> Parts, Result &Found) {
  Address Values = referenceOf(*Found.Storage).begin();
  for (const Output &Written : Parts) {
    const ElementType &Type = *Written.Spelling.Type;
    uint64_t Seen = Parts.size() == 1
                        ? Found.SeenBytes
                        : Found.seen().within(Written.Part).byteCount();
    ValueCounts &Counts = Found.Counts.emplace_back(
        (std::min(Seen, Written.Part.size()) + Type.size() - 1) / Type.size() *
        Type.valuesPerElement());
    if (Found.Differing.empty())
      continue;
    QuietCheck Check(Written.describe(Region));
    for (Range Elements : elementsOf(Written, Found.Differing))
      if (uint64_t Begin = Written.Part.Begin + (Elements.Begin * Type.size());
          !Check.passes(pointerTo(Values + Begin),
                        pointerTo(Found.OnDevice + Begin), Elements.size()))
        return false;
    Counts.Tolerated = Check.tolerated();
  }
  return true;
}

void Screening::noteSeen(const Result &Found) {
  TrackedBlock &Tracked = asItStands(*Found.Storage);
  if (Found.seen().contains(Tracked.whole()))
    return Tracked.Partly.reset();
  if (!Tracked.Partly)
    Tracked.Partly = {Region.place(), Region.Number};
  Tracked.Partly->LastRegion = Region.place();
  Tracked.Partly->LastLaunch = Region.Number;
  Tracked.Partly->Work += workOf(Found.SeenBytes);
  Tracked.Owner.Strays.add(Found.Storage);
}

bool Screening::accept(std::span<const Output> Parts) {
  Result &Found = Results.at(Parts.front().Storage);
  if (Found.Counts.empty() ||
      (!Found.Differing.empty() && !QuietCheck::sufficesForDifferences()))
    return false;
  for (size_t I = 0; I < Parts.size(); ++I)
    if (Found.Counts[I].Compared)
      QuietCheck::count(Parts[I].describe(Region), Found.Counts[I]);
  TrackedBlock &Tracked = asItStands(*Found.Storage);
  if (!Found.Differing.empty()) {
    Stopwatch Timer(Phase::Upkeep);
    if (!Run.inputs().covers(*Found.Storage, Found.Differing))
      Run.inputs().complete(*Found.Storage);
    Tracked.Reference.alignEach(Found.Differing);
    Tracked.stillLent(Found.Differing)
        .copy(Tracked.Reference.begin(), Tracked.Reference.snapshot());
  }
  noteSeen(Found);
  Tracked.Earlier.noteLaunch(
      Found.Written && Found.Differing.empty() ? *Found.Written : Found.seen());
  if (Tracked.Standing)
    Found.Lent->Sifted = Found.seen();
  return true;
}

} // namespace acctwin::runtime
