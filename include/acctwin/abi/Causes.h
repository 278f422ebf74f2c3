// The calls by which generated code lets the runtime find a fault's cause.
//
// A traced twin is a twin that reports each access and each parallel iteration.
// Host.h has the calls of host code.
#pragma once
#include <cstdint>

namespace acctwin::abi {

inline constexpr char TraceSuffix[] = ".acctwin.trace";

/// An access or a directive in the source. Writable, and emitted once.
struct Statement {
  enum Flag : std::uint32_t {
    // Of an access.
    Writes = 1,
    Atomic = 2,
    Updates = 4,     ///< The read or the write of `x = x op e`.
    Copies = 8,      ///< Moves bytes, and computes nothing from them.
    InLibrary = 128, ///< In a system header; __acctwin_caller has the place.
    // Of a directive.
    Parallel = 16,
    Gangs = 32, ///< A gang loop of a `parallel` region, or of a routine.
    Lanes = 64, ///< Iterations that share a gang's data may run at once.
  };

  const char *File;
  const char *Text; ///< The line, without its indentation; may be empty.
  std::uint32_t Line;
  std::uint32_t Flags;
  std::uint32_t Number; ///< 0 at first; the runtime's own.
};

/// What a directive makes of a variable.
enum class Sharing : std::uint32_t {
  Shared,  ///< All iterations use one copy, or each gang's iterations do.
  Carried, ///< Each gang has a copy, which starts with the variable's value.
  Private, ///< Has no value until something sets it.
  Reduced,
};

} // namespace acctwin::abi

#pragma GCC visibility push(default)
extern "C" {

// Called by traced twins.

/// Comes before the access. \p Base is the pointer that was indexed. \p Value
/// is what a write of up to 8 bytes stores.
void __acctwin_trace_access(acctwin::abi::Statement *Access, void *Address,
                            void *Base, std::uint64_t Size,
                            std::uint64_t Value);
/// \p Counters names the counters of a loop nest, with commas between. \p Trips
/// is 0 if it is not known.
void __acctwin_trace_enter(acctwin::abi::Statement *Directive,
                           const char *Counters, std::uint64_t Trips);
/// Follows __acctwin_trace_enter. \p ElementSize is 0 for a scalar.
void __acctwin_trace_variable(const char *Name, void *Address,
                              std::uint64_t Size, std::uint64_t ElementSize,
                              acctwin::abi::Sharing How);
/// Comes at each test of a parallel loop, with its first three counters.
void __acctwin_trace_next(bool Runs, std::int64_t First, std::int64_t Second,
                          std::int64_t Third);
void __acctwin_trace_leave();

// Called by twins.

/// Gives the value that the region left in its own copy of the scalar that is
/// its argument number \p Index.
void __acctwin_twin_final(std::uint64_t Index, const void *Value);
}
#pragma GCC visibility pop
