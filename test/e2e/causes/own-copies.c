// A gang's own variables start with no value, and end with the region.
// RUN: %acctwin-cc -fauto-compare -w %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %acctwin-cc -fauto-compare -DCURED %s -o %t
// RUN: %quiet %t && %t 2>&1 | not grep warning
#include "Inputs/cure.h"

#pragma acc routine seq
static int isPositive(double Start) {
  double Sums[4], Spare;
  CURE(Sums[0] = 0;)
  for (int K = 1; K < 4; ++K)
    Sums[K] = Sums[K - 1] * 0 + Start;
  if (Start > 1e9)
    Spare = 1;
  // Passing an unset value on is no use of it.
  double Copy = Spare;
  return Sums[3] > 0 || Start > 0 || Copy > 0;
}

int main(void) {
  double Work[2], Out[N] = {0}, Total = 5, Sum = 0;
  int Signs[N];

  // CHECK: .c:[[#@LINE+2]]: error: {{.*}}'Sums'{{.*}} [uninitialized]
  // CHECK: note: a local variable starts with no value
#pragma acc parallel loop
  for (int I = 0; I < N; ++I)
    Signs[I] = isPositive(I + 1);

  // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Out'{{.*}} [lost-write]
#pragma acc parallel loop private(Work FAULT(, Out))
  for (int I = 0; I < N; ++I) {
    Work[0] = I;
    Out[I] = Work[0] + Signs[I];
  }
  printf("%g\n", Out[3]);

  // Scratch space may be mapped, and go unread. An output is read.
  double Unread[2], Next[N] = {0};
#pragma acc data create(Unread) copyin(Next)
  {
    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Next', which another region{{.*}} [lost-write]
#pragma acc parallel loop private(Unread FAULT(, Next))
    for (int I = 0; I < N; ++I)
      Next[I] = Unread[0] = 1;
#pragma acc parallel loop
    for (int I = 0; I < N; ++I)
      Signs[I] |= Next[I] > 0;
  }

  CURE(Total = 0;)
  // CHECK: .c:[[#@LINE+2]]: error: 'Total' differs{{.*}} [mismatch]
  // CHECK: note: {{.*}}set it before the region
#pragma acc parallel reduction(+:Total)
  {
    FAULT(Total = 0;)
#pragma acc loop gang reduction(+:Total)
    for (int I = 0; I < N; ++I)
      Total += Signs[I];
  }

  // CHECK: .c:[[#@LINE+1]]: warning: 'Sum' has no 'reduction' clause{{.*}} [race]
#pragma acc parallel loop CURE(reduction(+:Sum))
  for (int I = 0; I < N; ++I)
    Sum += Signs[I];
  return Sum != N;
}
