// Stands between the kernel and the program's signal handlers. Blocking signals
// instead would cost each directive two system calls.
#include "runtime/base/RuntimeScope.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace acctwin::runtime {
namespace {

using Action = struct sigaction;

constexpr time_t LongestWaitSeconds = 1;
constexpr uint32_t TimeIsUp = 1;
/// Later signals are real-time ones, whose queue we could not keep.
constexpr int SignalCount = 32;

/// What the program asked for, where relay() is installed in its place.
std::array<Action, SignalCount> Wanted;
std::array<siginfo_t, SignalCount> Held;

/// A fault cannot wait, and a profiler must see where the thread is.
bool canWait(int Signal) {
  for (int Urgent :
       {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGPROF})
    if (Signal == Urgent)
      return false;
  return Signal > 0 && Signal < SignalCount;
}

/// The next library's function: the C library's, or another wrapper's.
template <class Function> Function *next(const char *Name) {
  return reinterpret_cast<Function *>(dlsym(RTLD_NEXT, Name));
}

int systemAction(int Signal, const Action *New, Action *Old) {
  static auto *const Next = next<decltype(sigaction)>("sigaction");
  return Next(Signal, New, Old);
}

} // namespace

struct SignalRelay {
  static void relay(int Signal, siginfo_t *Info, void *Machine);
  static void hold(int Signal, const siginfo_t &Info);
  static void deliver(int Signal, siginfo_t *Info, void *Machine);
  static void resend(uint32_t Signals);
  static int install(int Signal, const Action *New, Action *Old);
};

void SignalRelay::hold(int Signal, const siginfo_t &Info) {
  RuntimeScope::State &Own = RuntimeScope::Own;
  Held[Signal] = Info;
  if (Wanted[Signal].sa_flags & SA_RESETHAND)
    install(Signal, &Wanted[Signal], nullptr);
  if (Own.Waiting.fetch_or(1U << Signal))
    return;
  // The C library's timer_create() may not be called from a handler.
  sigevent Reminder{.sigev_value = {.sival_ptr = &Own},
                    .sigev_signo = Signal,
                    .sigev_notify = SIGEV_THREAD_ID};
  Reminder._sigev_un._tid = gettid();
  itimerspec Delay{.it_value = {.tv_sec = LongestWaitSeconds}};
  Own.Timer = -1;
  if (syscall(SYS_timer_create, CLOCK_MONOTONIC, &Reminder, &Own.Timer) == 0)
    syscall(SYS_timer_settime, Own.Timer, 0, &Delay, nullptr);
}

void SignalRelay::resend(uint32_t Signals) {
  for (int Signal = 1; Signal < SignalCount; ++Signal)
    if (Signals >> Signal & 1)
      syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), Signal, &Held[Signal]);
}

void SignalRelay::deliver(int Signal, siginfo_t *Info, void *Machine) {
  RuntimeScope::State &Own = RuntimeScope::Own;
  bool WasInterrupted = std::exchange(Own.IsInterrupted, Own.Depth > 0);
  bool WasInHandler = std::exchange(Own.IsInHandler, true);
  if (Wanted[Signal].sa_flags & SA_SIGINFO)
    Wanted[Signal].sa_sigaction(Signal, Info, Machine);
  else
    Wanted[Signal].sa_handler(Signal);
  Own.IsInterrupted = WasInterrupted;
  Own.IsInHandler = WasInHandler;
}

void SignalRelay::relay(int Signal, siginfo_t *Info, void *Machine) {
  RuntimeScope::State &Own = RuntimeScope::Own;
  bool IsReminder = Info->si_code == SI_TIMER && Info->si_ptr == &Own;
  if (!IsReminder && (Own.Depth == 0 || Own.Waiting & TimeIsUp))
    return deliver(Signal, Info, Machine);
  int ProgramErrno = errno;
  if (!IsReminder) {
    hold(Signal, *Info);
  } else {
    if (Wanted[Signal].sa_flags & SA_RESETHAND)
      install(Signal, &Wanted[Signal], nullptr);
    if (Own.Depth > 0 && Own.Waiting)
      resend(Own.Waiting.exchange(TimeIsUp));
  }
  errno = ProgramErrno;
}

int SignalRelay::install(int Signal, const Action *New, Action *Old) {
  if (!canWait(Signal))
    return systemAction(Signal, New, Old);
  Action Earlier = Wanted[Signal], Relayed;
  if (New && New->sa_handler != SIG_DFL && New->sa_handler != SIG_IGN &&
      New->sa_sigaction != relay) {
    Wanted[Signal] = Relayed = *New;
    Relayed.sa_sigaction = relay;
    Relayed.sa_flags |= SA_SIGINFO;
    New = &Relayed;
  }
  int Result = systemAction(Signal, New, Old);
  if (Result == 0 && Old && Old->sa_sigaction == relay) {
    Old->sa_sigaction = Earlier.sa_sigaction;
    Old->sa_flags &= Earlier.sa_flags | ~SA_SIGINFO;
  }
  return Result;
}

void RuntimeScope::release() {
  int ProgramErrno = errno;
  syscall(SYS_timer_delete, Own.Timer);
  SignalRelay::resend(Own.Waiting.exchange(0));
  errno = ProgramErrno;
}

/// Lets \p Next choose the flags, and then puts the relay in between.
static sighandler_t installSimple(decltype(signal) *Next, int Signal,
                                  sighandler_t Handler) {
  Action Earlier{}, Chosen{};
  if (!canWait(Signal) || sigaction(Signal, nullptr, &Earlier) != 0)
    return Next(Signal, Handler);
  if (Next(Signal, Handler) == SIG_ERR)
    return SIG_ERR;
  sigaction(Signal, nullptr, &Chosen);
  sigaction(Signal, &Chosen, nullptr);
  return Earlier.sa_handler;
}

} // namespace acctwin::runtime

using namespace acctwin::runtime;

// These take the place of the C library's. In strict ISO C, signal() is the
// third.
// NOLINTBEGIN(readability-identifier-naming)
[[gnu::visibility("default")]] int sigaction(int Signal, const Action *New,
                                             Action *Old) noexcept {
  return SignalRelay::install(Signal, New, Old);
}

[[gnu::visibility("default")]] sighandler_t
signal(int Signal, sighandler_t Handler) noexcept {
  static auto *const Next = next<decltype(signal)>("signal");
  return installSimple(Next, Signal, Handler);
}

[[gnu::visibility("default")]] sighandler_t
__sysv_signal(int Signal, sighandler_t Handler) noexcept {
  static auto *const Next = next<decltype(signal)>("__sysv_signal");
  return installSimple(Next, Signal, Handler);
}
// NOLINTEND(readability-identifier-naming)
