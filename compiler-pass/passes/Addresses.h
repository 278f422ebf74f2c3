// Finds and replaces the addresses of variables in unoptimised IR.
#pragma once
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

/// A new variable in the frame of \p Code.
AllocaInst *makeLocal(Function &Code, Type *Stored);
/// The same, of \p Size bytes, aligned for any scalar or vector.
AllocaInst *makeLocal(Function &Code, uint64_t Size);
/// The size of \p Local, which may vary.
Value *bytesOf(IRBuilderBase &Build, AllocaInst &Local);

/// Turns constant expressions over global variables into instructions, so that
/// each mention of a global is an operand that can be replaced.
void expandGlobalExpressions(Function &Code);

/// Whether the two are computed in the same way from the same values. A front
/// end computes the address of a reference, a capture or a member afresh at
/// each mention.
bool isSameAddress(const Value *Left, const Value *Right);

struct Replacement {
  Value *Old;
  Value *New;
};
/// Replaces each operand in \p Where by the first match among \p Changes.
void replaceAddresses(const Blocks &Where, ArrayRef<Replacement> Changes);

/// Repeats the computation of \p Address before \p Before, down to \p Roots.
Value *recomputeAddress(Value *Address, ArrayRef<Value *> Roots,
                        Instruction *Before);

/// Says that \p Load is an access of the pass's own. It is not traced, and an
/// address that it yields is already the running side's.
void markOwn(Instruction &Load);
bool isOwn(const Instruction &Load);

/// Whether only loads, stores and markers use \p Variable, and directly.
bool isSimpleVariable(const AllocaInst &Variable);

/// Whether some path from \p Start loads \p Variable before it stores to it.
/// With \p Within, only paths in those blocks count.
bool isReadBeforeWritten(const Value *Variable, const Instruction *Start,
                         const Blocks *Within = nullptr);

/// Whether an instruction of type \p Access in \p Where has \p Address as its
/// pointer operand.
template <class Access> bool isAccessed(Value *Address, const Blocks &Where) {
  return any_of(Address->users(), [&](User *Each) {
    auto *Found = dyn_cast<Access>(Each);
    return Found && Found->getPointerOperand() == Address &&
           Where.contains(Found->getParent());
  });
}

} // namespace acctwin::pass
