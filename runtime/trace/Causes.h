// Words the findings of a traced twin, each with the directive that mends it.
#pragma once

#include "runtime/launch/Launch.h"
#include "runtime/site/Spelling.h"
#include "runtime/trace/Input.h"
#include "runtime/trace/Nesting.h"

namespace acctwin::runtime {

/// The value that an access went wrong on.
struct Culprit : Spelling {
  bool IsScalar = false;
  const Block *Storage = nullptr; ///< Null for a gang's own memory.
};

Culprit localCulprit(const NamedMemory &Variable, Address At);

/// \p First was made at \p Earlier, and \p Second is being made.
Finding race(const Launch &Region, const Nesting &Loops, Time Earlier,
             const Statement &First, const Statement &Second,
             const Culprit &Value);

Finding staleOnDevice(const Launch &Region, const Statement &Read,
                      const Culprit &Value);

Finding uninitialized(const Launch &Region, const Statement &Read,
                      const Culprit &Value);
/// For a read at \p At of a private copy, or of a function's own variable.
Finding unsetLocal(const Launch &Region, const Statement &Read,
                   const NamedMemory &Variable, Address At);
/// A warning, for a reduction that the pass added to \p Loop.
Finding assumedReduction(const Launch &Region, const Statement &Loop,
                         const NamedMemory &Variable);
Finding outsideSection(const Launch &Region, const Statement &Access,
                       const Culprit &Value);
Finding nullPointer(const Launch &Region, const Statement &Access);

} // namespace acctwin::runtime
