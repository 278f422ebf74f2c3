// Points a kernel's or twin's accesses at its own side's memory.
#pragma once
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

class Globals {
public:
  /// Keeps the source's name and type for each variable of a `declare`.
  void learn(const Directive &Declare);

  /// Makes \p Code ask the runtime for the address of each mutable global.
  void redirect(Function &Code);

private:
  GlobalVariable *siteOf(GlobalVariable &Variable);

  DenseMap<const Value *, KeyValues> Declared;
  DenseMap<const GlobalVariable *, GlobalVariable *> Sites;
};

/// Makes the twin \p Code turn each pointer that it finds in data, where it is
/// a device's or the host's address, into one in the reference copy.
void translateLoadedPointers(Function &Code);

} // namespace acctwin::pass
