// Lists the memory that an instruction reads and writes, for instrumentation.
#pragma once
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

/// On a load that a front end made to move a value, which need not be set.
inline constexpr char MovesMetadata[] = "acctwin.moves";

struct Touch {
  Value *Address;
  /// Their product is the number of bytes.
  Value *Size;
  Value *Count;
  uint32_t Flags; ///< Of an abi::Statement.

  Value *bytes(IRBuilder<> &Build) const;
};

/// Reads come first. Calls have touches only if the pass knows the function.
SmallVector<Touch, 2> touchesOf(Instruction &Each);

} // namespace acctwin::pass
