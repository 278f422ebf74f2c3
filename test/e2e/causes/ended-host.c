// A mapping that outlives its host memory is found when it is used.
// RUN: %acctwin-cc -fauto-compare %s -o %t
// RUN: env ASAN_OPTIONS=detect_stack_use_after_return=0 %status 1 %t 2>&1 | \
// RUN:   FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: %acctwin-cc -fauto-compare -DCURED %s -o %t
// RUN: %quiet %t
#include "Inputs/cure.h"

static double sum(const double *A) {
  double Sum = 0;
  // CHECK: .c:[[#@LINE+2]]: error: {{.*}} from a mapping that an earlier variable at its address left behind {{.*}}[stale-on-device]
  // CHECK: note: its host memory left the stack here
#pragma acc parallel loop present(A[0:N]) reduction(+:Sum)
  for (int I = 0; I < N; ++I)
    Sum += A[I];
  return Sum;
}

[[gnu::noinline]] static void useLocal(int Value) {
  double Own[N];
  for (int I = 0; I < N; ++I)
    Own[I] = Value;
#pragma acc enter data copyin(Own)
  Sink = sum(Own);
  CURE(ACC(acc exit data delete(Own)))
}

int main(void) {
  useLocal(1);
  useLocal(2);

  double *Freed = calloc(N, sizeof *Freed);
#pragma acc enter data copyin(Freed[0:N])
  FAULT(free(Freed);)
  // CHECK: .c:[[#@LINE+2]]: error: 'Freed' is copied back to host memory that has been freed [not-present]
  // CHECK: .c:[[#@LINE-2]]: note: its host memory was freed here
#pragma acc exit data copyout(Freed[0:N])
  CURE(free(Freed);)

  // Only the device's copy is wanted.
  double *Spare = calloc(N, sizeof *Spare);
#pragma acc enter data copyin(Spare[0:N])
  free(Spare);
#pragma acc exit data delete(Spare[0:N])
}
