// Large private data goes to scratch memory, and each limit of it names its remedy.
// REQUIRES: fibers
// RUN: %acctwin-cc --offload-arch=fibers,gfx90a %if cuda %{--offload-arch=sm_90%} %s -o %t
// RUN: env ACC_DEVICE_TYPE=cpu %t
// RUN: %acctwin-cc --offload-arch=fibers-gfx90a %s -o %t.step && %t.step
// RUN: env ACCTWIN_GPU_SCRATCH=100k %status 2 %t 2>&1 | FileCheck %s --check-prefix=FULL
// RUN: %status 2 %t leak 2>&1 | FileCheck %s --check-prefix=LEAK
#include <assert.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  double last[40];
  void *kept[1];
  // FULL: .c:[[#@LINE+1]]: out of memory {{.*}} raise ACCTWIN_GPU_SCRATCH
#pragma acc parallel loop gang vector
  for (int i = 0; i < 40; i++) {
    double large[100000];
    for (int k = 0; k < 100000; k += 1000) large[k] = i + k;
    last[i] = large[i * 1000];
  }
  assert(last[0] == 0 && last[39] == 39039);
  // The grid shrinks to what the scratch memory holds, whoever knows the size.
  int length = 40000 + argc;
#pragma acc parallel loop gang vector vector_length(1024)
  for (int i = 0; i < 3000; i++) {
    double varying[length], fixed[30000];
    varying[i] = fixed[i] = i;
    if (i < 40) last[i] = varying[i] + fixed[i];
  }
  assert(last[39] == 78);
  // LEAK: .c:[[#@LINE+1]]: {{.*}} must be freed before its kernel ends; use acc_malloc
#pragma acc serial
  {
    kept[0] = malloc(8);
    if (argc == 1) free(kept[0]);
  }
}
