// Enters a twin's code, and leaves it at any point.
#include "runtime/twin/Strand.h"
#include "runtime/twin/Twin.h"

#include <xmmintrin.h>

namespace acctwin::runtime {

bool Strand::enter(const KernelCall &Call, uint64_t Index,
                   const std::function<void()> &Code) {
  Context Thread(Call, Side::Twin);
  Thread.ActiveTwin = this;
  Thread.Index[0] = Index;
  // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): twins have no unwinding.
  if (sigsetjmp(Exit, 0))
    return false;
  unsigned Before = _mm_getcsr();
  _mm_setcsr(Before & ~_MM_EXCEPT_INVALID);
  Code();
  if (_mm_getcsr() & _MM_EXCEPT_INVALID)
    Run.HadInvalidOperation = true;
  _mm_setcsr(_mm_getcsr() | (Before & _MM_EXCEPT_INVALID));
  return true;
}

void Strand::leave() {
  Lock = {};
  siglongjmp(Exit, 1);
}

Address Strand::translateAndCache(Address Loaded, const char *Type) {
  if (!Loaded)
    return 0;
  if (!Cache)
    Cache = std::make_unique<Cached[]>(size_t(1) << CacheBits);
  Address Result = Run.lookUp(Loaded, Type);
  cacheEntry(Loaded) = {Loaded, Type, Result};
  return Result;
}

void Strand::giveUpIfShared() {
  if (Run.isShared())
    leave();
}

void Strand::crash(int Signal) { Run.crash(Signal); }

void Strand::overflowStack() {
  Run.end(Twin::Ending::Skipped, "the host twin ran out of stack");
}

std::span<const Address> Strand::poisonedLoads() const {
  return Run.poisonedLoads();
}

std::string Strand::nameOfPointer(Address Pointer) const {
  return Run.nameOfPointer(Pointer);
}

} // namespace acctwin::runtime
