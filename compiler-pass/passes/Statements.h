// Describes places in the source to the runtime, with the text of their lines.
#pragma once
#include "acctwin/abi/Causes.h"
#include "compiler-pass/passes/Markers.h"
#include "llvm/Support/MemoryBuffer.h"

namespace acctwin::pass {

class Statements {
public:
  explicit Statements(Module &Unit) : Unit(Unit) {}

  /// The abi::Statement for the line of \p Access, which is 0 if the code has
  /// no debug locations.
  Constant *of(const Instruction &Access, uint32_t Flags);
  Constant *of(const Directive &Marked, uint32_t Flags);

  /// Valid UTF-8, on one line; empty if the file cannot be read.
  std::string lineText(StringRef File, unsigned Line);

  /// Tells the runtime of each file whose lines were asked for. Call it last.
  void announceFiles();

private:
  struct Source {
    std::unique_ptr<MemoryBuffer> Buffer;
    SmallVector<StringRef, 0> Lines;
  };

  Constant *make(StringRef File, unsigned Line, uint32_t Flags);
  Constant *text(StringRef Text);

  Module &Unit;
  StringMap<Source> Sources;
  StringMap<Constant *> Texts;
  std::map<std::tuple<Constant *, unsigned, uint32_t>, Constant *> Made;
};

} // namespace acctwin::pass
