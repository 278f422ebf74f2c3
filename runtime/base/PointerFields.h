// Finds the pointers in an array of any type.
#pragma once

#include "lib/types/ElementType.h"
#include "runtime/base/Address.h"

namespace acctwin::runtime {

/// Calls \p Visit with the address and the leaf of each pointer among the
/// elements in \p Memory.
template <class Function>
void forEachPointer(const ElementType &Type, Range Memory, Function Visit) {
  if (!Type.hasPointers())
    return;
  for (const Leaf &Field : Type.leaves()) {
    if (Field.Kind != ScalarKind::Pointer)
      continue;
    for (Address Element = Memory.Begin; Element + Type.size() <= Memory.End;
         Element += Type.size())
      for (uint64_t I = 0; I < Field.Count; ++I)
        Visit(Element + Field.Offset + I * Field.Size, Field);
  }
}

} // namespace acctwin::runtime
