// Shares gangs among libomp's threads.
#include "runtime/device/Gangs.h"
#include "runtime/device/Partials.h"
#include "runtime/device/Team.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <omp.h>
#include <thread>

namespace acctwin::runtime {
namespace {

using Clock = std::chrono::steady_clock;

/// Batches of consecutive gangs are the unit of scheduling and of reduction
/// order, so results do not depend on the number of threads.
constexpr uint64_t MostBatches = uint64_t(2) * MostThreads;
/// Less work than this is not worth waking other threads for.
constexpr std::chrono::microseconds TinyWork(30);

/// Whether the kernel's last run was worth threads. Kernels may share an entry.
std::atomic<bool> &wasLarge(abi::RegionFunction Kernel) {
  static std::array<std::atomic<bool>, 1021> Table;
  return Table[reinterpret_cast<Address>(Kernel) / 16 % Table.size()];
}

/// The batches of \p Half for the thread at \p Place from the bottom.
Range shareOf(Range Half, int Place) {
  int Threads = omp_get_num_threads();
  return Range{Half.size() * Place / Threads,
               Half.size() * (Place + 1) / Threads}
      .shifted(Half.Begin);
}

class Schedule {
public:
  Schedule(const KernelCall &Call, Side Running)
      : Call(Call), Running(Running), Gangs(Call.Gangs.size()),
        Batches(std::min(Gangs, MostBatches)) {}

  void run();
  /// Runs batches that no other thread has taken. Returns how long that took.
  Clock::duration takeBatches();

private:
  void runBatch(Context &Thread, uint64_t Batch);
  uint64_t runWhileTiny();
  bool runOnThreads(uint64_t Remaining);
  bool runBesideOtherWork();

  const KernelCall &Call;
  Side Running;
  uint64_t Gangs;
  uint64_t Batches;
  std::array<Partials, MostBatches> Results;
  std::atomic<uint64_t> Taken = 0, Done = 0; ///< By takeBatches().
};

/// A team in which one thread runs a `kernels` region, and others help with its
/// loops whenever they are free.
class Crew {
public:
  /// Null unless this thread is the one that runs the region.
  static inline thread_local Crew *Led = nullptr;

  void run(const KernelCall &Call, Side Running);
  void share(Schedule &Loop);

private:
  void help();

