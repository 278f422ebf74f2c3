// A process lives until its last thread ends, and ours never do.
#include "runtime/base/OwnThreads.h"
#include "lib/session/Session.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fmt/core.h>
#include <fstream>
#include <pthread.h>
#include <set>
#include <shared_mutex>
#include <thread>
#include <unistd.h>
#include <utility>

namespace acctwin::runtime {
namespace {

struct Marked {
  std::mutex Mutex;
  std::set<pid_t> Threads;
};
/// A forked child starts afresh.
std::atomic<Marked *> Own;
thread_local bool IsMarked = false;

/// Those that no thread causes, and that are so meant for the program.
sigset_t programSignals() {
  sigset_t All;
  sigfillset(&All);
  for (int Signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT,
                     SIGPROF, SIGPIPE})
    sigdelset(&All, Signal);
  return All;
}

/// Returns an error number, or 0.
int createThread(pthread_t &Thread, void *(*Body)(void *), void *Argument,
                 size_t StackSize) {
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstacksize(&Attributes, StackSize);
  sigset_t Blocked = programSignals();
  pthread_attr_setsigmask_np(&Attributes, &Blocked);
  int Failure = pthread_create(&Thread, &Attributes, Body, Argument);
  pthread_attr_destroy(&Attributes);
  return Failure;
}

/// The main thread stays in the list, as a zombie.
bool hasEnded(const std::filesystem::path &Task) {
  std::string Line;
  std::getline(std::ifstream(Task / "stat"), Line);
  return Line.substr(Line.rfind(')') + 1).starts_with(" Z");
}

std::set<pid_t> listThreads() {
  std::set<pid_t> Threads;
  std::error_code Ignored;
  for (const auto &Task :
       std::filesystem::directory_iterator("/proc/self/task", Ignored))
    Threads.insert(std::stoi(Task.path().filename()));
  return Threads;
}

bool onlyOwnThreadsRemain() {
  if (!hasEnded(fmt::format("/proc/self/task/{}", getpid())))
    return false;
  std::set<pid_t> Threads = listThreads();
  // A thread that starts another and ends may be missed by one listing.
  if (Threads != listThreads())
    return false;
  Threads.erase(getpid());
  std::scoped_lock Lock(Own.load()->Mutex);
  return std::ranges::includes(Own.load()->Threads, Threads);
}

void awaitLastThread(void *) {
  while (!onlyOwnThreadsRemain())
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  std::exit(0);
}

/// A key's destructor runs in pthread_exit(), and not in exit().
void watchMainThread() {
  static const pthread_key_t Key = [] {
    pthread_key_t Made = 0;
    pthread_key_create(&Made, [](void *) {
      startOwnThread(awaitLastThread, nullptr, "ending the process");
    });
    return Made;
  }();
  Own = new Marked;
  IsMarked = false;
  if (gettid() == getpid())
    pthread_setspecific(Key, &Key);
}

[[gnu::constructor]] void watchProcess() {
  watchMainThread();
  pthread_atfork(nullptr, nullptr, watchMainThread);
}

} // namespace

void markThreadAsOwn() {
  if (std::exchange(IsMarked, true))
    return;
  sigset_t Blocked = programSignals();
  pthread_sigmask(SIG_BLOCK, &Blocked, nullptr);
  std::scoped_lock Lock(Own.load()->Mutex);
  Own.load()->Threads.insert(gettid());
}

void withoutProgramSignals(void (*Start)(int), int Count) {
  sigset_t Blocked = programSignals(), Earlier;
  pthread_sigmask(SIG_BLOCK, &Blocked, &Earlier);
  Start(Count);
  pthread_sigmask(SIG_SETMASK, &Earlier, nullptr);
}

void startOwnThread(void (*Body)(void *), void *Argument, const char *Purpose) {
  using Call = std::pair<void (*)(void *), void *>;
  auto Run = [](void *Given) -> void * {
    auto [Function, Data] = *std::unique_ptr<Call>(static_cast<Call *>(Given));
    markThreadAsOwn();
    Function(Data);
    return nullptr;
  };
  pthread_t Thread;
  if (int Failure =
          createThread(Thread, Run, new Call(Body, Argument), ThreadStackSize))
    failTool(
        fmt::format("cannot start a thread for {}: {}; the run is short of "
                    "memory or processes",
                    Purpose, std::strerror(Failure)));
  pthread_detach(Thread);
}

void requireRoomForThreads(int Count, size_t StackSize) {
  std::shared_mutex Gate;
  auto Pass = [](void *Closed) -> void * {
    std::shared_lock Lock(*static_cast<std::shared_mutex *>(Closed));
    return nullptr;
  };
  std::vector<pthread_t> Started;
  Started.reserve(Count);
  int Failure = 0;
  Gate.lock();
  while (!Failure && std::ssize(Started) < Count) {
    pthread_t Thread;
    Failure = createThread(Thread, Pass, &Gate, StackSize);
    if (!Failure)
      Started.push_back(Thread);
  }
  Gate.unlock();
  for (pthread_t Thread : Started)
    pthread_join(Thread, nullptr);
  if (Failure)
    failTool(fmt::format(
        "cannot start {} threads with stacks of {} MiB: the run is short of "
        "memory or processes; lower OMP_NUM_THREADS or OMP_STACKSIZE",
        Count + 1, StackSize >> 20));
}

} // namespace acctwin::runtime
