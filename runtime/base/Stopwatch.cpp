// Keeps each phase's total, and puts the totals in the summary.
#include "runtime/base/Stopwatch.h"
#include "lib/session/Session.h"

#include <array>
#include <atomic>
#include <fmt/core.h>

namespace acctwin::runtime {
namespace {

using Clock = std::chrono::steady_clock;

struct Total {
  const char *Name;
  std::atomic<Clock::rep> Ticks = 0;
  std::atomic<uint64_t> Bytes = 0;
};

std::array<Total, 6> Totals{
    {{"serial"}, {"device"}, {"transfer"}, {"compare"}, {"upkeep"}, {"trace"}}};

thread_local Stopwatch *Innermost = nullptr;

Total &totalOf(Phase Timed) { return Totals[static_cast<size_t>(Timed)]; }

void summarize(Ending) {
  std::string Text;
  for (const Total &Each : Totals) {
    std::chrono::duration<double> Seconds = Clock::duration(Each.Ticks);
    Text += fmt::format("{}{} {:.6f} s", Text.empty() ? "" : ", ", Each.Name,
                        Seconds.count());
    if (Each.Bytes)
      Text += fmt::format(" for {} bytes", Each.Bytes.load());
  }
  setSummaryLine("time", Text);
}

} // namespace

void startTiming() {
  if (options().Timing && !Stopwatch::IsOn.exchange(true))
    atSessionEnd(summarize);
}

void Stopwatch::start(uint64_t Bytes) {
  totalOf(Timed).Bytes += Bytes;
  Outer = Innermost;
  Innermost = this;
  Start = Clock::now();
}

void Stopwatch::stop() {
  Clock::rep Ticks = (Clock::now() - Start).count();
  totalOf(Timed).Ticks += Ticks;
  if (Outer)
    totalOf(Outer->Timed).Ticks -= Ticks;
  Innermost = Outer;
}

} // namespace acctwin::runtime
