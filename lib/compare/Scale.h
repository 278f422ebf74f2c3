// Finds the magnitude that a `norm` tolerance is relative to.
#pragma once

#include "lib/compare/SimdPath.h"
#include "lib/compare/Value.h"

namespace acctwin {

/// The largest finite magnitude among the values added, in whatever order.
class Scale {
public:
  /// Adds \p Count floating values of \p Run's kind, at any alignment.
  void add(SimdPath Path, const Leaf &Run, const std::byte *Values,
           uint64_t Count);

  /// Adds a few thousand of them, from all over.
  void addSample(SimdPath Path, const Leaf &Run, const std::byte *Values,
                 uint64_t Count);

  long double largest() const { return Largest; }

private:
  void addEach(const Leaf &Run, const std::byte *Values, uint64_t Count);

  long double Largest = 0;
};

} // namespace acctwin
