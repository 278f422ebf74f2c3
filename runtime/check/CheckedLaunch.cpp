// The steps of a launch whose results are looked at.
#include "runtime/check/CheckedLaunch.h"
#include "lib/session/DeviceCheck.h"
#include "lib/session/Session.h"
#include "lib/session/ValueCheck.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/check/Diagnosis.h"
#include "runtime/check/Economy.h"
#include "runtime/check/FillMask.h"
#include "runtime/check/RegionRecords.h"
#include "runtime/check/Screening.h"
#include "runtime/check/Unchecked.h"
#include "runtime/track/FillPattern.h"
#include "runtime/track/Tracker.h"
#include "runtime/twin/Outputs.h"
#include "runtime/twin/Rounding.h"
#include "runtime/twin/Twin.h"

namespace acctwin::runtime {
namespace {

void *deviceBytes(const Output &Written) {
  return pointerTo(Written.Storage->read(Written.Part) + Written.Part.Begin);
}

/// Points to the data whose values on the host were not the device's, for a
/// region that cannot be traced.
void addHints(const Launch &Region, const Twin &Run, Finding &Found) {
  constexpr size_t MostNotes = 4;
  if (Region.Site.Trace)
    return;
  for (const Loan &Lent : Run.Loans) {
    if (Found.Notes.size() >= MostNotes)
      return;
    const Block *Storage = &Lent.To.Storage;
    std::string Name = Storage->Spelling.quote(Storage->memory());
    MappingRef Mapped = Region.Device->Table.findByDevice(Storage->begin());
    if (!Lent.unsent().empty())
      Found.Notes.push_back(
          {Region.place(), "the host changed " + Name +
                               " and has not sent it; if this region reads "
                               "those values, add 'update device' before it"});
    else if (Mapped && Lent.hashOfUnset())
      Found.Notes.push_back(
          {Mapped->MappedAt,
           Name + " got no values here; if the region reads it before writing "
                  "it, use 'copyin' or 'copy'"});
  }
}

/// The kernel came to its end, and the twin did not.
void reportEarlyEnd(const Launch &Region, const Twin &Run, Diagnosis &Causes) {
  Finding Found{Region.place(), FindingKind::Mismatch, {}, {}, Region.Number};
  Found.Text = Run.ending() == Twin::Ending::Stopped
                   ? "the region called '" + Run.cause() + "' on the host"
                   : "the region crashed (" + Run.cause() + ") on the host";
  Found.Text += " but not on the device";
  addHints(Region, Run, Found);
  Causes.explain(Found, nullptr);
  report(Found);
}

/// A struct may be copied with some members unset. It is their use that is a
/// finding.
void acceptCopiedGaps(Block &Storage, Range Part) {
  TrackedBlock &Tracked = trackedOf(Storage);
  Runs Gaps = findCopiedGaps(Storage, Tracked.Reference.begin(), Part);
  for (Range Gap : Gaps)
    Tracked.Reference.align(Gap);
  Tracked.markUnset(Gaps);
}

bool keepsApart(const Launch &Region) {
  return Region.What.Compare == abi::CompareMode::Manual || options().Drift;
}

/// Says that \p Region may have written whatever its pointers lead to.
void noteUnseenLaunch(const Launch &Region) {
  Tracker &Own = Tracker::of(*Region.Device);
  ++Own.UnseenLaunches;
  if (findsCauses() && Region.What.WritesElsewhere)
    for (const BlockRef &Storage : listAttachedBlocks(Region))
      Own.track(*Storage).noteUnseenResults(Region.place());
}

class Comparison {
public:
  Comparison(Launch &Region, Twin &Run, Diagnosis &Causes,
             RoundingTrials &Trials)
      : Region(Region), Run(Run), Causes(Causes), Trials(Trials),
        IsManual(Region.What.Compare == abi::CompareMode::Manual) {}

  /// Returns why nothing was compared, unless the user chose that.
  std::string_view compare(std::span<const Output> Outputs,
                           Screening *Screened);
  bool hasFailed() const { return HasFailed; }

private:
  CheckOutcome check(const Output &Written, const Variable &Data);
  void compareBlock(std::span<const Output> Parts);
  void adopt(const Output &Written, const Variable &Data);

