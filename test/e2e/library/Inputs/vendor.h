// A library that another compiler builds.
#include <stddef.h>
#ifdef __cplusplus
extern "C" {
#endif
typedef struct { double *Data; size_t Count; } Plan;
double total(const double *X, size_t Count, size_t Stride);
double totalOnThread(const double *X, size_t Count);
double execute(const Plan *Made);
void fill(double *X, size_t Count, double Value);
void clear(void *X, size_t Bytes);
void ramp(unsigned char *X, size_t Count);
/// Each appends to the file, or reads it from its start.
void save(const char *Path, const double *X, size_t Count);
void load(const char *Path, double *X, size_t Count);
/// Counts its calls in \p Shared, and then clears \p X.
void countAndClear(int *Shared, double *X, size_t Count);
#ifdef __cplusplus
}
#endif
