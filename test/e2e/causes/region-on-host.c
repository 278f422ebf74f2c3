// What a region takes from the host, or does there under 'if', is a host access.
// RUN: %acctwin-cc -fauto-compare %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: %acctwin-cc -fauto-compare -DCURED %s -o %t
// RUN: %t 2>&1 | FileCheck %s --check-prefix=CURED
// CURED: acctwin: no findings on
#include "Inputs/cure.h"

int main(int Count, char **Words) {
  double Table[3] = {0}, Small[N] = {0}, Reset[N] = {0}, Out[N], Sum = 0;
#pragma acc data copyin(Table, Small, Reset) copyout(Out)
  {
#pragma acc parallel loop
    for (int I = 0; I < N; ++I) {
      if (I < 3)
        Table[I] = I + 1;
      Small[I] = Reset[I] = I;
    }
    CURE(ACC(acc update self(Table, Small)))
    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Table'{{.*}} [stale-on-host]
#pragma acc parallel loop firstprivate(Table)
    for (int I = 0; I < N; ++I)
      Out[I] = Table[I % 3];

    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Small'{{.*}} [stale-on-host]
#pragma acc parallel loop reduction(+:Sum) if(Count > 9)
    for (int I = 0; I < N; ++I)
      Sum += Small[I];

#pragma acc parallel loop if(Count > 9)
    for (int I = 0; I < N; ++I)
      Reset[I] = 0;
    Sink = Reset[5];
    CURE(ACC(acc update device(Reset)))
    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Reset'{{.*}} [stale-on-device]
#pragma acc parallel loop
    for (int I = 0; I < N; ++I)
      Out[I] += Reset[I];
  }
}
