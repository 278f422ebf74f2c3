// How the runtime learns of a program's heap, under managed memory.
#pragma once
#include <array>

namespace acctwin::abi {

/// The driver has the linker send the program's calls of each of these to the
/// runtime's `__wrap_NAME`.
inline constexpr std::array ManagedAllocators{
    "malloc",         "calloc", "realloc", "aligned_alloc",
    "posix_memalign", "free",   "_Znwm",   "_Znam",
    "_ZdlPv",         "_ZdaPv", "_ZdlPvm", "_ZdaPvm"};

} // namespace acctwin::abi
