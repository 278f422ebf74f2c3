// The handler of synchronous signals.
#include "runtime/device/Signals.h"
#include "runtime/device/Context.h"
#include "runtime/device/RunningRegion.h"

#include <csignal>
#include <mutex>
#include <utility>

namespace acctwin::runtime {
namespace {

constexpr std::array Signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
std::array<struct sigaction, NSIG> Previous;
thread_local const FaultGuard *Guard = nullptr;

void handle(int Signal, siginfo_t *Info, void *State) {
  bool WasSent = Info->si_code <= 0;
  Address At = addressOf(Info->si_addr);
  if (Guard && !WasSent && Guard->Memory.contains(At))
    Guard->Fail(At);
  if (const Context *Thread = Context::Current)
    Thread->Call.Owner->explainFault(
        *Thread, Signal, WasSent ? std::nullopt : std::optional(At));
  const struct sigaction &Next = Previous[Signal];
  if (Next.sa_handler == SIG_DFL || Next.sa_handler == SIG_IGN) {
    // On return, the instruction faults again.
    sigaction(Signal, &Next, nullptr);
    if (WasSent)
      raise(Signal);
  } else if (Next.sa_flags & SA_SIGINFO) {
    Next.sa_sigaction(Signal, Info, State);
  } else {
    Next.sa_handler(Signal);
  }
}

void installHandlers() {
  struct sigaction Action{};
  Action.sa_sigaction = handle;
  // The handler jumps out of a twin, and so must leave the signal unblocked.
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (int Signal : Signals)
    sigaction(Signal, &Action, &Previous[Signal]);
}

/// Lets the handler run when the thread's own stack is full.
class SignalStack {
public:
  SignalStack() {
    stack_t Stack{};
    if (sigaltstack(nullptr, &Stack) || !(Stack.ss_flags & SS_DISABLE))
      return;
    constexpr size_t Size = 256 << 10;
    Memory = std::make_unique_for_overwrite<std::byte[]>(Size);
    Stack = {.ss_sp = Memory.get(), .ss_flags = 0, .ss_size = Size};
    sigaltstack(&Stack, nullptr);
  }
  ~SignalStack() {
    stack_t None{.ss_flags = SS_DISABLE};
    if (Memory && sigaltstack(&None, nullptr))
      std::ignore = Memory.release(); // The thread is running on it.
  }

private:
  std::unique_ptr<std::byte[]> Memory;
};

} // namespace

FaultGuard::FaultGuard(Range Memory, std::function<void(Address)> Fail)
    : Memory(Memory), Fail(std::move(Fail)) {
  catchFaultsOnThisThread();
  Guard = this;
}
FaultGuard::~FaultGuard() { Guard = nullptr; }

void catchFaultsOnThisThread() {
  static std::once_flag Once;
  thread_local bool Done = false;
  if (std::exchange(Done, true))
    return;
  std::call_once(Once, installHandlers);
  thread_local SignalStack Stack;
}

} // namespace acctwin::runtime
