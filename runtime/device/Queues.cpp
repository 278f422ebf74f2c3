// The threads behind activity queues.
#include "runtime/device/Queues.h"
#include "runtime/base/OwnThreads.h"
#include "runtime/base/RuntimeScope.h"

#include <algorithm>
#include <memory>

namespace acctwin::runtime {

constexpr size_t MostWaitingTasks = 4096;

void Queue::start() {
  startOwnThread([](void *Self) { static_cast<Queue *>(Self)->serve(); }, this,
                 "an async queue");
}

void Queue::serve() {
  RuntimeScope Inside;
  std::unique_lock Lock(Mutex);
  for (;;) {
    Arrival.wait(Lock, [&] { return !Tasks.empty(); });
    std::function<void()> Task = std::move(Tasks.front());
    Tasks.pop_front();
    Lock.unlock();
    Task();
    Task = nullptr; // Frees device memory before anyone sees the task as done.
    Lock.lock();
    ++Finished;
    Progress.notify_all();
  }
}

void Queue::push(std::function<void()> Task) {
  std::unique_lock Lock(Mutex);
  Progress.wait(Lock, [&] { return Tasks.size() < MostWaitingTasks; });
  Tasks.push_back(std::move(Task));
  if (Pushed++ == 0)
    start();
  Arrival.notify_one();
}

void Queue::waitUntil(uint64_t Count) {
  std::unique_lock Lock(Mutex);
  Progress.wait(Lock, [&] { return Finished >= Count; });
}

void Queue::wait() {
  std::unique_lock Lock(Mutex);
  Progress.wait(Lock, [this, Count = Pushed] { return Finished >= Count; });
}

bool Queue::isIdle() {
  std::scoped_lock Lock(Mutex);
  return Finished == Pushed;
}

void Queue::waitLaterFor(Queue &Other) {
  std::unique_lock Lock(Other.Mutex);
  uint64_t Count = Other.Pushed;
  if (&Other == this || Other.Finished == Count)
    return;
  Lock.unlock();
  push([&Other, Count] { Other.waitUntil(Count); });
}

void Queues::wait() { std::ranges::for_each(All, &Queue::wait); }

void Queues::resumeChild() {
  // The old ones cannot be destroyed, as their threads seem to wait on them.
  for (Queue &Each : All)
    std::construct_at(&Each);
}

bool Queues::areIdle() { return std::ranges::all_of(All, &Queue::isIdle); }

} // namespace acctwin::runtime
