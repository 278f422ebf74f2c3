// The shapes of shapes.h, in OpenACC.
#include "shapes.h"

#include <openacc.h>

// Not acc_copyin: once the program has a device address, each launch waits for
// any library that may be using it.
static void *send(void *host, SPARE size_t bytes) {
  char *first = host;
#pragma acc enter data copyin(first[0 : bytes])
  return host;
}

static void fetch(void *host, SPARE void *sent, size_t bytes) {
  acc_update_self(host, bytes);
}

static void finish(void) { acc_wait_all(); }

SHAPE(triad) {
#pragma acc parallel loop present(a, b, c)
  for (long i = 0; i < n; i++)
    a[i] = b[i] + 3 * c[i];
  return 0;
}

SHAPE(dot) {
  double sum = 0;
#pragma acc parallel loop present(b, c) reduction(+ : sum)
  for (long i = 0; i < n; i++)
    sum += b[i] * c[i];
  return sum;
}

SHAPE(stencil) {
  long plane = edge * edge;
#pragma acc parallel loop collapse(3) present(a, b)
  for (int z = 1; z < edge - 1; z++)
    for (int y = 1; y < edge - 1; y++)
      for (int x = 1; x < edge - 1; x++) {
        long p = z * plane + y * edge + x;
        a[p] = b[p - plane] + b[p - edge] + b[p - 1] + b[p] + b[p + 1] +
               b[p + edge] + b[p + plane];
      }
  return 0;
}

SHAPE(jacobi) {
  double change = 0;
#pragma acc parallel loop gang present(a, b) reduction(max : change)
  for (int y = 1; y < side - 1; y++)
#pragma acc loop vector reduction(max : change)
    for (int x = 1; x < side - 1; x++) {
      long p = (long)y * side + x;
      a[p] = (b[p - side] + b[p - 1] + b[p + 1] + b[p + side]) / 4;
      change = fmax(change, fabs(a[p] - b[p]));
    }
  return change;
}

SHAPE(nest) {
#pragma acc kernels loop independent present(a, c)
  for (int y = 1; y < side - 1; y++)
#pragma acc loop independent
    for (int x = 1; x < side - 1; x++) {
      long p = (long)y * side + x;
      a[p] = (c[p - side] + c[p - 1] + c[p + 1] + c[p + side]) / 4;
    }
  return 0;
}

SHAPE(sparse) {
#pragma acc parallel loop gang worker num_workers(8) vector_length(ROW)        \
    present(a, b, c, at)
  for (long row = 0; row < n / ROW; row++) {
    double sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (long i = row * ROW; i < (row + 1) * ROW; i++)
      sum += b[i] * c[at[i]];
    a[row] = sum;
  }
  return 0;
}

SHAPE(matmul) {
  int order = 4 * edge;
#pragma acc parallel loop collapse(2) present(a, b, c)
  for (int y = 0; y < order; y++)
    for (int x = 0; x < order; x++) {
      double sum = 0;
#pragma acc loop seq
      for (int k = 0; k < order; k++)
        sum += b[y * order + k] * c[k * order + x];
      a[y * order + x] = sum;
    }
  return 0;
}

SHAPE(column) {
  long columns = n / DEPTH;
#pragma acc parallel loop gang vector present(a, b)
  for (long i = 0; i < columns; i++) {
    double own[DEPTH];
    for (int k = 0; k < DEPTH; k++)
      own[k] = exp(-b[k * columns + i]) + (k ? own[k - 1] / 2 : 0);
    for (int k = 0; k < DEPTH; k++)
      a[k * columns + i] = own[DEPTH - 1 - k];
  }
  return 0;
}

SHAPE(scatter) {
#pragma acc parallel loop present(a, at)
  for (long i = 0; i < n; i++) {
#pragma acc atomic update
    a[at[i]] += 1;
  }
  return 0;
}

SHAPE(launch) {
#pragma acc parallel loop present(a)
  for (int i = 0; i < FEW; i++)
    a[i] += 1;
  return 0;
}

SHAPE(queued) {
#pragma acc parallel loop present(a) async(1)
  for (int i = 0; i < FEW; i++)
    a[i] += 1;
  return 0;
}

SHAPE(small_dot) { return dot(a, b, c, at, SOME, edge, side); }

SHAPE(update) {
#pragma acc update self(a[0 : n])
#pragma acc update device(a[0 : n])
  return 0;
}
