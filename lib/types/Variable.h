// Describes a variable that is checked, and what came of the check.
#pragma once

#include "lib/base/Finding.h"
#include "lib/types/ElementType.h"
#include "lib/types/Shape.h"

namespace acctwin {

/// A view: nothing is kept after the call that it is passed to.
struct Variable {
  Place Where;
  std::string_view Name; ///< As spelt at Where, with no subscripts.
  const ElementType *Type = nullptr;
  uint64_t Count = 0; ///< Elements.
  Shape Indices;
  uint64_t Launch = 0; ///< The region's launch, from 1; 0 for a compare call.
};

struct CheckOutcome {
  bool BytesDiffer = false; ///< Before any patch; padding and pointers too.
  bool Failed = false;
  bool Patched = false;
};

} // namespace acctwin
