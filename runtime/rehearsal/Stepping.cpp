// In a rehearsal's copy: logs each access to a protected page, opens the page
// for that one instruction, and protects it again.
#include "runtime/rehearsal/Stage.h"

#include <algorithm>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <ucontext.h>

namespace acctwin::runtime {
namespace {

/// Until the log has ExactSteps, a page gets enough steps to update each of its
/// floats. After that its first few accesses stand for the rest.
constexpr size_t ExactSteps = 8192;
constexpr uint32_t StepsOfExactPage = 2100, StepsOfSkimmedPage = 4;
constexpr time_t MostSeconds = 2;

constexpr greg_t TrapFlag = 0x100, WriteFault = 2;

/// The pages that are open for the instruction at hand. A gather needs many.
std::array<Address, 64> Opened;
size_t OpenedCount = 0;

greg_t *registersOf(void *Context) {
  return static_cast<ucontext_t *>(Context)->uc_mcontext.gregs;
}

std::span<WatchedPage> pagesIn(Range Within) {
  std::span<WatchedPage> All = Stage::Own->Pages;
  auto From = [&](Address Point) {
    return std::ranges::lower_bound(All, Point, {}, &WatchedPage::Begin);
  };
  return {From(Within.Begin - Within.Begin % PageBytes), From(Within.End)};
}

WatchedPage *pageOf(Address At) {
  std::span<WatchedPage> Found = pagesIn({At, At + 1});
  return Found.empty() ? nullptr : Found.data();
}

/// `rep movs` and `rep stos` would trap for each element. Does the work of one,
/// and returns whether \p Code is one.
[[clang::no_sanitize("address")]] bool
emulateString(const InstructionBytes &Code, greg_t *Registers) {
  constexpr uint8_t Repeat = 0xf3, Wide = 0x48, Moves = 0xa4, Stores = 0xaa;
  size_t Length = Code[1] == Wide ? 3 : 2;
  uint8_t Operation = Code[Length - 1] & ~1;
  if (Code[0] != Repeat || (Operation != Moves && Operation != Stores))
    return false;
  uint64_t Unit = !(Code[Length - 1] & 1) ? 1 : Code[1] == Wide ? 8 : 4;
  uint64_t Size = Unit * Registers[REG_RCX];
  Range To = rangeOf(pointerTo(Registers[REG_RDI]), Size), From;
  if (Operation == Moves) {
    From = rangeOf(pointerTo(Registers[REG_RSI]), Size);
    logAccess({From.Begin, Size, false});
    Registers[REG_RSI] += Size;
  }
  logAccess({To.Begin, Size, true});
  setPagesOpen(From, true);
  setPagesOpen(To, true);
  auto *Target = static_cast<volatile uint8_t *>(pointerTo(To.Begin));
  auto *Source = static_cast<uint8_t *>(pointerTo(From.Begin));
  for (uint64_t I = 0; I < Size; ++I)
    Target[I] = Source ? Source[I] : Registers[REG_RAX] >> 8 * (I & (Unit - 1));
  setPagesOpen(From, false);
  setPagesOpen(To, false);
  Registers[REG_RDI] += Size;
  Registers[REG_RCX] = 0;
  Registers[REG_RIP] += Length;
  return true;
}

[[clang::no_sanitize("address")]] void onFault(int, siginfo_t *Info,
                                               void *Context) {
  greg_t *Registers = registersOf(Context);
  Address At = addressOf(Info->si_addr);
  WatchedPage *Page = pageOf(At);
  if (!Page || Page->IsOpen || OpenedCount == Opened.size())
    leaveStage(Rehearsal::End::Unknown);
  WatchedPage *Before = pageOf(At - 1);
  LoggedAccess Seen{At, 0, (Registers[REG_ERR] & WriteFault) != 0,
                    Before && Before->IsOpen, Address(Registers[REG_RIP])};
  __builtin_memcpy_inline(Seen.Code.data(), pointerTo(Seen.Counter),
                          sizeof Seen.Code);
  if (emulateString(Seen.Code, Registers))
    return;
  logAccess(Seen);
  setPagesOpen({At, At + 1}, true);
  Page->IsSkimmed =
      ++Page->Steps >=
      (Stage::Own->Logged < ExactSteps ? StepsOfExactPage : StepsOfSkimmedPage);
  Opened[OpenedCount++] = At;
  Registers[REG_EFL] |= TrapFlag;
}

void onStep(int, siginfo_t *, void *Context) {
  if (!OpenedCount)
    leaveStage(Rehearsal::End::Unknown);
  for (; OpenedCount; --OpenedCount)
    setPagesOpen({Opened[OpenedCount - 1], Opened[OpenedCount - 1] + 1}, false);
  registersOf(Context)[REG_EFL] &= ~TrapFlag;
}

} // namespace

void logAccess(const LoggedAccess &Added) {
  Stage &Own = *Stage::Own;
  if (Own.Logged == Own.Log.size())
    leaveStage(Rehearsal::End::Unknown);
  Own.Log[Own.Logged++] = Added;
}

void setPagesOpen(Range Within, bool IsOpen) {
  Range Run;
  auto Flush = [&] {
    if (!Run.empty())
      ownSystemCall(SYS_mprotect, Run.Begin, Run.size(),
                    IsOpen ? PROT_READ | PROT_WRITE : PROT_NONE);
  };
  for (WatchedPage &Page : pagesIn(Within)) {
    if (Page.IsSkimmed)
      continue;
    Page.IsOpen = IsOpen;
    if (Page.Begin != Run.End) {
      Flush();
      Run.Begin = Page.Begin;
    }
    Run.End = Page.Begin + PageBytes;
  }
  Flush();
}

void handleTraps() {
  handleOnStage(SIGSEGV, onFault);
  handleOnStage(SIGTRAP, onStep);
  for (int Signal : {SIGBUS, SIGFPE, SIGILL, SIGPROF})
    handleOnStage(Signal, [](int, siginfo_t *, void *) {
      leaveStage(Rehearsal::End::Unknown);
    });
  itimerval Limit{.it_value = {MostSeconds, 0}};
  ownSystemCall(SYS_setitimer, ITIMER_PROF, addressOf(&Limit));
}

} // namespace acctwin::runtime
