// Serves -lnvToolsExt where NVIDIA's library is missing. Like that one with no
// profiler attached, it does nothing.
#include <stdint.h>

// NOLINTBEGIN(readability-identifier-naming,misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"
int nvtxRangePushA(const char *Text) { return 0; }
int nvtxRangePushEx(const void *Attributes) { return 0; }
int nvtxRangePop(void) { return 0; }
uint64_t nvtxRangeStartA(const char *Text) { return 0; }
uint64_t nvtxRangeStartEx(const void *Attributes) { return 0; }
void nvtxRangeEnd(uint64_t Range) {}
void nvtxMarkA(const char *Text) {}
void nvtxMarkEx(const void *Attributes) {}
// NOLINTEND(readability-identifier-naming,misc-unused-parameters)
