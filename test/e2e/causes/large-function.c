// A function with very many checks guards only those in inner loops. The others still work.
// RUN: %acctwin-cc -fauto-compare -O1 %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %acctwin-cc -fauto-compare -O1 -DCURED %s -o %t
// RUN: %quiet %t
#include "Inputs/cure.h"

#define TEN(Code) Code Code Code Code Code Code Code Code Code Code

static double Values[N], Other[N];

int main(void) {
#pragma acc data copy(Values)
  {
#pragma acc parallel loop
    for (int I = 0; I < N; ++I)
      Values[I] = I + 1;
    TEN(TEN(Other[1] += Other[2] + Other[3];))
    CURE(ACC(acc update self(Values)))
    // CHECK: .c:[[#@LINE+1]]: error: the host reads 'Values'{{.*}} [stale-on-host]
    Sink = Values[1];
  }
}
