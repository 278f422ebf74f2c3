// Chooses how each launch is checked.
#include "runtime/check/Checker.h"
#include "lib/session/Session.h"
#include "runtime/check/CheckedLaunch.h"
#include "runtime/check/Unchecked.h"
#include "runtime/library/UnknownCode.h"
#include "runtime/track/Tracker.h"

namespace acctwin::runtime {
namespace {

bool isCounted(const Directive &What) {
  return keepsReferences() || What.Compare != abi::CompareMode::Off;
}

/// Empty if the launch has a twin to run.
std::string_view whyUnchecked(const Launch &Region) {
  const Directive &What = Region.What;
  if (options().Disable)
    return "comparison is disabled";
  if (What.Compare == abi::CompareMode::Off)
    return "built without -fauto-compare";
  if (!What.Selected || !options().selectsLaunch(Region.Number))
    return "not chosen by options";
  if (!Region.Site.Twin)
    return What.NoTwin.empty() ? "no host twin" : std::string_view(What.NoTwin);
  return {};
}

Statement statementOf(const Directive &What) {
  return {What.File.c_str(), What.Source.c_str(), What.Line, 0, 0};
}

/// The host memory whose values the region takes through \p Bound.
Range valuesTaken(const Binding &Bound) {
  const Clause &Use = *Bound.Use;
  if (Use.Sets)
    return {};
  return !Use.Member.empty() && Use.Dimensions.empty()
             ? Bound.Snapshot.intersect(
                   Use.Member.shifted(Bound.Snapshot.Begin))
             : Bound.Snapshot;
}

void checkValueUses(const Launch &Region) {
  for (const Binding &Bound : Region.Bindings)
    if (Range Memory = valuesTaken(Bound); PageWatch::mayCover(Memory))
      checkValueUse(statementOf(Region.What), Memory,
                    Tracker::of(*Region.Device));
}

/// A kernel has no checks of the host's memory, so one that runs there is
/// followed as a library is.
CallEnding checkOnHost(const Launch &Region) {
  static auto &ByDirective = *new std::map<const Directive *, UnknownCode>;
  static std::mutex Mutex;
  std::vector<uint64_t> Pointers;
  for (const Binding &Bound : Region.Bindings)
    if (!Bound.Snapshot.empty())
      checkHostAccess(statementOf(Region.What), valuesTaken(Bound));
    else if (Pointers.size() < abi::LibrarySite::MostArguments)
      Pointers.push_back(Bound.Value);
  std::unique_lock Lock(Mutex);
  UnknownCode &Code =
      ByDirective.try_emplace(&Region.What, UnknownCode::Traits{true})
          .first->second;
  Lock.unlock();
  return Code({statementOf(Region.What), {}, Pointers, UINT64_MAX});
}

class Checker final : public LaunchChecker {
  bool run(Launch &Region, const Invocation &Call) override {
    if (findsCauses())
      checkValueUses(Region);
    std::string_view Unchecked = whyUnchecked(Region);
    if (!Unchecked.empty() && isCounted(Call.What))
      countRegionSkipped(Region.place(), Region.Number, Unchecked);
    if (!Unchecked.empty())
      noteCoverage(Region.What, Region.Number, Unchecked);
    if (!keepsReferences() && !options().Regions)
      return false;
    (Unchecked.empty() ? runWithTwin : runWithoutTwin)(Region, Call);
    return true;
  }

  void runOnHost(Launch &Region, std::string_view Reason) override {
    if (isCounted(Region.What))
      countRegionSkipped(Region.place(), Region.Number, Reason);
    CallEnding Ending = findsCauses() && PageWatch::coversAnyAccess()
                            ? checkOnHost(Region)
                            : nullptr;
    Region.runKernel();
    if (Ending)
      Ending(0);
  }
};

} // namespace

LaunchChecker &launchChecker() {
  static constinit Checker Only;
  return Only;
}

} // namespace acctwin::runtime
