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
    Updates = 4,        ///< The read or the write of `x = x op e`.
    Copies = 8,         ///< Moves bytes, and computes nothing from them.
    InLibrary = 128,    ///< In a system header; __acctwin_caller has the place.
    Constant = 1 << 12, ///< Stores a value that the source spells out.
    Moves = 1 << 16,    ///< Stores what was loaded, as it is.
    // Of a directive.
    Parallel = 16,
    Gangs = 32,        ///< A gang loop of a `parallel` region, or of a routine.
    Lanes = 64,        ///< Iterations that share a gang's data may run at once.
    Workers = 1 << 13, ///< Its iterations are dealt to workers,
    Vectors = 1 << 14, ///< and to vector lanes.
    Proved = 1 << 15,  ///< Free of races, unless its arguments overlap.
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
  Local,   ///< The same, for a function's own variable.
  Reduced,
  Assumed, ///< Reduced, though neither a clause nor the standard says so.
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
/// Follows __acctwin_trace_enter. \p ElementSize is 0 for a scalar. \p Offset
/// is where the section at \p Address begins in its array.
void __acctwin_trace_variable(const char *Name, void *Address,
                              std::uint64_t Size, std::uint64_t ElementSize,
                              std::int64_t Offset, acctwin::abi::Sharing How);
/// Gives the next iterations that a counted parallel loop is to run: returns
/// how many, which is 0 once it is done, and sets the number of the first.
std::uint64_t __acctwin_trace_window(std::uint64_t *First);
/// Comes at each test of a parallel loop, with its first three counters.
void __acctwin_trace_next(bool Runs, std::int64_t First, std::int64_t Second,
                          std::int64_t Third);
void __acctwin_trace_leave();
/// Reports an access to each element of a lent Fortran descriptor.
void __acctwin_trace_elements(acctwin::abi::Statement *Access,
                              const void *Descriptor);
/// Stands for a call that has no twin, whose result is then 0. Ends the trace
/// if that could mislead it.
void __acctwin_trace_unseen(const char *Reason);
/// Stands for a generator of random numbers, and gives 53 bits.
std::uint64_t __acctwin_trace_random();
/// The same for the real elements of a lent descriptor.
void __acctwin_trace_random_fill(const void *Descriptor);

// Called by twins.

/// Says that the twin ran a block that no trace has. Each bit of \p Blocks and
/// of \p Traced stands for one block.
void __acctwin_twin_reached(std::uint64_t *Traced, std::uint64_t Blocks);

/// Gives the value that the region left in its own copy of the scalar that is
/// its argument number \p Index.
void __acctwin_twin_final(std::uint64_t Index, const void *Value);
}
#pragma GCC visibility pop
