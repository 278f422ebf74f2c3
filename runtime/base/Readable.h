// Tells whether host memory is still there.
#pragma once

#include "runtime/base/Address.h"

#include <sys/mman.h>
#include <unistd.h>

namespace acctwin::runtime {

/// Whether every page of \p Host is mapped.
inline bool isReadable(Range Host) {
  Address Page = Host.Begin - Host.Begin % sysconf(_SC_PAGESIZE);
  return msync(pointerTo(Page), Host.End - Page, MS_ASYNC) == 0;
}

} // namespace acctwin::runtime
