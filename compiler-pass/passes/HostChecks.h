// Makes host code tell the runtime when it touches data that a device may have
// changed, or that a queue may be using.
#pragma once
#include "compiler-pass/passes/HostHooks.h"
#include "compiler-pass/passes/Touches.h"

namespace acctwin::pass {

class HostChecks {
public:
  explicit HostChecks(Statements &Places) : Hooks(Places) {}

  /// Lists the accesses of \p Code, before the pass adds any of its own.
  /// \p Watched are the plain local variables that are worth checking.
  void plan(Function &Code, const SmallPtrSetImpl<const Value *> &Watched);

  /// Adds the checks, once siblings have been made from the functions.
  void insert();
  HostHooks &hooks() { return Hooks; }

private:
  struct Frame {
    Function *Code;
    SmallVector<WeakVH> Locals; ///< Those that may hold wrong values.
    std::vector<WeakVH> Checked;
  };

  void insert(Frame &Each);
  void check(Guarded Guard, Instruction &At);
  void checkCopy(Guarded Guard, Instruction &At, Value *To, const Touch &From);

  HostHooks Hooks;
  std::vector<Frame> Frames;
};

} // namespace acctwin::pass
