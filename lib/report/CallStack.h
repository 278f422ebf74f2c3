// Names the program's functions that led to this call.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace acctwin {

struct StackFrame {
  std::string Function; ///< As in the source, with no parameters.
  std::string File;     ///< Known only under -g, as is the line.
  uint32_t Line = 0;
};

/// Asks LLVM's symbolizer, once for each address. Not thread-safe.
class CallStack {
public:
  /// The program's frames on this thread's stack, from the innermost out to the
  /// main program. Those that were inlined are known only under -g.
  std::vector<StackFrame> frames();
  /// False where we are linked into the program, so that frames() has ours too.
  static bool leavesOutOurs();

  /// Why names are missing; empty if the symbolizer has always run.
  const std::string &problem() const { return Problem; }

private:
  void symbolize(const std::vector<void *> &Addresses);

  std::map<void *, std::vector<StackFrame>> Known;
  std::string Problem;
};

/// A function's name in the source, from its demangled symbol.
std::string sourceNameOf(std::string Symbol);

} // namespace acctwin
