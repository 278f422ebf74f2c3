// NVIDIA's flags that Clang or Flang has under another name, or lacks.
#pragma once
#include "tools/driver/Driver.h"
#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace acctwin::driver {

/// If \p Words, which is not empty, begins with a flag that the compiler spells
/// otherwise, adds that spelling to \p Out and returns how many words it takes.
/// Otherwise returns 0. Also takes, and drops, the flags of gfortran that MPI
/// wrappers add.
unsigned respellVendorFlag(Personality Kind, llvm::ArrayRef<const char *> Words,
                           std::vector<std::string> &Out);

struct IdleFlag {
  unsigned Words = 0; ///< None if it is no such flag.
  const char *Reason = "it has no meaning for acctwin";
};

/// The vendor flag with no effect here that \p Words begins with.
IdleFlag findIdleFlag(llvm::ArrayRef<const char *> Words);

} // namespace acctwin::driver