  Launch &Region;
  Twin &Run;
  Diagnosis &Causes;
  RoundingTrials &Trials;
  bool IsManual;
  /// Only a traced region can tell their later use.
  bool MayCopyGaps =
      Region.Site.Trace && std::ranges::any_of(Run.Loans, [](const Loan &Each) {
        return Each.hashOfUnset() != 0;
      });
  bool ComparedAny = false;
  bool HasFailed = false;
  std::string_view Open;
};

CheckOutcome Comparison::check(const Output &Written, const Variable &Data) {
  const TrackedBlock &Tracked = trackedOf(*Written.Storage);
  Address Expected = Tracked.Reference.begin() + Written.Part.Begin;
  void *Actual = deviceBytes(Written);
  Stopwatch Timer(Phase::Compare, Written.Part.size());
  FillMask Mask(Expected, addressOf(Actual), Written.Part.size());
  Reruns Source = Trials.of(Written);
  CheckOutcome Outcome = checkDevice(
      Data, pointerTo(Expected), Actual, &Source, [&](Finding &Found) {
        addHints(Region, Run, Found);
        if (Tracked.Partly)
          Found.Notes.push_back(Tracked.Partly->explanation());
        Causes.explain(Found, &Written, Trials.hasMeasured());
      });
  if (Outcome.BytesDiffer)
    Trials.noteDifference();
  return Outcome;
}

/// Rounding can be measured only in the launch that causes it, so a reference
/// that keeps its own values takes the device's where that is all that differs.
void Comparison::adopt(const Output &Written, const Variable &Data) {
  Stopwatch Timer(Phase::Compare, Written.Part.size());
  adoptRounding(
      Data,
      pointerTo(referenceOf(*Written.Storage).begin() + Written.Part.Begin),
      deviceBytes(Written), Trials.of(Written),
      options().Drift ? Adopted::BeyondTolerance : Adopted::AllRounding);
}

void Comparison::compareBlock(std::span<const Output> Parts) {
  Block &Storage = *Parts.front().Storage;
  Run.inputs().complete(Storage);
  ReferenceCopy &Reference = trackedOf(Storage).Reference;

  uint64_t KnownEqual = 0;
  for (const Output &Written : Parts) {
    Variable Data = Written.describe(Region);
    if (MayCopyGaps)
      acceptCopiedGaps(Storage, Written.Part);
    if (!Written.Open.empty()) {
      Open = Written.Open;
      countVariableSkipped(Region.place(), Data.Name, Open);
      Reference.align(Written.Part);
    } else if (!IsManual && Data.Type->valuesPerElement()) {
      ComparedAny = true;
      CheckOutcome Outcome = check(Written, Data);
      HasFailed |= Outcome.Failed;
      if (Outcome.Patched)
        Storage.writeBack(Written.Part);
      if (!Outcome.BytesDiffer && Written.Part.Begin == KnownEqual)
        KnownEqual += Data.Count * Data.Type->size();
      // The kernel may have gone its own way, to blocks that the twin did not.
      if (Outcome.Failed && Region.What.WritesElsewhere) {
        Tracker::of(*Region.Device).Strays.forgetAll();
        ++Tracker::of(*Region.Device).UnseenLaunches;
      }
    }
    if (keepsApart(Region) && Written.Open.empty())
      adopt(Written, Data);
  }
  asItStands(Storage).Partly.reset();
  if (keepsApart(Region)) {
    Reference.diverge();
  } else if (KnownEqual != Storage.size() || Reference.hasDiverged()) {
    Reference.align({0, Storage.size()});
  }
}

std::string_view Comparison::compare(std::span<const Output> Outputs,
                                     Screening *Screened) {
  forEachBlock(Outputs, [&](std::span<const Output> Parts) {
    if (!Screened || !Screened->accept(Parts))
      return compareBlock(Parts);
    ComparedAny |= Parts.front().Spelling.Type->valuesPerElement() != 0;
  });
  if (Screened && Screened->hasDifferences())
    Trials.noteDifference();
  if (!Region.What.OpenElsewhere.empty())
    ++Tracker::of(*Region.Device).UnseenLaunches;
  if (IsManual)
    countRegionSkipped(Region.place(), Region.Number,
                       "left to the program's compare calls");
  else if (!ComparedAny && !Open.empty())
    countRegionSkipped(Region.place(), Region.Number, Open);
  else
    countRegionChecked(Region.place(), Region.Number);
  return IsManual || ComparedAny ? "" : Open;
}

class CheckedLaunch {
public:
  CheckedLaunch(Launch &Region, const Invocation &Call)
      : Region(Region), Call(Call) {}

  void run();

private:
  bool hasFinished() const { return Run.ending() == Twin::Ending::Finished; }
  /// Returns why nothing will be compared.
  std::string noteUnfinished();
  void takeBack();
  void settle();
  void screen();

