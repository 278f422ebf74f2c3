// Lists what a function does with one of its local variables.
#pragma once
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

struct Mention {
  enum Kind : uint8_t { Reads, Writes, Escapes };

  Instruction *At;
  Kind Does;
};

/// Through its address and those of its parts. Markers do not count.
SmallVector<Mention> mentionsOf(AllocaInst &Variable);

/// The variable that \p Address is plainly part of, or null.
AllocaInst *variableAt(Value *Address);

/// Where a store, or an intrinsic such as `memcpy`, writes; else null.
Value *destinationOf(Instruction &Each);
/// Where a load, or an intrinsic such as `memcpy`, reads; else null.
Value *sourceOf(Instruction &Each);

/// Whether \p Each only computes a value from its operands.
bool isPure(const Instruction &Each);

} // namespace acctwin::pass
