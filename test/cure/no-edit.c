// Where no edit is sure to be right, `acctwin fix` says why and changes nothing.
// RUN: %{setup} && cp %s bugs.c && %acctwin-cc -fauto-compare bugs.c -o bugs
// RUN: env ACCTWIN_COMPARE=json=run.json %status 1 ./bugs
// RUN: %status 1 %acctwin fix --write run.json 2>&1 | FileCheck %s
// RUN: cmp %s bugs.c
#include <stdio.h>
#define SPREAD _Pragma("acc parallel loop copyout(ramp)")

int main(void) {
  double level[32], ramp[32], scratch[32], last[1], top = 0;
  int place = 0;
  for (int i = 0; i < 32; i++)
    level[i] = ramp[i] = i;
  // CHECK: no edit for the race of 'level': the loop's iterations may really depend on each other
#pragma acc parallel loop
  for (int i = 1; i < 32; i++)
    level[i] += level[i - 1];
  // CHECK: no edit for the race of 'place':
#pragma acc parallel loop reduction(max:top) copy(place)
  for (int i = 0; i < 32; i++)
    if (level[i] > top)
      top = level[i], place = i;
  // A temporary whose last value is used.
  // CHECK: no edit for the race of 'last':
#pragma acc parallel loop
  for (int i = 0; i < 32; i++) {
    last[0] = i;
    level[i] = last[0];
  }
  // CHECK: no edit for the uninitialized of 'ramp': {{.*}}a macro
  SPREAD
  for (int i = 0; i < 32; i++)
    ramp[i] += 1;
  // `copyin` would only hide that nothing sets it.
  // CHECK: no edit for the uninitialized of 'scratch': the host has no values
#pragma acc parallel loop create(scratch)
  for (int i = 0; i < 32; i++)
    level[i] = scratch[i];
  printf("%g %d %g\n", top, place, last[0]);
}
