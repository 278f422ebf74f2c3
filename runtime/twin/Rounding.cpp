// Chooses the errors of each trial; docs/tolerances.md gives the method.
#include "runtime/twin/Rounding.h"
#include "lib/session/Session.h"
#include "runtime/track/TrackedBlock.h"
#include "runtime/twin/RegionRecord.h"
#include "runtime/twin/RoundingMode.h"

#include <bit>
#include <ranges>

namespace acctwin::runtime {
using namespace std::chrono_literals;

/// A region that has no sums, and has matched to the last bit this often, has
/// the same arithmetic on both sides.
constexpr uint64_t LaunchesToTrust = 8;
constexpr std::array Modes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
static_assert(Modes.size() == Reruns::FirstRandom);
constexpr unsigned MostTrials = 16;
/// A region with this many unexplained variables has a bug, and gets only the
/// trials that change the rounding mode.
constexpr unsigned MostFailures = 4;

RoundingTrials::RoundingTrials(Launch &Region, Twin &Run)
    : Region(Region), Run(Run), Past(recordOf<Record>(Region)) {
  if (++Past.Launches <= LaunchesToTrust || Past.MayDiffer || options().Drift ||
      Region.What.Compare == abi::CompareMode::Manual || Region.What.FastMath ||
      !Region.Device->Hardware->isReadInPlace())
    Run.keepInputs();
  std::fegetenv(&Environment);
  Start = std::chrono::steady_clock::now();
}

RoundingTrials::~RoundingTrials() { Past.MayDiffer |= Run.Errors.isUsed(); }

bool RoundingTrials::mayDiffer() const {
  return Past.MayDiffer || Run.Errors.isUsed() || Region.What.FastMath ||
         Region.What.DeviceFma || !Region.Device->Hardware->isReadInPlace();
}

unsigned RoundingTrials::lastTrial() const {
  bool Varies = Run.Errors.isUsed() || Region.What.FastMath;
  return Varies && Past.Failures < MostFailures ? MostTrials : Modes.size() - 1;
}

/// Flips the last bit of about half of the values in \p Values. Those with few
/// digits may be counts or flags, and equal values stay equal.
template <class Word>
static void flipSome(Range Values, Word Exponent, unsigned Trial) {
  constexpr Word LowDigits = 0xFFE;
  for (Address At = Values.Begin; At < Values.End; At += sizeof(Word)) {
    Word Bits = 0;
    copyBytes(addressOf(&Bits), At, sizeof Bits);
    if (Bits & LowDigits && (Bits & Exponent) != Exponent)
      Bits ^= (Bits >> 1) * 0x9E3779B97F4A7C15 >> (63 - Trial) & 1;
    copyBytes(At, addressOf(&Bits), sizeof Bits);
  }
}

/// An optimiser that may rewrite expressions errs as if the inputs were a
/// little different. A second call undoes the first.
void RoundingTrials::flipLastBits(unsigned Trial) const {
  if (!Region.What.FastMath || Trial < Modes.size())
    return;
  for (const BlockRef &Storage : Run.Touched) {
    const ElementType &Type = *Storage->Spelling.Type;
    Address Begin = referenceOf(*Storage).begin();
    for (uint64_t At = 0; At + Type.size() <= Storage->size();
         At += Type.size())
      for (const Leaf &Field : Type.leaves()) {
        Address First = Begin + At + Field.Offset;
        Range Values{First, First + Field.Count * Field.Size};
        if (traitsOf(Field.Kind).Part == ScalarKind::F32)
          flipSome(Values, std::bit_cast<uint32_t>(HUGE_VALF), Trial);
        else if (traitsOf(Field.Kind).Part == ScalarKind::F64)
          flipSome(Values, std::bit_cast<uint64_t>(HUGE_VAL), Trial);
      }
  }
}

bool RoundingTrials::repeatTwin(unsigned Trial) {
  RoundingMode Changed(Environment,
                       Trial && Trial < Modes.size()
                           ? std::optional(Modes[Trial])
                           : std::nullopt,
                       Patience, Run.Errors);
  Run.Errors.start(Trial);
  Twin::Ending Ended = Run.repeat(Region.Site.Twin);
  Run.Errors.stop();
  return Ended == Twin::Ending::Finished;
}

void RoundingTrials::keepResults(unsigned Trial) {
  constexpr uint64_t MostKeptBytes = 2 << 20;
  auto MayWrite = [&](const BlockRef &Each) { return Region.mayWrite(Each); };
  uint64_t Bytes = 0;
  for (const BlockRef &Storage : Run.Touched | std::views::filter(MayWrite))
    Bytes += Storage->size();
  if (Bytes > MostKeptBytes)
    return;
  for (const BlockRef &Storage : Run.Touched | std::views::filter(MayWrite)) {
    Address Begin = referenceOf(*Storage).begin();
    Results[Trial].emplace_back(
        Begin, std::string(static_cast<const char *>(pointerTo(Begin)),
                           Storage->size()));
  }
}

bool RoundingTrials::runTrial(unsigned Trial,
                              const std::function<void()> &Look) {
  if (!Run.keepsInputs())
    return false;
  // Values that the host lent are gone, so a rerun may differ for that alone.
  if (!Trial && !Run.wasLentAny()) {
    Look();
    return true;
  }
  if (Trial > lastTrial()) {
    ++Past.Failures;
    return false;
  }
  if (Patience == 0ns)
    Patience = 10 * (std::chrono::steady_clock::now() - Start) + 100ms;
  Run.inputs().replay([&] {
    if (auto Kept = Results.find(Trial); Kept != Results.end()) {
      for (const auto &[Begin, Bytes] : Kept->second)
        copyBytes(Begin, addressOf(Bytes.data()), Bytes.size());
      HasMeasured |= Trial != 0;
      return Look();
    }
    flipLastBits(Trial);
    if (repeatTwin(Trial)) {
      keepResults(Trial);
      HasMeasured |= Trial != 0;
      Look();
    }
    flipLastBits(Trial);
  });
  return true;
}

Reruns RoundingTrials::of(const Output &Written) {
  constexpr size_t MostVariables = 64;
  HasMeasured = false;
  Reruns Result{[this](unsigned Trial, const std::function<void()> &Look) {
    return runTrial(Trial, Look);
  }};
  if (Past.MayDiffer && Past.Known.size() < MostVariables)
    Result.Known =
        &Past.Known[{std::string(Written.Spelling.Name), Written.Part.size()}];
  return Result;
}

} // namespace acctwin::runtime
