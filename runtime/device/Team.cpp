// Starts libomp's threads, and gives them work other than gangs.
#include "runtime/device/Team.h"
#include "runtime/base/OwnThreads.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <omp.h>

namespace acctwin::runtime {
namespace {

using Clock = std::chrono::steady_clock;

/// How much more time kernels have lately spent beside their twins than on all
/// threads. An update that is lost does no harm.
std::atomic<Clock::rep> TimeApart = 0;

void startTeam(int Count) {
#pragma omp parallel num_threads(Count)
  {
    TeamMember Member;
  }
}

} // namespace

TeamMember::TeamMember() {
  if (omp_get_thread_num() > 0)
    markThreadAsOwn();
}

void addTimeApart(Clock::duration More) {
  constexpr Clock::rep Most =
      Clock::duration(std::chrono::milliseconds(2)).count();
  TimeApart.store(
      std::clamp(TimeApart.load(std::memory_order_relaxed) + More.count(),
                 -Most, Most),
      std::memory_order_relaxed);
}

void startOpenMp() {
  static std::once_flag Once;
  std::call_once(Once, [] {
    bool IsChosen =
        std::getenv("OMP_STACKSIZE") || std::getenv("KMP_STACKSIZE");
    kmp_set_stacksize_s(IsChosen ? kmp_get_stacksize_s() : ThreadStackSize);
  });
}

/// Each host thread or queue gets a team of its own from libomp.
int threadCount() {
  thread_local int Tried = 1;
  startOpenMp();
  int Count = std::min<int>(omp_get_max_threads(), MostThreads);
  if (Count > Tried && !omp_in_parallel()) {
    requireRoomForThreads(Count - Tried, kmp_get_stacksize_s());
    withoutProgramSignals(startTeam, Count);
    Tried = Count;
  }
  return Count;
}

bool areSidesApart(uint64_t Bytes) {
  constexpr uint64_t MostCached = 32 << 20;
  return TimeApart.load(std::memory_order_relaxed) > 0 && Bytes <= MostCached;
}

void runApart(const std::function<void()> &ForTwin,
              const std::function<void()> &ForKernel) {
#pragma omp parallel num_threads(threadCount())
  {
    TeamMember Member;
    if (omp_get_thread_num() == 0)
      ForTwin();
    if (omp_get_thread_num() == omp_get_num_threads() - 1)
      ForKernel();
  }
}

void runOnSide(Side Owner, uint64_t Bytes, const std::function<void()> &Work) {
  constexpr uint64_t FewBytes = 16 << 10;
  std::function<void()> Nothing = [] {};
  if (Bytes < FewBytes || !areSidesApart(Bytes))
    Work();
  else
    Owner == Side::Twin ? runApart(Work, Nothing) : runApart(Nothing, Work);
}

void runShares(size_t Count, const std::function<void(size_t)> &Work) {
#pragma omp parallel for num_threads(threadCount())
  for (size_t Share = 0; Share < Count; ++Share) {
    TeamMember Member;
    Work(Share);
  }
}

} // namespace acctwin::runtime
