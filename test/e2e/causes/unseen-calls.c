// A trace goes on past calls that have no twin, and a region that cannot be traced fails the run.
// UNSUPPORTED: gpu-code
// RUN: %acctwin-cc -fauto-compare %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %acctwin-cc -fauto-compare -DCURED %s -o %t && %t
// RUN: %status 2 %t steered 2>&1 | FileCheck %s --check-prefix=STEERED
// RUN: env ACCTWIN_COMPARE=except=unseen-calls.c:38 %t steered
#include "Inputs/cure.h"
#include <unistd.h>

int main(int Count, char **Words) {
  unsigned Seeds[N] = {0};
  int Bins[4] = {0}, Out[N];

  // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Seeds'{{.*}} [race]
#pragma acc parallel loop
  for (int I = 0; I < N; ++I)
    Out[I] = rand_r(&Seeds[CURE(I) FAULT(0)]);

  // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Bins'{{.*}} [race]
#pragma acc parallel loop
  for (int I = 0; I < N; ++I) {
    int Which = rand() % 4;
    CURE(ACC(acc atomic))
    Bins[Which]++;
  }

  // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Out'{{.*}} [race]
#pragma acc parallel loop CURE(seq)
  for (int I = 1; I < N; ++I)
    Out[I] = Out[I - 1] / 2 + getpid();

  if (Count == 1)
    return 0;
  char Digits[4][2] = {"0", "1", "2", "3"};
  // With no real result, every iteration would seem to write the same element.
  // STEERED: error: {{.*}}.c:[[#@LINE+1]]: the region was neither compared nor traced: it calls '{{atoi|strtol}}', {{.*}}'except=unseen-calls.c:[[#@LINE+1]]'
#pragma acc parallel loop
  for (int I = 0; I < 4; ++I)
    Out[atoi(Digits[I])] = I;
}