  std::atomic<Schedule *> Open = nullptr;
  std::atomic<int> Helpers = 0;
  std::atomic<bool> HasEnded = false;
};

void Crew::run(const KernelCall &Call, Side Running) {
#pragma omp parallel num_threads(threadCount())
  {
    TeamMember Member;
    if (omp_get_thread_num() == 0)
      (*Call.Meanwhile)();
    if (omp_get_thread_num() == omp_get_num_threads() - 1) {
      Context Thread(Call, Running);
      Led = this;
      Call.Kernel(Call.Arguments);
      Led = nullptr;
      HasEnded = true;
    }
    while (!HasEnded)
      help();
  }
}

void Crew::share(Schedule &Loop) {
  Led = nullptr;
  Open = &Loop;
  Loop.takeBatches();
  Open = nullptr;
  while (Helpers)
    std::this_thread::yield();
  Led = this;
}

void Crew::help() {
  if (Open) {
    ++Helpers;
    if (Schedule *Loop = Open)
      Loop->takeBatches();
    --Helpers;
  }
  std::this_thread::yield();
}

void Schedule::runBatch(Context &Thread, uint64_t Batch) {
  const auto &Counts = Call.Gangs.Counts;
  Thread.Pending = &Results[Batch];
  uint64_t First = Gangs * Batch / Batches;
  for (uint64_t Gang = Gangs * (Batch + 1) / Batches; Gang-- > First;) {
    if (Counts[0] == Gangs)
      Thread.Index[0] = Gang;
    else
      Thread.Index = {Gang % Counts[0], Gang / Counts[0] % Counts[1],
                      Gang / Counts[0] / Counts[1]};
    Call.Kernel(Call.Arguments);
  }
}

/// Runs batches on this thread, from the last down, until the rest look worth
/// sharing. Returns how many are left.
uint64_t Schedule::runWhileTiny() {
  Context Thread(Call, Running);
  Clock::time_point Start = Clock::now();
  for (uint64_t Done = 1; Done <= Batches; ++Done) {
    runBatch(Thread, Batches - Done);
    if (std::has_single_bit(Done) &&
        (Clock::now() - Start) * (Batches - Done) > TinyWork * Done)
      return Batches - Done;
  }
  return 0;
}

/// Runs the first \p Remaining batches. Returns whether that was worth it.
bool Schedule::runOnThreads(uint64_t Remaining) {
  uint64_t Middle = std::min(Batches / 2, Remaining);
  int Threads = std::min(threadCount(), static_cast<int>(Batches + 1) / 2);
  std::atomic<Clock::rep> Work = 0;
#pragma omp parallel num_threads(Threads)
  {
    TeamMember Member;
    Context Thread(Call, Running);
    auto RunShare = [&](Range Half) {
      Clock::time_point Start = Clock::now();
      Range Own =
          shareOf(Half, omp_get_num_threads() - 1 - omp_get_thread_num());
      for (uint64_t Batch = Own.End; Batch-- > Own.Begin;)
        runBatch(Thread, Batch);
      Work += (Clock::now() - Start).count();
    };
    RunShare({Middle, Remaining});
#pragma omp barrier
    RunShare({0, Middle});
  }
  addTimeApart(-Clock::duration(Work));
  return Clock::duration(Work) > TinyWork;
}

Clock::duration Schedule::takeBatches() {
  uint64_t UpperHalf = Batches - Batches / 2;
  Context Thread(Call, Running);
  Clock::time_point Start = Clock::now();
  for (uint64_t Turn = Taken++; Turn < Batches; Turn = Taken++) {
    while (Turn >= UpperHalf && Done < UpperHalf)
      std::this_thread::yield();
    runBatch(Thread, Batches - 1 - Turn);
    ++Done;
  }
  return Clock::now() - Start;
}

/// As runOnThreads(), for all batches. This thread does Call.Meanwhile first,
/// so threads take batches as they come, and no barrier waits for it.
bool Schedule::runBesideOtherWork() {
  std::atomic<Clock::rep> Work = 0;
#pragma omp parallel num_threads(threadCount())
  {
    TeamMember Member;
    if (omp_get_thread_num() == 0)
      (*Call.Meanwhile)();
    Work += takeBatches().count();
  }
  return Clock::duration(Work) > TinyWork;
}

void Schedule::run() {
  std::atomic<bool> &Large = wasLarge(Call.Kernel);
  if (Crew::Led)
    Crew::Led->share(*this);
  else if (Call.Meanwhile)
    Large.store(runBesideOtherWork(), std::memory_order_relaxed);
  else if (uint64_t Remaining =
               Large.load(std::memory_order_relaxed) ? Batches : runWhileTiny())
    Large.store(runOnThreads(Remaining), std::memory_order_relaxed);
  Context Thread(Call, Running);
  for (uint64_t Batch = 0; Batch < Batches; ++Batch)
    Results[Batch].fold();
}

} // namespace

void runGangsRising(uint64_t Gangs, int Threads,
                    const std::function<void(int, Range)> &Work) {
  uint64_t Batches = std::min(Gangs, MostBatches);
#pragma omp parallel num_threads(Threads)
  {
    TeamMember Member;
    auto RunShare = [&](Range Half) {
      if (Range Own = shareOf(Half, omp_get_thread_num()); !Own.empty())
        Work(omp_get_thread_num(),
             {Gangs * Own.Begin / Batches, Gangs * Own.End / Batches});
    };
    RunShare({0, Batches / 2});
#pragma omp barrier
    RunShare({Batches / 2, Batches});
  }
}

void runGangs(const KernelCall &Call, Side Running) {
  if (Call.Meanwhile) {
    Clock::time_point Start = Clock::now();
    Call.Gangs.size() > 1 ? Schedule(Call, Running).run()
                          : Crew().run(Call, Running);
    if (threadCount() > 1)
      addTimeApart(Clock::now() - Start);
  } else if (Call.Gangs.size() > 1) {
    Schedule(Call, Running).run();
  } else {
    Context Thread(Call, Running);
    Call.Kernel(Call.Arguments);
  }
}

} // namespace acctwin::runtime
