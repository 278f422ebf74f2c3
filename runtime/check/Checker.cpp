// Chooses how each launch is checked.
#include "runtime/check/Checker.h"
#include "lib/session/Session.h"
#include "runtime/check/CheckedLaunch.h"
#include "runtime/host/HostAccess.h"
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

/// Checks what the region takes from the host by value.
void checkValueUses(const Launch &Region) {
  const Directive &What = Region.What;
  for (const Binding &Bound : Region.Bindings) {
    Range Memory = Bound.Snapshot;
    if (const Clause &Use = *Bound.Use;
        !Use.Member.empty() && Use.Dimensions.empty())
      Memory = Memory.intersect(Use.Member.shifted(Memory.Begin));
    if (!Bound.Use->Sets && PageWatch::mayCover(Memory))
      checkValueUse(statementOf(What), Memory, Tracker::of(*Region.Device));
  }
}

class Checker final : public LaunchChecker {
  bool run(Launch &Region, const Invocation &Call) override {
    if (findsCauses())
      checkValueUses(Region);
    std::string_view Unchecked = whyUnchecked(Region);
    if (!Unchecked.empty() && isCounted(Call.What))
      countRegionSkipped(Region.place(), Region.Number, Unchecked);
    if (!keepsReferences() && !options().Regions)
      return false;
    (Unchecked.empty() ? runWithTwin : runWithoutTwin)(Region, Call);
    return true;
  }

  void runOnHost(Launch &Region, std::string_view Reason) override {
    if (isCounted(Region.What))
      countRegionSkipped(Region.place(), Region.Number, Reason);
    Region.runKernel();
  }
};

} // namespace

LaunchChecker &launchChecker() {
  static constinit Checker Only;
  return Only;
}

} // namespace acctwin::runtime
