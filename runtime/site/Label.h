// How the user spells a piece of memory.
#pragma once

#include "lib/types/Variable.h"
#include "runtime/base/Address.h"

namespace acctwin::runtime {

struct Label {
  std::string_view Name; ///< Empty for memory that an API call names.
  const ElementType *Type = &scalarType(ScalarKind::Byte);
  IndexOrder Order = IndexOrder::RowMajor;
  std::vector<int64_t> InnerExtents;
  int64_t First = 0; ///< The flat index of the memory's first element.
  std::vector<int64_t> LowerBounds; ///< As in Shape.
  int64_t Step = 1;

  /// The whole elements among \p Bytes, which start at an element. The result
  /// is a view of this label.
  Variable describe(const Place &Where, Range Bytes, uint64_t Launch) const;

  /// For messages: "'grid[0:1024]'", or the address of memory with no name.
  std::string quote(Range Memory) const;
  /// Older compilers took `a[n]` in a clause for `a[0:n]`. Advice to that end
  /// if
  /// \p Memory is one element, to be added to a note; else empty.
  std::string adviseOnLength(Range Memory) const;
};

} // namespace acctwin::runtime
