// What host code does first on any way into the runtime.
#pragma once

#include "runtime/base/RuntimeScope.h"
#include "runtime/rehearsal/Rehearsal.h"
#include "runtime/site/Step.h"

namespace acctwin::runtime {

class RuntimeEntry {
public:
  explicit RuntimeEntry(void *Frame = __builtin_frame_address(0))
      : Inside(Frame) {
    endRehearsal(Rehearsal::End::Checked);
  }

private:
  RuntimeScope Scope; ///< Ends last, as it then runs the handlers that waited.
  InsideRuntime Inside;
};

} // namespace acctwin::runtime
