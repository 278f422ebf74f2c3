// Names the value at some byte of the program's data.
#pragma once

#include "runtime/base/Runs.h"
#include "runtime/site/Label.h"

namespace acctwin::runtime {

struct Spelling {
  std::string Variable; ///< With the member, but no indices: "cell.mass".
  std::string Element;  ///< "cell[3].mass"
};

/// \p Offset is from the first element of \p Data, and may be outside it.
/// \p Name, if it is given, is what the code at hand calls the data.
Spelling spellByte(const Label &Data, int64_t Offset,
                   std::string_view Name = {});

/// The first of \p Bytes that is neither padding nor part of a pointer.
std::optional<uint64_t> firstValueByte(const ElementType &Type,
                                       const Runs &Bytes);

} // namespace acctwin::runtime
