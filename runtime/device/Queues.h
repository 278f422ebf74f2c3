// A device's activity queues (OpenACC 3.3, 2.16).
#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <span>

namespace acctwin::runtime {

/// Runs tasks in order on a thread of its own, which starts with the first.
/// Thread-safe, and never destroyed once it has had a task.
class Queue {
public:
  /// Blocks while the queue is very long.
  void push(std::function<void()> Task);
  /// Waits for the tasks that were pushed before the call.
  void wait();
  bool isIdle();
  /// Makes later tasks wait for those that are now in \p Other.
  void waitLaterFor(Queue &Other);

private:
  void start();
  [[noreturn]] void serve();
  void waitUntil(uint64_t Count);

  std::mutex Mutex;
  std::condition_variable Arrival;
  std::condition_variable Progress;
  std::deque<std::function<void()>> Tasks;
  uint64_t Pushed = 0;
  uint64_t Finished = 0;
};

/// Runs \p Task on \p On, or at once if that is null.
template <class Function> void submit(Queue *On, Function &&Task) {
  if (On)
    On->push(std::forward<Function>(Task));
  else
    Task();
}

/// Queue numbers share a few threads, as the standard allows.
class Queues {
public:
  Queue &operator[](uint64_t Number) { return All[Number % All.size()]; }
  std::span<Queue> all() { return All; }
  void wait();
  bool areIdle();
  /// Forgets the threads, which a forked child lacks.
  void resumeChild();

private:
  std::array<Queue, 13> All;
};

} // namespace acctwin::runtime
