// Finds the lines of source to show for a place.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace acctwin::tool {

/// By number, from \p Before lines before \p Line to \p After lines after it.
///
/// \p Recorded is the line as the compiler saw it, or empty. If \p File cannot
/// be read or has changed since, the result is that line alone.
std::map<uint64_t, std::string> excerpt(const std::string &File, uint64_t Line,
                                        const std::string &Recorded,
                                        unsigned Before, unsigned After);

/// \p Line with no tabs or carriage return, and cut short if it is very long.
std::string tidied(std::string_view Line);

} // namespace acctwin::tool
