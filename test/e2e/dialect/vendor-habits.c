// What NVIDIA's compiler lets through works, each with a warning that says how.
// RUN: %acctwin-cc -fauto-compare -Xclang -verify %s -o %t && %quiet %t
#include <accelmath.h>
#include <assert.h>
#include <nvtx3/nvToolsExt.h>
#include <omp.h>
#include <openacc.h>

#pragma acc routine seq
static void halve(double *row) {
#pragma acc data present(row[0 : 1]) // expected-warning {{'data' in a routine is ignored}}
  row[0] /= 2;
}

static void fill(double *p, int rows, int columns) {
  int n = rows * columns;
#pragma acc data copyout(p[n]) // expected-warning {{is read as 'p[0:n]'}}
#pragma acc data copyin() // expected-warning {{lists nothing}} expected-warning {{has no data clause}}
#pragma acc parallel loop vector present(p[:rows][:columns]) // expected-warning {{read as one}}
  for (int r = 0; r < rows; r++) {
#pragma acc loop vector // expected-warning {{'vector' is ignored}}
    for (int c = 0; c < columns; c++) {
      p[r * columns + c] = sqrt(4.0 * c * c);
      halve(&p[r * columns + c]);
    }
  }
}

// An element that the function uses stays one element.
static void bump(double *p, int k) {
#pragma acc serial copy(p[k])
  p[k] += 10;
}

int main(void) {
  double p[12], start = omp_get_wtime();
  nvtxRangePush("fill");
  fill(p, 3, 4);
  nvtxRangePop();
  bump(p, 11);
  assert(p[1] == 1 && p[10] == 2 && p[11] == 13 && omp_get_wtime() >= start);
  acc_set_cuda_stream(3, p);
  assert(acc_get_cuda_stream(3) == p && !acc_get_cuda_stream(4));
}
