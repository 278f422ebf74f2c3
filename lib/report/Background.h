// What the reporter adds to a finding at first sight, for the JSON report.
#pragma once

#include "lib/cure/Fix.h"
#include "lib/report/CallStack.h"

namespace acctwin {

struct Background {
  struct Line {
    std::string Source;
    std::string Path; ///< Absolute; empty if the compiler did not say.
  };

  std::string Path;
  std::vector<Line> Notes; ///< For each of the finding's notes.
  /// The function that has the finding, and then those that led to it.
  std::vector<StackFrame> Stack;
  Fix Cure;
};

} // namespace acctwin
