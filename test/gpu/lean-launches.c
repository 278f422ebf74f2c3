// The grid follows the loops and their clauses, and a launch is one call and one wait.
// REQUIRES: cuda, fibers
// RUN: %{stand-in}
// RUN: %acctwin-cc %{for-cuda} %s -o program
// RUN: %{run-cuda} ./program 2>&1 | FileCheck %s --check-prefix=GRID
// RUN: %{run-cuda} CALLS=1 ./program 2>&1 | FileCheck %s
#include <assert.h>
#include <openacc.h>
#include <stdio.h>

double offset = 1;
#pragma acc declare copyin(offset)
static double shifted(double value) { return value + offset; }

int main(int argc, char **argv) {
  static double a[1000];
  int n = 999 + argc, length = 64 * argc;
#pragma acc data copy(a)
  {
    for (int step = 0; step < 2; step++) {
      if (step) fputs("again\n", stderr);
      // GRID-COUNT-2: 8 blocks of 128
      // CHECK: again
      // CHECK-NEXT: call: cuCtxSetCurrent
      // CHECK-NEXT: call: cuLaunchKernel
      // CHECK-NEXT: cuda: launch
      // CHECK-NEXT: call: cuStreamSynchronize
      // CHECK-NEXT: done
#pragma acc parallel loop
      for (int i = 0; i < n; i++) a[i] += shifted(step);
    }
    fputs("done\n", stderr);
    // GRID: 16 blocks of 64
#pragma acc parallel loop gang vector vector_length(length)
    for (int i = 0; i < n; i++) a[i]++;
    // GRID: 3 blocks of 512
#pragma acc parallel loop num_gangs(3) vector_length(500)
    for (int i = 0; i < n; i++) a[i]++;
    // GRID: 5 blocks of 64
#pragma acc parallel loop gang worker num_workers(2)
    for (int j = 0; j < 10; j++)
#pragma acc loop vector
      for (int i = 0; i < 100; i++) a[100 * j + i]++;
    // GRID: 8 blocks of 128
    // GRID-NOT: launch
#pragma acc kernels
    for (int i = 0; i < n; i++) a[i]++;

    // Once the program has an address, a library may be at work.
    // CHECK-NOT: cuCtxSynchronize
    // CHECK: shared
    // CHECK: cuCtxSynchronize
    fputs(acc_deviceptr(a) ? "shared\n" : "", stderr);
  }
  assert(a[0] == 7 && a[999] == 7);
}
