// The steps of a launch whose results are looked at.
#include "runtime/check/CheckedLaunch.h"
#include "lib/session/DeviceCheck.h"
#include "lib/session/GoldenCheck.h"
#include "lib/session/Session.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/check/Diagnosis.h"
#include "runtime/check/FillMask.h"
#include "runtime/track/CopiedGaps.h"
#include "runtime/track/History.h"
#include "runtime/track/ReferenceCopy.h"
#include "runtime/track/Tracker.h"
#include "runtime/twin/Cancellation.h"
#include "runtime/twin/Outputs.h"
#include "runtime/twin/Overlap.h"
#include "runtime/twin/Twin.h"

namespace acctwin::runtime {
namespace {

void *deviceBytes(const Output &Written) {
  return pointerTo(Written.Storage->read(Written.Part) + Written.Part.Begin);
}

void checkAgainstGolden(const Launch &Region, const Invocation &Call) {
  const Directive &What = Region.What;
  if (!options().Regions || !What.Selected ||
      !options().selectsLaunch(Region.Number))
    return;
  std::vector<BlockRef> Attached = listAttachedBlocks(Region);
  for (const Output &Written : listOutputs(Region, Call, Attached, {})) {
    Variable Data = Written.describe(Region);
    if (!Written.Open.empty() || !Data.Type->valuesPerElement())
      continue;
    bool Patched =
        checkGolden({What.Function, What.Ordinal}, Data, deviceBytes(Written))
            .Patched;
    if (Patched)
      Written.Storage->writeBack(Written.Part);
    if (Patched && Written.Storage->Notes)
      referenceOf(*Written.Storage).align(Written.Part);
  }
}

/// Points to the data whose values on the host were not the device's, for a
/// region that cannot be traced.
void addHints(const Launch &Region, const Twin &Run, Finding &Found) {
  constexpr size_t MostNotes = 4;
  if (Region.Site.Trace)
    return;
  for (const BlockRef &Storage : Run.Touched) {
    if (Found.Notes.size() >= MostNotes)
      return;
    std::string Name = Storage->Spelling.quote(Storage->memory());
    MappingRef Mapped = Region.Device->Table.findByDevice(Storage->begin());
    if (!referenceOf(*Storage).staleOnDevice().empty())
      Found.Notes.push_back(
          {Region.place(), "the host changed " + Name +
                               " and has not sent it; if this region reads "
                               "those values, add 'update device' before it"});
    else if (Mapped && referenceOf(*Storage).wasUnwritten())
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

class Comparison {
public:
  Comparison(Launch &Region, const Twin &Run, Diagnosis &Causes,
             const Cancellation &Cancelled)
      : Region(Region), Run(Run), Causes(Causes), Cancelled(Cancelled),
        IsManual(Region.What.Compare == abi::CompareMode::Manual) {}

  bool keepsApart() const { return IsManual || options().Drift; }
  void compare(std::span<const Output> Outputs);

private:
  CheckOutcome check(const Output &Written, const Variable &Data);
  void compareBlock(std::span<const Output> Parts);
  Allowance roundingOf(const Output &Written) const {
    return sumOf(Written.Extra, Cancelled.of(*Written.Storage));
  }

  Launch &Region;
  const Twin &Run;
  Diagnosis &Causes;
  const Cancellation &Cancelled;
  bool IsManual;
  bool ComparedAny = false;
  std::string_view Open;
};

CheckOutcome Comparison::check(const Output &Written, const Variable &Data) {
  ReferenceCopy &Reference = referenceOf(*Written.Storage);
  Address Expected = Reference.begin() + Written.Part.Begin;
  void *Actual = deviceBytes(Written);
  Stopwatch Timer(Phase::Compare, Written.Part.size());
  FillMask Mask(Expected, addressOf(Actual), Written.Part.size());
  return checkDevice(Data, pointerTo(Expected), Actual,
                     sumOf(roundingOf(Written), Reference.Accumulated),
                     [&](Finding &Found) {
                       addHints(Region, Run, Found);
                       Causes.explain(Found, &Written);
                     });
}

void Comparison::compareBlock(std::span<const Output> Parts) {
  Block &Storage = *Parts.front().Storage;
  ReferenceCopy &Reference = referenceOf(Storage);
  // Only a traced region can tell their later use.
  bool MayCopyGaps = Region.Site.Trace &&
                     std::ranges::any_of(Run.Touched, [](const BlockRef &Each) {
                       return referenceOf(*Each).wasUnwritten();
                     });
  uint64_t KnownEqual = 0;
  Allowance Added;
  for (const Output &Written : Parts) {
    Variable Data = Written.describe(Region);
    Added = widest(Added, roundingOf(Written));
    if (MayCopyGaps)
      acceptCopiedGaps(Storage, Written.Part);
    if (!Written.Open.empty()) {
      Open = Written.Open;
      countVariableSkipped(Region.place(), Data.Name, Open);
      Reference.align(Written.Part);
    } else if (!IsManual && Data.Type->valuesPerElement()) {
      ComparedAny = true;
      CheckOutcome Outcome = check(Written, Data);
      if (Outcome.Patched)
        Storage.writeBack(Written.Part);
      if (!Outcome.BytesDiffer && Written.Part.Begin == KnownEqual)
        KnownEqual += Data.Count * Data.Type->size();
      // The kernel may have gone its own way, to blocks that the twin did not.
      if (Outcome.Failed && Region.What.WritesElsewhere)
        ++Tracker::of(*Region.Device).UnseenWrites;
    }
  }
  if (keepsApart()) {
    Reference.diverge();
    Reference.Accumulated = sumOf(Reference.Accumulated, Added);
  } else if (KnownEqual != Storage.size() || Reference.hasDiverged()) {
    Reference.align({0, Storage.size()});
  }
}

void Comparison::compare(std::span<const Output> Outputs) {
  while (!Outputs.empty()) {
    size_t Count = 1;
    while (Count < Outputs.size() &&
           Outputs[Count].Storage == Outputs[0].Storage)
      ++Count;
    compareBlock(Outputs.first(Count));
    Outputs = Outputs.subspan(Count);
  }
  if (!Region.What.OpenElsewhere.empty())
    ++Tracker::of(*Region.Device).UnseenWrites;
  if (IsManual)
    countRegionSkipped(Region.place(), Region.Number,
                       "left to the program's compare calls");
  else if (!ComparedAny && !Open.empty())
    countRegionSkipped(Region.place(), Region.Number, Open);
  else
    countRegionChecked(Region.place(), Region.Number);
}

} // namespace

void runWithTwin(Launch &Region, const Invocation &Call) {
  Stopwatch Timer(Phase::Upkeep);
  Cancellation Cancelled(Region);
  Twin Run(Region);
  Diagnosis Causes(Region, Run);
  Causes.traceFirst();
  bool KernelHasRun = runTwinAndPerhapsKernel(Region, Run);
  Twin::Ending Ended = Run.ending();
  // This comes first, since the kernel may end the program as the twin would.
  if (Ended != Twin::Ending::Finished)
    countRegionSkipped(Region.place(), Region.Number,
                       Ended == Twin::Ending::Skipped
                           ? std::string_view(Run.cause())
                           : "the host twin did not finish");
  for (const BlockRef &Storage : Run.Touched)
    referenceOf(*Storage).takeBackHostValues(Region.mayWrite(Storage));
  if (!KernelHasRun)
    Region.runKernel();
  for (const BlockRef &Storage : Run.Touched) {
    if (Storage->isOverrun())
      Region.failOverrun(*Storage);
    referenceOf(*Storage).settleHostValues(Region.mayWrite(Storage));
  }

  Comparison Step(Region, Run, Causes, Cancelled);
  std::vector<Output> Outputs =
      listOutputs(Region, Call, Run.Reached, Run.Rounding);
  if (Ended == Twin::Ending::Finished) {
    Step.compare(Outputs);
  } else {
    if (Ended != Twin::Ending::Skipped)
      reportEarlyEnd(Region, Run, Causes);
    for (const BlockRef &Storage : Run.Touched)
      referenceOf(*Storage).align({0, Storage->size()});
    ++Tracker::of(*Region.Device).UnseenWrites;
  }
  Causes.finish(Call, Outputs);
  if (!Step.keepsApart())
    Run.releaseMemory();
  checkAgainstGolden(Region, Call);
}

void runWithoutTwin(Launch &Region, const Invocation &Call) {
  Region.runKernel();
  for (const Binding &Bound : Region.Bindings)
    if (Bound.Use->Written && Bound.Storage && Bound.Storage->Notes) {
      noteUse(*Bound.Storage);
      referenceOf(*Bound.Storage).followDevice({0, Bound.Storage->size()});
    }
  if (keepsReferences() && Region.What.WritesElsewhere)
    ++Tracker::of(*Region.Device).UnseenWrites;
  checkAgainstGolden(Region, Call);
}

} // namespace acctwin::runtime
