// The kernels that the runtime itself launches. Each block is one gang.
//
// Every link compiles their loops, and unrolling would double that time.
#include "runtime/gpu/library/Checksum.h"
#include "runtime/gpu/library/Gang.h"

namespace acctwin::library {
namespace {

uint64_t laneInGrid() {
  return (uint64_t(__acctwin_target_block()) * __acctwin_target_lanes()) +
         __acctwin_target_lane();
}

uint64_t lanesInGrid() { return launch().Blocks * launch().Lanes; }

/// \p Pattern is in step with even addresses.
bool holdsPattern(const uint8_t *Redzone, uint64_t Pattern) {
  uint8_t Changes = 0;
#pragma nounroll
  for (const uint8_t *At = Redzone; At != Redzone + RedzoneSize; ++At)
    Changes |= *At ^ (Pattern >> (uintptr_t(At) % 2 * 8));
  return Changes == 0;
}

} // namespace

extern "C" {

/// \p Pattern has 16 bits.
void __acctwin_gpu_fill(uint64_t *First, uint64_t Words, uint64_t Pattern) {
#pragma nounroll
  for (uint64_t At = laneInGrid(); At < Words; At += lanesInGrid())
    First[At] = Pattern * 0x0001000100010001;
}

/// Takes aligned pages, and the place for their checksums.
void __acctwin_gpu_checksum(const uint64_t *First, uint64_t Pages,
                            uint64_t *Sums) {
  ACCTWIN_SHARED static uint64_t Sum;
  uint32_t Lane = __acctwin_target_lane();
  for (uint64_t Page = __acctwin_target_block(); Page < Pages;
       Page += launch().Blocks) {
    if (Lane == 0)
      Sum = 0;
    __acctwin_target_sync_block();
    uint64_t Own = 0;
#pragma nounroll
    for (uint64_t At = Lane; At < PageWords; At += __acctwin_target_lanes())
      Own += checksumTerm(First[(Page * PageWords) + At], At);
    __atomic_fetch_add(&Sum, Own, __ATOMIC_RELAXED);
    __acctwin_target_sync_block();
    if (Lane == 0)
      Sums[Page] = Sum;
  }
}

void __acctwin_gpu_redzones(Guarded *All, uint64_t Count, uint64_t Pattern) {
#pragma nounroll
  for (uint64_t Side = laneInGrid(); Side < 2 * Count; Side += lanesInGrid())
    if (Guarded &Own = All[Side / 2];
        !holdsPattern(Side % 2 ? Own.End : Own.Begin - RedzoneSize, Pattern))
      Own.IsOverrun = 1;
}

} // extern "C"
} // namespace acctwin::library
