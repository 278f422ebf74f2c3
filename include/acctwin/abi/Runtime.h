// The calls that generated code makes to the runtime.
#pragma once
#include <cstddef>
#include <cstdint>

namespace acctwin::abi {

/// A kernel or twin. There is an address for each `use` clause, in order.
using RegionFunction = void (*)(void *const *Arguments);

/// Given each `use` clause's host address, writes the first and the last plus
/// one byte that the region may touch through each "bounded" pointer.
using BoundsFunction = void (*)(void *const *Variables, std::int64_t *Bounds);

/// Folds \p Count elements of \p From into \p Into.
using CombineFunction = void (*)(void *Into, const void *From,
                                 std::uint64_t Count);

struct GpuRegion;

/// One directive in the source. Writable, and emitted once.
struct Site {
  const char *Description; ///< JSON; see docs/marked-ir.md.
  const void *Parsed;      ///< Null at first; the runtime's own.
  RegionFunction Kernel;
  RegionFunction Twin;
  BoundsFunction Bounds;
  RegionFunction Trace; ///< See Causes.h.
  const GpuRegion *Gpu; ///< Null unless compiled for a GPU.
  /// The twin uses no device data but what its arguments point into.
  bool TwinIsClosed;
};

/// What a library's function does with an argument that may be a Fortran
/// descriptor.
enum class DescriptorUse : char {
  None = '-', ///< It is no descriptor.
  Inquires = 'i',
  Reads = 'r',
  Copies = 'c', ///< Reads, but perhaps not all, or only to move the values.
  Writes = 'w', ///< Sets the data, after allocating it if there is none.
  Alters = 'a', ///< Changes only the descriptor.
};

/// Suffixes of a function's siblings, which regions call in its place.
inline constexpr char DeviceSuffix[] = ".acctwin.device";
inline constexpr char TwinSuffix[] = ".acctwin.twin";

} // namespace acctwin::abi

#pragma GCC visibility push(default)
extern "C" {

// Called by host code.

/// Carries out a directive, or enters a data construct. `Operands[0]` is the
/// runtime's own; the operands of each clause follow. For `use_device`, the
/// first operand is replaced by the device address of the array or target.
void __acctwin_begin(acctwin::abi::Site *Site, std::uint64_t *Operands);
/// Leaves a `data` construct.
void __acctwin_end(acctwin::abi::Site *Site, std::uint64_t *Operands);

// Called by kernels. Those marked constant do not change while a gang runs.

/// Constant. \p Dimension counts from 0.
std::uint64_t __acctwin_gang_index(std::uint64_t Dimension);
/// Constant.
std::uint64_t __acctwin_gang_count(std::uint64_t Dimension);
/// Constant. Whether loops must keep their order, as under `serial`.
bool __acctwin_in_order();
/// Constant. Whether the kernel is running on the host, on the host's memory.
bool __acctwin_on_host();
/// Runs one loop nest of a `kernels` region on all gangs, and waits for them.
void __acctwin_fork(acctwin::abi::RegionFunction Nest, void *const *Arguments);
/// Folds a gang's result into shared data once all gangs are done, in an order
/// that does not depend on timing.
void __acctwin_reduce(void *Into, const void *From, std::uint64_t Count,
                      std::uint64_t ElementSize,
                      acctwin::abi::CombineFunction Combine);
/// Guard an atomic access that the processor cannot make by itself.
void __acctwin_lock();
void __acctwin_unlock();

// Called by kernels and twins.

/// Constant. The running side's copy of a global variable, which \p Variable
/// describes as a `use` clause would.
void *__acctwin_global(acctwin::abi::Site *Variable, void *Host,
                       std::uint64_t Size);
/// Memory for a private array that is too large for the stack.
void *__acctwin_private_allocate(std::uint64_t Size);
void __acctwin_private_free(void *Memory);
/// `malloc`, `calloc` and `free`, in the running side's memory.
void *__acctwin_malloc(std::size_t Size);
void *__acctwin_calloc(std::size_t Count, std::size_t Size);
void __acctwin_free(void *Memory);

// Called by twins.

/// Constant. Turns a pointer that was loaded from data into an address in the
/// reference copy. \p Type, which may be null, is what it is seen to point to.
void *__acctwin_twin_pointer(void *Loaded, const char *Type);
/// Comes before a library's function gets \p Descriptor, which may be null.
/// Points it at the twin's memory, and returns the address that it held.
void *__acctwin_twin_lend(void *Descriptor, acctwin::abi::DescriptorUse Use);
/// Comes after that call, in the opposite order.
void __acctwin_twin_take_back(void *Descriptor, void *Held);
/// Constant. 0, unless this is a rerun that measures rounding.
std::uint64_t __acctwin_twin_trial();
/// In such a rerun, an error of either sign and of at most \p Bound.
double __acctwin_twin_noise(double Bound);
/// Says that this launch's results cannot be checked, and stops the twin.
[[noreturn]] void __acctwin_twin_skip(const char *Reason);
/// Stops the twin where the program would have ended by calling \p Function.
[[noreturn]] void __acctwin_twin_stop(const char *Function);
}
#pragma GCC visibility pop
