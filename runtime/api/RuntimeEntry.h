// What host code does first on any way into the runtime.
#pragma once

#include "runtime/site/Step.h"

namespace acctwin::runtime {

class RuntimeEntry {
public:
  explicit RuntimeEntry(void *Frame = __builtin_frame_address(0))
      : Inside(Frame) {}

private:
  InsideRuntime Inside;
};

} // namespace acctwin::runtime
