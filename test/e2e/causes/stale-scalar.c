// A mapped scalar that a region only reads is stale there, as a loop's bound too.
// RUN: %acctwin-cc -fauto-compare %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %acctwin-cc -fauto-compare -DCURED %s -o %t
// RUN: %quiet %t
#include "Inputs/cure.h"

int main(void) {
  double Out[N] = {0};
  _Complex double Phase = 1;
  int Count = 5, Unread = 0;
#pragma acc data copyin(Count, Unread, Phase) copy(Out)
  {
    Count = 9;
    Unread = 1;
    CURE(ACC(acc update device(Count)))
    // CHECK: .c:[[#@LINE+1]]: error: the region reads 'Count', {{.*}} [stale-on-device]
#pragma acc kernels
    for (int I = 0; I < Count; ++I)
      Out[I] = I < N ? __real__(Phase * Phase) : Unread;
  }
}
