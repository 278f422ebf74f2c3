// The copy is what makes the local's page worth watching, so its use must look at the page again.
// RUN: %acctwin-cc -fauto-compare -O2 %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %acctwin-cc -fauto-compare -O2 -DCURED %s -o %t
// RUN: %quiet %t
#include "Inputs/cure.h"

struct Particle { double X, Speed, Mass; };
static struct Particle All[N];

int main(void) {
#pragma acc parallel loop CURE(copy) FAULT(copyin)(All)
  for (int I = 0; I < N; ++I)
    All[I].X += 1;
  struct Particle Last = All[N - 1];
  // CHECK: .c:[[#@LINE+1]]: error: {{.*}} [stale-on-host]
  Sink = Last.X;
}
