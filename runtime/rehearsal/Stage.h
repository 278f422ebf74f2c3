// What a rehearsal's copy of the process works with. Its signal handlers may
// touch no page that could be protected, so they use neither the heap nor
// errno.
#pragma once

#include "runtime/rehearsal/Instruction.h"
#include "runtime/rehearsal/Rehearsal.h"

#include <csignal>
#include <span>

namespace acctwin::runtime {

inline constexpr uint64_t PageBytes = 4096;

struct LoggedAccess {
  Address At;
  uint64_t Size; ///< 0 if only the instruction can tell.
  bool IsWrite;
  /// It may have begun in the page before, which was open.
  bool MayBeTail = false;
  Address Counter = 0; ///< Where the instruction is.
  InstructionBytes Code{};
};

struct WatchedPage {
  Address Begin;
  uint32_t Steps = 0;
  bool IsOpen = false;
  bool IsSkimmed = false; ///< It stays open.
};

/// Lies in memory that the copy shares with the program, as its spans do.
struct Stage {
  std::span<WatchedPage> Pages; ///< In order.
  std::span<LoggedAccess> Log;
  std::span<std::byte> SignalStack;
  size_t Logged = 0;
  Rehearsal::End How = Rehearsal::End::Unknown;

  /// Null in the program itself.
  static inline Stage *Own = nullptr;
};

// In Stepping.cpp.

void handleTraps();
void logAccess(const LoggedAccess &Added);
/// Opens the pages that \p Within touches, or protects them again.
void setPagesOpen(Range Within, bool IsOpen);

// In Sandbox.cpp.

/// From now on, no system call has an effect outside the process.
void enterSandbox();
/// A system call that the sandbox lets through. Gives -errno for a failure.
int64_t ownSystemCall(int64_t Number, uint64_t First = 0, uint64_t Second = 0,
                      uint64_t Third = 0, uint64_t Fourth = 0,
                      uint64_t Fifth = 0);
[[noreturn]] void leaveStage(Rehearsal::End How);
/// On the signal stack, and in place of any handler of the program's.
void handleOnStage(int Signal, void (*Handler)(int, siginfo_t *, void *));

} // namespace acctwin::runtime
