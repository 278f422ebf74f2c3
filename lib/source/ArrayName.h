// Finds what one line of source calls an array that was mapped elsewhere.
#pragma once

#include <string>
#include <string_view>

namespace acctwin::source {

/// The one array that \p Line, of \p File, reads. Empty if the line has the
/// name
/// \p Mapped, or if it may read any other data. In Fortran, where a call looks
/// the same, the array must have \p Rank subscripts.
std::string otherNameOf(std::string_view Mapped, size_t Rank,
                        std::string_view File, std::string_view Line);

} // namespace acctwin::source
