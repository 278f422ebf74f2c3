// A twin needs the device's memory as the kernel found it in two cases: to make
// ready a block that it comes to on its way, and to give back values that it
// was lent. With neither, the two share nothing.
#include "runtime/twin/Overlap.h"
#include "runtime/device/Gangs.h"
#include "runtime/track/Tracker.h"

#include <algorithm>

namespace acctwin::runtime {

bool runTwinAndPerhapsKernel(Launch &Region, Twin &Run) {
  bool HasRun = false;
  std::function<void()> RunTwin = [&] {
    HasRun = true;
    Run.run(Region.Site.Twin);
  };
  if (!Region.Site.TwinIsClosed || !wasWorthThreads(Region.Site.Kernel)) {
    RunTwin();
    return false;
  }
  // An empty twin makes the arguments' blocks ready.
  Run.run([](void *const *) {});
  if (Run.ending() != Twin::Ending::Finished)
    return false;
  bool Together = std::ranges::none_of(Run.Loans, &Loan::needsOrder);
  if (Together)
    Region.runKernel(&RunTwin);
  if (!HasRun)
    RunTwin();
  return Together;
}

} // namespace acctwin::runtime
