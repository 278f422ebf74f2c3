// Maps the shared counts as the library loads, before any fork.
#include "lib/report/ForkedFaults.h"

#include <new>
#include <sys/mman.h>
#include <unistd.h>

namespace acctwin {

ForkedFaults &forkedFaults() {
  static ForkedFaults *const Counts = [] {
    void *Page = mmap(nullptr, sizeof(ForkedFaults), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (Page == MAP_FAILED)
      throw std::bad_alloc();
    return new (Page) ForkedFaults{};
  }();
  return *Counts;
}

bool isForked() {
  static const pid_t First = getpid();
  return getpid() != First;
}

bool hasForkedFaults() {
  const ForkedFaults &Counts = forkedFaults();
  return !isForked() && (Counts.Findings || Counts.Failures);
}

[[gnu::constructor(101)]] static void prepareForForks() { hasForkedFaults(); }

} // namespace acctwin
