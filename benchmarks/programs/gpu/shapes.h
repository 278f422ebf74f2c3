// Times common shapes of kernel. shapes.c has them in OpenACC, and shapes.cu in
// plain CUDA. Each line of output is a shape, the median of its microseconds
// until the host knows that it has ended, and a checksum.
//
// Usage: shapes [EDGE]     The arrays have EDGE^3 elements.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef EDGE
#define EDGE 400
#endif
#ifndef REPEATS
#define REPEATS 9
#endif

enum { ROW = 32, DEPTH = 64, FEW = 256, SOME = 4096 };

// With the launches that each time is the mean of.
#define SHAPES(X)                                                              \
  X(triad, 1)                                                                  \
  X(dot, 1)                                                                    \
  X(stencil, 1)                                                                \
  X(jacobi, 1)                                                                 \
  X(nest, 1)                                                                   \
  X(sparse, 1)                                                                 \
  X(matmul, 1)                                                                 \
  X(column, 1)                                                                 \
  X(scatter, 1)                                                                \
  X(launch, 200)                                                               \
  X(queued, 200)                                                               \
  X(small_dot, 200)                                                            \
  X(update, 1)

// Each writes only `a`, and returns what it reduces. The arrays have n
// elements, and serve as cubes of `edge` and as squares of `side`.
#define SPARE __attribute__((unused))
// clang-format off
#define PARAMETERS                                                             \
  SPARE double *__restrict a, SPARE const double *__restrict b,                \
  SPARE const double *__restrict c, SPARE const int *__restrict at,            \
  SPARE long n, SPARE int edge, SPARE int side
// clang-format on
#define SHAPE(name) static double name(PARAMETERS)
#define DECLARE(name, launches) SHAPE(name);
SHAPES(DECLARE)

/// Returns the pointer that shapes take.
static void *send(void *host, size_t bytes);
static void fetch(void *host, void *sent, size_t bytes);
static void finish(void);

static double *host_a;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e6 * time.tv_sec + 1e-3 * time.tv_nsec;
}

static int ascending(const void *left, const void *right) {
  double difference = *(const double *)left - *(const double *)right;
  return (difference > 0) - (difference < 0);
}

static void measure(const char *name, int launches, double (*shape)(PARAMETERS),
                    PARAMETERS) {
  double times[REPEATS], sum = 0;
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    double start = now();
    for (int each = 0; each < launches; each++)
      sum = shape(a, b, c, at, n, edge, side);
    finish();
    times[repeat] = (now() - start) / launches;
  }
  qsort(times, REPEATS, sizeof *times, ascending);
  fetch(host_a, a, n * sizeof *a);
  for (long i = 0; i < n; i++)
    sum += host_a[i];
  printf("%s %.1f %.12e\n", name, times[REPEATS / 2], sum);
}

int main(int argc, char **argv) {
  long edge = argc > 1 ? strtol(argv[1], NULL, 10) : EDGE;
  if (edge < 16 || edge > 1200 || edge % 4) {
    fputs("shapes: give a multiple of 4, from 16 to 1200\n", stderr);
    return 2;
  }
  long n = edge * edge * edge;
  size_t bytes = n * sizeof(double);
  double *b = (double *)malloc(bytes), *c = (double *)malloc(bytes);
  int *at = (int *)malloc(bytes / 2);
  host_a = (double *)calloc(1, bytes);
  if (!host_a || !b || !c || !at) {
    fputs("shapes: out of memory\n", stderr);
    return 2;
  }
  for (long i = 0; i < n; i++) {
    b[i] = i % 101 / 128.;
    c[i] = i % 83 / 64.;
    at[i] = (i / ROW + i % ROW * 53) % (n / ROW);
  }
  double *a = (double *)send(host_a, bytes);
  b = (double *)send(b, bytes);
  c = (double *)send(c, bytes);
  at = (int *)send(at, bytes / 2);
#define MEASURE(name, launches)                                                \
  measure(#name, launches, name, a, b, c, at, n, edge, (int)sqrt((double)n));
  SHAPES(MEASURE)
}
