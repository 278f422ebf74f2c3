/* The annotations for NVIDIA's profilers, where its own header is not found.
 * They do nothing, as NVIDIA's do with no profiler attached. */
#ifndef ACCTWIN_NVTOOLSEXT_H
#define ACCTWIN_NVTOOLSEXT_H

#include <stdint.h>

/* NOLINTBEGIN: the names are NVIDIA's, and this is C. */
#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
enum { NVTX_COLOR_ARGB = 1, NVTX_MESSAGE_TYPE_ASCII = 1 };

typedef uint64_t nvtxRangeId_t;
typedef struct {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t messageType;
  union {
    const char *ascii;
  } message;
} nvtxEventAttributes_t;

#define ACCTWIN_IDLE(Result, Name, Parameter)                                  \
  static __inline__ Result Name(Parameter Unused) {                            \
    (void)Unused;                                                              \
    return (Result)0;                                                          \
  }
ACCTWIN_IDLE(int, nvtxRangePushA, const char *)
ACCTWIN_IDLE(int, nvtxRangePushEx, const nvtxEventAttributes_t *)
ACCTWIN_IDLE(nvtxRangeId_t, nvtxRangeStartA, const char *)
ACCTWIN_IDLE(nvtxRangeId_t, nvtxRangeStartEx, const nvtxEventAttributes_t *)
ACCTWIN_IDLE(int, nvtxRangeEnd, nvtxRangeId_t)
ACCTWIN_IDLE(int, nvtxMarkA, const char *)
ACCTWIN_IDLE(int, nvtxMarkEx, const nvtxEventAttributes_t *)
#undef ACCTWIN_IDLE
static __inline__ int nvtxRangePop(void) { return 0; }

#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA
/* NOLINTEND */

#endif /* ACCTWIN_NVTOOLSEXT_H */
