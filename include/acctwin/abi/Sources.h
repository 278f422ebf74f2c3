// The call by which generated code says where it came from.
#pragma once
#include <cstdint>

#pragma GCC visibility push(default)
extern "C" {

/// Says that the file which places call \p Name was read from the absolute
/// \p Path, and that its bytes had the XXH3 \p Digest.
void __acctwin_source(const char *Name, const char *Path, std::uint64_t Digest);
}
#pragma GCC visibility pop
