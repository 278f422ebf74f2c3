// Chooses the launches to trace; docs/causes.md gives the rules.
#include "runtime/trace/Sampling.h"
#include "lib/session/Session.h"
#include "runtime/trace/Tracer.h"
#include "runtime/track/FillPattern.h"
#include "runtime/twin/RegionRecord.h"

#include <bit>
#include <fmt/core.h>
#include <unordered_set>

namespace acctwin::runtime {

/// Every launch is traced until this much is spent, so a short run is in full.
constexpr uint64_t FreeBudget = 16 << 20;
constexpr uint64_t FirstLaunchBudget = 1 << 20;
constexpr uint64_t SampleBudget = 1 << 17;
constexpr uint64_t SampleInterval = 64;
/// From this launch on, the interval is four times as long.
constexpr uint64_t LongHistory = 512;
/// A region's first few launches often go different ways, one for each axis.
constexpr uint64_t EarlyLaunches = 8;
constexpr uint64_t FootprintBudget = 1 << 11;
/// For what a sample would miss: in one trace, and in all of one region's.
constexpr uint64_t DeepBudget = 1 << 26, DeepAllowance = 3 << 26;
constexpr uint64_t MismatchBudget = 1 << 27;
constexpr uint32_t MostMismatches = 4;
constexpr uint64_t DoubtBudget = 1 << 29;
/// What is new in every launch is, after this many, traced ever more rarely.
constexpr uint64_t MostNews = 32;
/// A branch that is first taken late is often taken by one iteration only, so
/// it takes some more launches before two can race there.
constexpr uint64_t FollowUps = 8, LastFollowUp = 64;

namespace {

/// Tells whether a state, given by its hash, is worth a trace.
class Novelty {
public:
  bool isNew(uint64_t Hash) {
    constexpr size_t MostKept = 4096;
    if (Seen.size() < MostKept ? !Seen.insert(Hash).second
                               : Seen.contains(Hash))
      return false;
    ++Count;
    return Count <= MostNews || std::has_single_bit(Count);
  }

private:
  std::unordered_set<uint64_t> Seen;
  uint64_t Count = 0;
};

void mix(uint64_t &Hash, uint64_t More) {
  Hash = std::rotl((Hash ^ More) * 0x9E3779B97F4A7C15, 29) + 1;
}

std::atomic<uint64_t> Spent = 0, Launches = 0, Whole = 0, Partial = 0;

void summarize(Ending) {
  if (Whole == Launches)
    return;
  setCoverageCaveat(fmt::format(
      "traced {} of {} launches in full and {} in part; 'traceall' traces all",
      Whole.load(), Launches.load(), Partial.load()));
}

} // namespace

struct Sampler::Record {
  uint64_t Launches = 0;
  uint64_t LateCodeAt = 0; ///< The last launch but the first to run new code.
  uint64_t DeepSpent = 0;
  uint32_t Mismatches = 0;
  bool HasSettledDoubts = false;
  Novelty Sections;
  Novelty Overlaps;
  std::map<std::string, Novelty, std::less<>> Gaps; ///< By variable.
};

Sampler::Sampler(const Launch &Region)
    : Region(Region), Past(recordOf<Record>(Region)) {
  if (Launches++ == 0)
    atSessionEnd(summarize);
  ++Past.Launches;
}

Sampler::~Sampler() {
  if (HasTraced)
    ++(IsWhole ? Whole : Partial);
}

/// Which blocks they are does not count, as programs swap their buffers.
bool Sampler::hasNewArguments() {
  uint64_t Sections = 0, Overlaps = 0;
  for (const Binding &Bound : Region.Bindings) {
    if (!Bound.Storage)
      continue;
    mix(Sections, Bound.Storage->size());
    mix(Sections, Bound.Value - Bound.Storage->begin());
    if (Bound.Use->Written)
      for (const Binding &Other : Region.Bindings)
        mix(Overlaps, Other.Reach.overlaps(Bound.Reach)
                          ? 1 + (Other.Value > Bound.Value) +
                                2 * (Other.Value < Bound.Value)
                          : 0);
  }
  bool IsNew = Past.Overlaps.isNew(Overlaps);
  return Past.Sections.isNew(Sections) || IsNew;
}

uint64_t Sampler::deepBudget() const {
  return Past.DeepSpent < DeepAllowance ? DeepBudget : SampleBudget;
}

uint64_t Sampler::firstBudget(bool NeedsFootprint) {
  if (options().TraceAll)
    return UINT64_MAX;
  uint64_t Budget = FreeBudget - std::min<uint64_t>(Spent, FreeBudget);
  auto Ask = [&](bool Wanted, uint64_t Least) {
    Budget = std::max(Budget, Wanted ? Least : 0);
  };
  uint64_t Number = Past.Launches, Age = Number - Past.LateCodeAt;
  Ask(Number == 1, FirstLaunchBudget);
  Ask(hasNewArguments() || std::has_single_bit(Number) ||
          Number % (SampleInterval << (Number > LongHistory ? 2 : 0)) == 0,
      SampleBudget);
  Ask(NeedsFootprint, Number <= MostNews ? SampleBudget : FootprintBudget);
  Ask(Past.LateCodeAt && Age <= LastFollowUp &&
          (Age <= FollowUps || std::has_single_bit(Age)),
      deepBudget());
  return Budget;
}

/// Whether \p Run may have used an unset value of \p Block, which the host has
/// no better one for. Unset doubles are signalling NaNs, so any use but a copy
/// is an invalid operation.
static bool mayHaveUsedFill(Twin &Run, const Inputs &Blocks,
                            const Input &Block) {
  bool MayHave = Run.HadInvalidOperation ||
                 Block.Storage->Spelling.Type != &scalarType(ScalarKind::F64);
  if (!MayHave)
    Run.inputs().forEachChange([&](const BlockRef &Storage, Runs Changed) {
      Changed.remove(
          std::ranges::find(Blocks, Storage, &Input::Storage)->Lent->unset());
      MayHave |= !findFillPattern(*Storage, Changed).empty();
    });
  return MayHave;
}

/// For stale or unset values in \p Block that no launch of the region has met.
uint64_t Sampler::budgetForGaps(Twin &Run, const Inputs &Blocks,
                                const Input &Block) {
  uint64_t Hash = (3 * Block.Stale.hash()) + Block.Lent->hashOfUnset();
  for (const runtime::Record &Each : Block.Lent->Carried) {
    mix(Hash, Each.Bytes.Begin - Block.Storage->begin());
    mix(Hash, Each.Bytes.size());
  }
  if (!Hash ||
      !Past.Gaps[std::string(Block.Storage->Spelling.Name)].isNew(Hash))
    return 0;
  // A use of such a value shows as a mismatch, if the host has a better one and
  // the results are compared.
  bool IsBlind = !Block.Lent->Carried.empty() ||
                 (Block.Lent->hashOfUnset() &&
                  Region.Device->Memory.findOwned(Block.Storage->begin()) &&
                  mayHaveUsedFill(Run, Blocks, Block)) ||
                 Run.ending() != Twin::Ending::Finished ||
                 !Region.What.OpenElsewhere.empty() ||
                 std::ranges::any_of(Region.What.Uses, [](const Clause *Use) {
                   return !Use->Open.empty();
                 });
  return IsBlind ? deepBudget() : SampleBudget;
}

uint64_t Sampler::budgetForEarlyCode() const {
  return Past.Launches <= EarlyLaunches && !IsWhole &&
                 LargestBudget < FirstLaunchBudget
             ? FirstLaunchBudget
             : 0;
}

uint64_t Sampler::budgetForNews(Twin &Run, const Inputs &Blocks) {
  uint64_t Budget = !Run.NewCode.empty() || HasDoubts ? deepBudget() : 0;
  if (!Run.NewCode.empty() && Past.Launches > 1)
    Past.LateCodeAt = Past.Launches;
  for (const Input &Block : Blocks)
    Budget = std::max(Budget, budgetForGaps(Run, Blocks, Block));
  return !IsWhole && Budget > LargestBudget ? Budget : 0;
}

uint64_t Sampler::budgetForDoubts() {
  return HasDoubts && !std::exchange(Past.HasSettledDoubts, true) ? DoubtBudget
                                                                  : 0;
}

uint64_t Sampler::budgetForMismatch() {
  if (IsWhole || LargestBudget >= MismatchBudget ||
      Past.Mismatches == MostMismatches)
    return 0;
  ++Past.Mismatches;
  return MismatchBudget;
}

void Sampler::count(const Tracer &Done, uint64_t Budget) {
  // Setting a trace up costs about as much as this many accesses.
  constexpr uint64_t Overhead = 256;
  Spent += Done.spent() + Overhead;
  if (Budget == DeepBudget)
    Past.DeepSpent += Done.spent();
  LargestBudget = std::max(LargestBudget, Budget);
  HasTraced |= Done.isSound();
  IsWhole = Done.isWhole();
  HasDoubts = Done.hasDoubts();
}

} // namespace acctwin::runtime