  Launch &Region;
  const Invocation &Call;
  StrayWatch &Strays = Tracker::of(*Region.Device).Strays;
  Twin Run{Region};
  Economy Thrift{Region, Run, keepsApart(Region)};
  RoundingTrials Trials{Region, Run};
  Diagnosis Causes{Region, Run};
  std::vector<Output> Outputs;
  std::optional<Screening> Screened;
};

std::string CheckedLaunch::noteUnfinished() {
  std::string Reason = Run.ending() == Twin::Ending::Skipped
                           ? Run.cause()
                           : "the host twin did not finish";
  countRegionSkipped(Region.place(), Region.Number, Reason);
  return Reason;
}

void CheckedLaunch::takeBack() {
  for (size_t I = 0; I < Run.Touched.size(); ++I)
    Run.Loans[I].takeBack(Region.mayWrite(Run.Touched[I]));
}

void CheckedLaunch::settle() {
  for (size_t I = 0; I < Run.Touched.size(); ++I) {
    const BlockRef &Storage = Run.Touched[I];
    if (Storage->isOverrun())
      Region.failOverrun(*Storage);
    Run.Loans[I].settle(Region.mayWrite(Storage));
  }
  Outputs = listOutputs(Region, Call, Run.Reached);
}

/// A kernel has reason to write where its twin does not if the two read other
/// values, or if rounding can turn them different ways.
void CheckedLaunch::screen() {
  if (!Thrift.isSparing() && !Run.wasShared())
    return;
  Screened.emplace(
      Region, Run, Outputs,
      !Thrift.isThorough() && Run.NewCode.empty() &&
          !(Region.What.FloatsSteer && Trials.mayDiffer()) &&
          std::ranges::none_of(Run.Loans, &Loan::hasDoubtfulValues),
      Thrift.isSparing() && !Trials.mayDiffer());
  if (!Screened->hasFailed())
    return;
  Thrift.noteFailure();
  if (!Run.wasShared())
    return;
  Run.runAgainInOrder();
  takeBack();
  settle();
  Screened.reset();
}

void CheckedLaunch::run() {
  if (!Region.What.OpenElsewhere.empty())
    Strays.findAll();
  Causes.traceFirst();
  bool KernelHasRun = Thrift.runTwinAndPerhapsKernel(Causes.hasTraced());
  // This comes first, since the kernel may end the program as the twin would.
  std::string Uncompared = hasFinished() ? "" : noteUnfinished();
  takeBack();
  if (!hasFinished())
    Strays.findAll();
  if (!KernelHasRun)
    Region.runKernel();
  settle();
  if (hasFinished())
    screen();

  if (hasFinished()) {
    Comparison Step(Region, Run, Causes, Trials);
    Uncompared = Step.compare(Outputs, Screened ? &*Screened : nullptr);
    if (Step.hasFailed())
      Thrift.noteFailure();
  } else {
    if (Uncompared.empty())
      Uncompared = noteUnfinished();
    if (Run.ending() != Twin::Ending::Skipped)
      reportEarlyEnd(Region, Run, Causes);
    for (const BlockRef &Storage : Run.Touched) {
      Run.inputs().complete(*Storage);
      trackedOf(*Storage).Reference.align(Range{0, Storage->size()});
    }
    Strays.forgetAll();
    noteUnseenLaunch(Region);
  }
  if (Causes.finish(Call, Outputs))
    Thrift.noteFailure();
  noteCoverage(Region.What, Region.Number,
               Causes.hasTraced() ? "" : Uncompared);
  if (!keepsApart(Region))
    Run.releaseMemory();
}

} // namespace

void runWithTwin(Launch &Region, const Invocation &Call) {
  Stopwatch Timer(Phase::Upkeep);
  RegionRecords Records(Region, Call);
  CheckedLaunch(Region, Call).run();
  Records.finish();
}

void runWithoutTwin(Launch &Region, const Invocation &Call) {
  RegionRecords Records(Region, Call);
  if (keepsReferences())
    Tracker::of(*Region.Device).Strays.findAll();
  Region.runKernel();
  for (const Binding &Bound : Region.Bindings)
    if (Bound.Use->Written && Bound.Storage && Bound.Storage->Notes) {
      TrackedBlock &Tracked = trackedOf(*Bound.Storage);
      Tracked.enterHostWrites(Tracked.whole());
      Tracked.follow(Tracked.whole());
      ledger().apply(
          Event::Write, Bound.Storage->begin(),
          Tracked.bytesThat([](State Now) { return Now == State::Stale; },
                            Tracked.whole()));
      Tracked.noteUnseenResults(Region.place());
    }
  if (keepsReferences() && Region.What.WritesElsewhere)
    noteUnseenLaunch(Region);
  Records.finish();
}

} // namespace acctwin::runtime
