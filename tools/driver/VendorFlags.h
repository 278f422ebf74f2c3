// The flags of NVIDIA's and PGI's compilers, which existing Makefiles hold.
#pragma once
#include "tools/driver/Request.h"
#include "llvm/ADT/ArrayRef.h"

namespace acctwin::driver {

/// If \p Words, which is not empty, begins with a vendor flag, applies it to
/// \p Chosen and returns how many words it takes. Otherwise returns 0.
///
/// Never fails: what has no meaning here is added to Settings::Ignored.
unsigned readVendorFlag(llvm::ArrayRef<const char *> Words, Settings &Chosen);

} // namespace acctwin::driver
