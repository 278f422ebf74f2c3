// Steps a lane through its share of a loop nest, dividing only in 32 bits.
#pragma once
#include "compiler-pass/passes/Iterations.h"

namespace acctwin::pass {

/// Both are 32-bit integers, and at most 2^31.
struct Stride {
  Value *First;
  Value *Length;
  /// If it is not null, a truth value without which no iteration runs.
  Value *TakesPart = nullptr;
};

/// Runs \p Loop, which has one end, for iteration number \p Own.First and then
/// for each that is \p Own.Length further on.
void stride(Directive &Loop, const Iterations &Space, Stride Own);

} // namespace acctwin::pass
