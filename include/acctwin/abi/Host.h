// The calls by which host code lets the runtime keep its ledger.
//
// Host code reports the accesses that come near watched memory, the beginning
// and end of that memory, and its calls of code that has no such checks.
#pragma once
#include "acctwin/abi/Causes.h"

namespace acctwin::abi {

/// Each entry of `__acctwin_watched_pages` stands for the pages whose numbers
/// are equal modulo the size. Host code reports an access only if the entry has
/// one of WatchedAccessBits, and memory that begins or ends only if it is not
/// 0.
inline constexpr unsigned PageShift = 12;
inline constexpr std::uint64_t WatchedPageCount = 1 << 22;
inline constexpr std::uint32_t WatchedAccessBits = (1 << 20) - 1;
/// Only the first byte's page is looked up, for an access of up to this size.
inline constexpr std::uint64_t LongestGuardedAccess = 256;

/// A function that has checks begins with this, just before its entry. Its
/// entry, rounded down to CheckedAlignment, is therefore where this is.
inline constexpr std::uint64_t CheckedPrefix = 0x216e'6977'7463'6361;
inline constexpr std::uint64_t CheckedAlignment = 16;

/// A place where host code calls what may be a library. Writable.
struct LibrarySite {
  static constexpr unsigned MostArguments = 64;

  Statement *Where;
  const char *Name; ///< The symbol; empty for a call through a pointer.
  // These have a bit for each argument.
  std::uint64_t Pointers;
  std::uint64_t Descriptors; ///< Pointers to Fortran's descriptors.
  std::uint64_t Count;
  void *State; ///< Null at first; the runtime's own.
};

} // namespace acctwin::abi

#pragma GCC visibility push(default)
extern "C" {

extern std::uint32_t __acctwin_watched_pages[acctwin::abi::WatchedPageCount];
/// The user's latest call of a function in a system header that has checks.
extern __thread acctwin::abi::Statement *__acctwin_caller;
/// How many arguments of this thread's call __acctwin_host_receive has to see.
extern __thread std::uint32_t __acctwin_passing;

/// Each comes before the access.
void __acctwin_host_access(acctwin::abi::Statement *Access, const void *Address,
                           std::uint64_t Size);
/// \p Table is that of watched pages. It tells the optimiser that the call may
/// change the table.
void __acctwin_host_copy(acctwin::abi::Statement *Copy, const void *To,
                         const void *From, std::uint64_t Size,
                         std::uint32_t *Table);

/// The two halves of the copy of a struct that is passed by value as argument
/// number \p Index. \p Callee is null if it is known to have checks.
void __acctwin_host_pass(acctwin::abi::Statement *Call, const void *Callee,
                         const void *From, std::uint64_t Size,
                         std::uint64_t Index);
void __acctwin_host_receive(const void *To, std::uint64_t Size,
                            std::uint64_t Index);

void __acctwin_host_allocate(const void *Address, std::uint64_t Size);
/// Comes before the memory is freed.
void __acctwin_host_free(acctwin::abi::Statement *Call, const void *Address);
/// Says that the memory is leaving the stack.
void __acctwin_host_leave(acctwin::abi::Statement *Return, const void *Address,
                          std::uint64_t Size);

/// Comes before the call. Integers among \p Arguments are widened with their
/// sign; what is neither that nor a pointer is 0. Unless the result is null,
/// __acctwin_library_end must get it when the call returns.
void *__acctwin_library_begin(acctwin::abi::LibrarySite *Site,
                              const void *Callee,
                              const std::uint64_t *Arguments);
void __acctwin_library_end(void *Pending, std::uint64_t Result);
}
#pragma GCC visibility pop
