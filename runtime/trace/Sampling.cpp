// Chooses the launches to trace; docs/causes.md gives the rules.
#include "runtime/trace/Sampling.h"
#include "lib/session/Session.h"

#include <bit>
#include <fmt/core.h>
#include <mutex>

namespace acctwin::runtime {

/// Every launch is traced until this much is spent, so a short run is in full.
constexpr uint64_t FreeBudget = 16 << 20;
constexpr uint64_t FirstLaunchBudget = 1 << 20;
constexpr uint64_t SampleBudget = 1 << 17;
constexpr uint64_t RetraceBudget = 1 << 27;
constexpr uint32_t MostRetraces = 4;

static std::atomic<uint64_t> Spent = 0, Launches = 0, Whole = 0, Partial = 0;

static void summarize(Ending) {
  if (Whole == Launches)
    return;
  setCoverageCaveat(fmt::format(
      "traced {} of {} launches in full and {} in part; 'traceall' traces all",
      Whole.load(), Launches.load(), Partial.load()));
}

uint64_t budgetFor(const Directive &Region) {
  if (Launches++ == 0)
    atSessionEnd(summarize);
  uint64_t Number = ++Region.Traced.Launches;
  if (options().TraceAll)
    return UINT64_MAX;
  uint64_t Own = Number == 1                   ? FirstLaunchBudget
                 : std::has_single_bit(Number) ? SampleBudget
                                               : 0;
  return std::max(Own, FreeBudget - std::min<uint64_t>(Spent, FreeBudget));
}

void countTrace(uint64_t More, bool Finished) {
  // Setting a trace up costs about as much as this many accesses.
  constexpr uint64_t Overhead = 256;
  Spent += More + Overhead;
  ++(Finished ? Whole : Partial);
}

bool mayRetrace(const Directive &Region) {
  return Region.Traced.Retraces < MostRetraces;
}

uint64_t retraceBudget() { return RetraceBudget; }

} // namespace acctwin::runtime
