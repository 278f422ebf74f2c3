// A timer's signal edits the interrupted state, so nothing has to be unwound.
#include "runtime/twin/RoundingMode.h"

#include <mutex>
#include <unistd.h>

namespace acctwin::runtime {

/// Programs take real-time signals from the lowest up, and debuggers the last.
static int timerSignal() { return SIGRTMAX - 5; }

static void roundToNearest(int, siginfo_t *Info, void *State) {
  if (Info->si_code != SI_TIMER)
    return;
  constexpr unsigned X87Mode = 3 << 10, SseMode = 3 << 13;
  fpregset_t Registers = static_cast<ucontext_t *>(State)->uc_mcontext.fpregs;
  Registers->cwd &= ~X87Mode;
  Registers->mxcsr &= ~SseMode;
  static_cast<Noise *>(Info->si_value.sival_ptr)->stop();
}

static void installHandler() {
  struct sigaction Action{};
  Action.sa_sigaction = roundToNearest;
  Action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
  sigaction(timerSignal(), &Action, nullptr);
}

RoundingMode::RoundingMode(const std::fenv_t &Program, std::optional<int> Mode,
                           std::chrono::nanoseconds Patience, Noise &Errors) {
  static std::once_flag Once;
  std::call_once(Once, installHandler);
  sigset_t Own;
  sigemptyset(&Own);
  sigaddset(&Own, timerSignal());
  pthread_sigmask(SIG_UNBLOCK, &Own, &Blocked);

  sigevent Event{};
  Event.sigev_notify = SIGEV_THREAD_ID;
  Event.sigev_signo = timerSignal();
  Event.sigev_value.sival_ptr = &Errors;
  Event._sigev_un._tid = gettid();
  if (timer_t Made; !timer_create(CLOCK_THREAD_CPUTIME_ID, &Event, &Made)) {
    constexpr long PerSecond = 1'000'000'000;
    // It repeats, since a maths function may put back the mode that it found.
    itimerspec When{.it_interval = {0, PerSecond / 100},
                    .it_value = {Patience.count() / PerSecond,
                                 Patience.count() % PerSecond}};
    timer_settime(Made, 0, &When, nullptr);
    Timer = Made;
  }

  std::fegetenv(&Outer);
  std::fesetenv(&Program);
  std::fenv_t Trapping;
  std::feholdexcept(&Trapping);
  if (Mode)
    std::fesetround(*Mode);
}

RoundingMode::~RoundingMode() {
  if (Timer)
    timer_delete(*Timer);
  pthread_sigmask(SIG_SETMASK, &Blocked, nullptr);
  std::fesetenv(&Outer);
}

} // namespace acctwin::runtime
