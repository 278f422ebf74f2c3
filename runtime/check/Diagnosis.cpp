// Finds the causes of one launch's faults.
//
// Tracing is many times slower than the twin, so a long run traces a sample of
// its launches. Any other launch keeps its inputs, and is traced afterwards if
// its values differ.
#include "runtime/check/Diagnosis.h"
#include "lib/compare/Shares.h"
#include "lib/session/Session.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/check/Arithmetic.h"
#include "runtime/trace/Footprints.h"
#include "runtime/trace/Sampling.h"
#include "runtime/trace/Tracer.h"
#include "runtime/track/HostMemory.h"
#include "runtime/track/Tracker.h"
#include "runtime/twin/Twin.h"

#include <algorithm>

namespace acctwin::runtime {

/// Holds the inputs of this thread's launch. It keeps its size between
/// launches.
static std::vector<std::byte> &savedValues() {
  static thread_local std::vector<std::byte> Values;
  return Values;
}

Diagnosis::Diagnosis(Launch &Region, Twin &Run)
    : Region(Region), Run(Run),
      IsOn(Region.What.Compare == abi::CompareMode::All && Region.Site.Trace) {
  if (!IsOn)
    return;
  Run.OnArrival = std::bind_front(&Diagnosis::arrive, this);
  Region.BeforeFatal = [this] { reportCauses(); };
}

Diagnosis::~Diagnosis() {
  if (IsOn)
    Region.BeforeFatal = [] {};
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
                    Lent.Unset,
                    Lent.Carried});
  if (MayRetrace)
    save(Blocks.back());
}

void Diagnosis::save(const Input &Block) {
  if (!Region.mayWrite(Block.Storage))
    return;
  Saved Added{Block.Reference.Begin, SavedBytes, Block.Reference.size()};
  SavedBytes += Added.Size;
  if (savedValues().size() < SavedBytes)
    savedValues().resize(SavedBytes);
  Stopwatch Timer(Phase::Upkeep);
  copyInShares(savedValues().data() + Added.Offset, pointerTo(Added.Reference),
               Added.Size);
  Earlier.push_back(Added);
}

void Diagnosis::swapSaved() {
  for (const Saved &Each : Earlier) {
    auto *Reference = static_cast<std::byte *>(pointerTo(Each.Reference));
    std::swap_ranges(Reference, Reference + Each.Size,
                     savedValues().data() + Each.Offset);
  }
}

bool Diagnosis::trace(uint64_t Budget) {
  Stopwatch Timer(Phase::Trace);
  Causes.clear();
  Reported.clear();
  Tracer Follower(Region, Run, Blocks, Budget, Causes);
  Follower.run();
  // One 'update device' would mend both.
  for (const Finding &Stale : std::vector(Causes))
    if (Stale.Kind == FindingKind::StaleOnDevice)
      std::erase_if(Causes, [&](const Finding &Each) {
        return Each.Kind == FindingKind::Uninitialized &&
               Each.Variable == Stale.Variable;
      });
  Reported.resize(Causes.size());
  bool Finished = Run.ending() == Twin::Ending::Finished;
  if (Run.IsRepeating)
    return Finished;
  countTrace(Follower.spent(), Finished);
  if (Finished && std::ranges::any_of(Blocks, [](const Input &Each) {
        return !Each.Carried.empty();
      }))
    for (Footprint &Used : Follower.footprints())
      Rewritten.emplace_back(Used.Storage.get(), std::move(Used.Written));
  if (Tracker::of(*Region.Device).Order.hasSeenQueues()) {
    std::vector<Footprint> Seen = Follower.footprints();
    rememberFootprints(Region, Seen);
    checkQueues(std::move(Seen));
  }
  return Finished;
}

void Diagnosis::checkQueues(std::vector<Footprint> Uses) const {
  if (Timeline &Order = Tracker::of(*Region.Device).Order; Order.matters())
    for (Footprint &Used : Uses)
      Order.use(*Used.Storage, std::move(Used.Read), std::move(Used.Written));
}

void Diagnosis::traceFirst() {
  if (!IsOn)
    return;
  if (uint64_t Budget = budgetFor(Region.What))
    IsTraced = trace(Budget);
  if (!IsTraced && Tracker::of(*Region.Device).Order.matters())
    checkQueues(recallFootprints(Region));
  MayRetrace = !IsTraced &&
               !std::ranges::count(Causes, Severity::Error, &Finding::Level) &&
               mayRetrace(Region.What);
  if (MayRetrace)
    for (const Input &Block : Blocks)
      save(Block);
}

void Diagnosis::traceAgain() {
  MayRetrace = false;
  ++Region.What.Traced.Retraces;
  swapSaved();
  Run.IsRepeating = true;
  IsTraced = trace(retraceBudget());
  swapSaved();
}

void Diagnosis::explain(Finding &Found, const Output *Written) {
  if (!IsOn || Found.Kind != FindingKind::Mismatch)
    return;
  if (MayRetrace)
    traceAgain();
  std::scoped_lock Lock(Region.What.Traced.Mutex);
  std::optional<Finding> &Last = Region.What.Traced.LastCause;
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
          {Region.place(), weighArithmetic(Region, *Written, Found, IsTraced)});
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
                  {Use.Name, Use.Type, IndexOrder::Scalar}, Region.place());
  }
}

/// A region may write a stale byte with the value that it has. Only a whole
/// trace shows that it did not.
void Diagnosis::noteResults(const Output &Written) const {
  TrackedBlock &Tracked = trackedOf(*Written.Storage);
  if (!ledger().isClear(Written.Storage->memory())) {
    Runs Stale = Tracked.bytesThat(
        [](State Now) { return Now == State::Stale; }, Written.Part);
    auto Seen = std::ranges::find_if(Rewritten, [&](const auto &Each) {
      return Each.first == Written.Storage;
    });
    if (Seen != Rewritten.end())
      Stale.keep(Seen->second);
    ledger().apply(Event::Write, Written.Storage->begin(), Stale);
  }
  Tracked.noteResults(Region.place());
}

void Diagnosis::finish(const Invocation &Call,
                       std::span<const Output> Outputs) {
  if (IsOn) {
    noteLostWrites(Call);
    reportCauses();
  }
  if (findsCauses())
    for (const Output &Written : Outputs)
      noteResults(Written);
}

} // namespace acctwin::runtime
