// Finds the causes of one launch's faults.
//
// Tracing is many times slower than the twin, so a long run traces a sample of
// its launches. Any other launch keeps its inputs, and is traced afterwards if
// its values differ or it turns out to have done something new.
#include "runtime/check/Diagnosis.h"
#include "lib/session/Session.h"
#include "runtime/base/Readable.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/check/Arithmetic.h"
#include "runtime/trace/Footprints.h"
#include "runtime/track/HostMemory.h"
#include "runtime/track/Tracker.h"
#include "runtime/twin/RegionRecord.h"

#include <algorithm>

namespace acctwin::runtime {

namespace {
/// What tracing last found behind a mismatch in a region.
struct LastCause : std::optional<Finding> {};
struct RaceHistory {
  bool HasRaced = false;
};
} // namespace

Diagnosis::Diagnosis(Launch &Region, Twin &Run)
    : Region(Region), Run(Run),
      IsOn(Region.What.Compare == abi::CompareMode::All && Region.Site.Trace) {
  if (!IsOn)
    return;
  Sampled.emplace(Region);
  Run.OnArrival = std::bind_front(&Diagnosis::arrive, this);
  Region.BeforeFatal = [this] { reportCauses(); };
}

Diagnosis::~Diagnosis() {
  if (!IsOn)
    return;
  Region.BeforeFatal = [] {};
  Shadow::trim();
}

/// Several gangs may fault at once.
void Diagnosis::reportCauses() {
  std::scoped_lock Lock(Reporting);
  Reported.resize(Causes.size());
  for (size_t Index = 0; Index < Causes.size(); ++Index)
    if (!Reported[Index])
      report(Causes[Index]);
  Causes.clear();
}

void Diagnosis::arrive(const BlockRef &Storage, const Loan &Lent) {
  const ReferenceCopy &Reference = referenceOf(*Storage);
  Blocks.push_back({Storage,
                    {Reference.begin(), Reference.begin() + Storage->size()},
                    Lent.unsent(),
                    &Lent});
}

void Diagnosis::trace(uint64_t Budget, bool IsRerun) {
  Stopwatch Timer(Phase::Trace);
  Causes.clear();
  Reported.clear();
  Tracer Follower(Region, Run, Blocks, Budget, Causes);
  Follower.run(IsRerun);
  // One 'update device' would mend both.
  for (const Finding &Stale : std::vector(Causes))
    if (Stale.Kind == FindingKind::StaleOnDevice)
      std::erase_if(Causes, [&](const Finding &Each) {
        return Each.Kind == FindingKind::Uninitialized &&
               Each.Variable == Stale.Variable;
      });
  Reported.resize(Causes.size());
  Sampled->count(Follower, Budget);
  PrivateOutputs = std::move(Follower.PrivateOutputs);
  for (const Finding &Warning : Follower.Warnings)
    report(Warning);
  if (Follower.isWhole() && std::ranges::any_of(Blocks, [](const Input &Each) {
        return !Each.Lent->Carried.empty();
      }))
    for (Footprint &Used : Follower.footprints())
      Rewritten.emplace_back(Used.Storage.get(), std::move(Used.Written));
  if (Tracker::of(*Region.Device).Order.hasSeenQueues()) {
    std::vector<Footprint> Seen = Follower.footprints();
    rememberFootprints(Region, Seen);
    checkQueues(std::move(Seen));
  }
}

void Diagnosis::checkQueues(std::vector<Footprint> Uses) const {
  if (Timeline &Order = Tracker::of(*Region.Device).Order; Order.matters())
    for (Footprint &Used : Uses)
      Order.use(*Used.Storage, std::move(Used.Read), std::move(Used.Written));
}

void Diagnosis::traceFirst() {
  if (!IsOn)
    return;
  std::optional<std::vector<Footprint>> Known;
  if (Tracker::of(*Region.Device).Order.matters()) {
    Known = recallFootprints(Region);
    NeedsFootprint = !Known;
  }
  if (uint64_t Budget = Sampled->firstBudget(NeedsFootprint))
    trace(Budget, false);
  if (Known && !Sampled->isWhole())
    checkQueues(std::move(*Known));
  Run.keepInputs();
  if (options().Patch || options().PatchAll)
    avoidKnownRace();
}

/// A kernel that loses a race may crash, and so leave no results to patch.
void Diagnosis::avoidKnownRace() {
  bool &HasRaced = recordOf<RaceHistory>(Region).HasRaced;
  HasRaced |= std::ranges::count(Causes, FindingKind::Race, &Finding::Kind) > 0;
  Region.KeepsOrder = HasRaced;
}

bool Diagnosis::hasErrors() const {
  // A suppressed cause must not end the search for others.
  return std::ranges::any_of(Causes, [](const Finding &Each) {
    return Each.Level == Severity::Error && !isSuppressed(Each);
  });
}

void Diagnosis::traceAgain(uint64_t Budget) {
  if (Budget && !hasErrors())
    Run.inputs().replayTrace([&] { trace(Budget, true); });
}

/// Code that a sample comes to is common, and needs no deeper trace.
void Diagnosis::sampleNewCode() {
  uint64_t Budget = Sampled->budgetForEarlyCode();
  if (Run.NewCode.empty() || !Budget)
    return;
  for (auto [Traced, Blocks] : Run.NewCode)
    std::atomic_ref(*Traced) &= ~Blocks;
  traceAgain(Budget);
  std::erase_if(Run.NewCode, [](auto &Each) {
    return !(Each.second & ~std::atomic_ref(*Each.first).fetch_or(Each.second));
  });
}

/// What changed was written, whether or not the sample saw it.
void Diagnosis::checkChanges() {
  std::vector<Footprint> Changed;
  Run.inputs().forEachChange([&](const BlockRef &Storage, Runs Written) {
    // Values that the host had lent changed when they were taken back.
    const Input &Block = *std::ranges::find(Blocks, Storage, &Input::Storage);
    Written.remove(Block.Stale);
    Written.remove(Block.Lent->unset());
    Changed.push_back({Storage, {}, std::move(Written)});
  });
  rememberFootprints(Region, Changed);
  checkQueues(std::move(Changed));
}

void Diagnosis::explain(Finding &Found, const Output *Written,
                        bool IsMeasured) {
  if (!IsOn || Found.Kind != FindingKind::Mismatch)
    return;
  if (!hasErrors())
    traceAgain(Sampled->budgetForMismatch());
  bool IsTraced = Sampled->isWhole();
  std::optional<Finding> &Last = recordOf<LastCause>(Region);
  // A warning is of values that both sides share, and so explains no mismatch.
  auto IsError = [](const Finding &Each) {
    return Each.Level == Severity::Error;
  };
  if (auto First = std::ranges::find_if(Causes, IsError);
      First != Causes.end()) {
    auto Match = std::ranges::find_if(Causes, [&](const Finding &Each) {
      return IsError(Each) && Each.Variable == Found.Variable;
    });
    size_t Index = (Match == Causes.end() ? First : Match) - Causes.begin();
    Reported[Index] = true;
    Last = Causes[Index];
  } else if (IsTraced || !Last) {
    Last.reset();
    if (Written)
      Found.Notes.push_back(
          {Region.place(),
           weighArithmetic(Region, *Written, Found, {IsTraced, IsMeasured},
                           Run.Errors.isUsed())});
    return;
  }
  Finding Cause = *Last;
  // The details would offer a tolerance that hides the bug.
  Cause.Details = {Found.Text};
  if (Cause.Launch)
    Cause.Launch = Region.Number;
  Found = std::move(Cause);
}

void Diagnosis::noteLostWrites(const Invocation &Call) const {
  for (const Twin::FinalValue &Final : Run.FinalValues) {
    const Clause &Use = *Region.What.Uses[Final.Index];
    Address Host = Call.operandsOf(Use)[0];
    // A missing reduction is a race and a lost write, but one bug.
    if (findDifferences(Host, addressOf(Final.Bytes.data()),
                        Runs({0, Use.ElementSize}), *Use.Type)
            .empty() ||
        std::ranges::count(Causes, Use.Name, &Finding::Variable))
      continue;
    noteLostWrite({Host, Host + Use.ElementSize},
                  {Use.Name, Use.Type, IndexOrder::Scalar}, Region.place(),
                  Host);
  }
}

/// A region may write a stale byte with the value that it has. Only a whole
/// trace shows that it did not.
void Diagnosis::noteResults(const Output &Written) const {
  TrackedBlock &Tracked = asItStands(*Written.Storage);
  if (!Tracked.Standing && !Tracked.isClear()) {
    Runs Stale = Tracked.bytesThat(
        [](State Now) { return Now == State::Stale; }, Written.Part);
    auto Seen = std::ranges::find_if(Rewritten, [&](const auto &Each) {
      return Each.first == Written.Storage;
    });
    if (Seen != Rewritten.end())
      Stale.keep(Seen->second);
    ledger().apply(Event::Write, Written.Storage->begin(), Stale);
  }
  // A region that writes through one pointer may only read through the others.
  auto NamesIt = [&](const Binding &Bound) {
    return Bound.Use->Written && Bound.Storage.get() == Written.Storage;
  };
  bool OnlyRead = Tracked.LastWriter.Line &&
                  std::ranges::none_of(Region.Bindings, NamesIt) &&
                  Run.inputs().isUnchanged(*Written.Storage);
  Tracked.noteResults(OnlyRead ? Tracked.LastWriter : Region.place());
}

/// Like noteLostWrite(), for the device's copy of \p Host.
static void noteLostOnDevice(const Mapping &Mapped, Range Host,
                             const Label &Spelling, const Place &Region,
                             Address Base) {
  auto From = std::make_shared<Origin>(Origin::Kind::OwnCopy, Spelling, Region);
  Record Lost{
      Host.intersect(Mapped.Host).shifted(Mapped.toDevice(Base) - Base),
      State::Stale,
      std::make_shared<Mark>(Mark{std::move(From), Mapped.toDevice(Base)})};
  asItStands(*Mapped.Storage).recall();
  ledger().carry({&Lost, 1}, {.How = Passage::Kind::Stay, .Where = Region});
}

void Diagnosis::notePrivateOutputs(const Invocation &Call) {
  for (const PrivateOutput &Lost : PrivateOutputs)
    for (const Clause *Use : Region.What.Uses) {
      if (Use->Name != Lost.Name || Use->Pass != abi::Passing::Private)
        continue;
      Address Host = Call.operandsOf(*Use)[0];
      if (Use->isBehindPointer())
        Host = loadPointer(Host);
      Range Written{Host + Lost.Written.Begin, Host + Lost.Written.End};
      Label Spelling = labelOf(Call, *Use);
      // A private copy's original need not exist.
      if (isReadable(Written))
        noteLostWrite(Written, Spelling, Region.place(), Host);
      if (MappingRef Mapped = Region.Device->Table.findOverlap(Written))
        noteLostOnDevice(*Mapped, Written, Spelling, Region.place(), Host);
    }
}

bool Diagnosis::finish(const Invocation &Call,
                       std::span<const Output> Outputs) {
  bool HasCauses = false;
  if (IsOn) {
    sampleNewCode();
    traceAgain(Sampled->budgetForNews(Run, Blocks));
    traceAgain(Sampled->budgetForDoubts());
    if (NeedsFootprint && !Sampled->isWhole())
      checkChanges();
    notePrivateOutputs(Call);
    noteLostWrites(Call);
    HasCauses = !Causes.empty();
    reportCauses();
  }
  if (findsCauses())
    for (const Output &Written : Outputs)
      noteResults(Written);
  return HasCauses;
}

} // namespace acctwin::runtime
