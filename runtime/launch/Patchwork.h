// A variable whose members or sections have separate mappings.
#pragma once

#include "runtime/data/DataActions.h"

namespace acctwin::runtime {

/// A kernel takes one address for a variable, so for one launch the parts are
/// gathered into a copy of the whole. What lies between them is treated as by
/// `copy`. Callers hold the device's lock.
class Patchwork {
public:
  Patchwork(const DataAction &Action, const Span &Variable);

  const MappingRef &whole() const { return Whole; }
  void markWritten() { Written = true; }
  /// Gives each part, and the host, their share of it, if it is written.
  void scatter(const DataAction &Action) const;

private:
  MappingRef Whole;
  std::vector<MappingRef> Parts;
  bool Written = false;
};

} // namespace acctwin::runtime
