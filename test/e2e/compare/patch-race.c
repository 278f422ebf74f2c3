// A race may crash the kernel. Under `patch` the run goes on, with the right answer.
// RUN: %acctwin-cc -fauto-compare %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=total
// RUN: env ACCTWIN_COMPARE=patch %status 1 %t 2>&1 | \
// RUN:   FileCheck %s --check-prefixes=CHECK,PATCHED --implicit-check-not=error:
// CHECK: error: gangs race on 'Where' {{.*}}[race]
// PATCHED: total 499500
#include <stdio.h>

enum { N = 1000 };
static long Where[N], Values[N], Picked[N];

int main(void) {
  long Total = 0;
  for (int I = 0; I < N; ++I) {
    Values[I] = I;
    Where[I] = 1L << 40;
  }
#pragma acc parallel copyin(Where, Values) copyout(Picked)
  {
#pragma acc loop gang
    for (int I = 0; I < N; ++I)
      Where[I] = I;
#pragma acc loop gang
    for (int I = 0; I < N; ++I)
      Picked[I] = Values[Where[N - 1 - I]];
  }
  for (int I = 0; I < N; ++I)
    Total += Picked[I];
  printf("total %ld\n", Total);
}
