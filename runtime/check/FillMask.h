// Keeps the option `ieee` from reporting the NaNs that fill new memory.
#pragma once

#include "runtime/base/Runs.h"

namespace acctwin::runtime {

/// While it lives, and only under `ieee`, words that hold a fill pattern in
/// both buffers are zero in both.
class FillMask {
public:
  FillMask(Address Reference, Address Device, uint64_t Size);
  ~FillMask();
  FillMask(const FillMask &) = delete;
  FillMask &operator=(const FillMask &) = delete;

private:
  void fill(const Runs &Masked, uint16_t Pattern) const;

  Address Reference;
  Address Device;
  Runs Doubles;
  Runs Floats;
};

} // namespace acctwin::runtime
