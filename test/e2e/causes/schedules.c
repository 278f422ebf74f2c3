// Races are judged by the schedules that compilers give to loops.
// RUN: %acctwin-cc -fauto-compare %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %acctwin-cc -fauto-compare -DCURED %s -o %t
// RUN: %quiet %t
#include "Inputs/cure.h"

static void shift(const double *restrict From, double *restrict To) {
#pragma acc kernels
  for (int I = 0; I < N - 1; ++I)
    To[I] = From[I + 1];
}

int main(int Count, char **Words) {
  double Grid[N][N] = {{3}}, Row[N], Other[N] = {0}, Half[1], Flux = 0;
  int Column;

  // A loop inside a vector loop has no level left.
#pragma acc parallel loop gang vector
  for (int I = 0; I < N; ++I) {
    Row[I] = I;
#pragma acc loop
    for (int J = 0; J < N; ++J)
      Row[I] += Grid[I][J];
  }

  // One iteration copies a value onto itself, and all store one constant.
#pragma acc parallel loop
  for (int I = 0; I < N; ++I) {
    Grid[0][I] = Grid[0][0];
    Half[0] = 0.5;
    Row[I] *= Half[0];
  }

  // An inner loop's counter is private, even in a data clause.
#pragma acc parallel loop create(Column)
  for (int I = 0; I < N; ++I)
    for (Column = 0; Column < N; ++Column)
      Grid[I][Column] = I + Column;

  // Each lane has its own scalar, and must not take over another's.
  // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Flux'{{.*}} [race]
#pragma acc parallel loop gang vector
  for (int I = 0; I < N; ++I) {
    if (Count == 1 FAULT(&&I % 2 == 0))
      Flux = Row[I];
    else if (Count == 2)
      Flux = -Row[I];
    Row[I] = 2 * Flux;
  }

  // CHECK: .c:[[#@LINE+1]]: error: gangs race on 'Row'{{.*}} [race]
#pragma acc parallel
  {
#pragma acc loop gang FAULT(vector)
    for (int I = 0; I < N; ++I)
      Row[I] = I;
#pragma acc loop gang
    for (int I = 0; I < N; ++I)
#pragma acc loop vector
      for (int J = 0; J < N; ++J)
        Grid[I][J] *= Row[I];
  }

  // CHECK: .c:9: error: {{.*}} [race]
  // CHECK: note: two of the region's names reach this memory
  shift(Row, FAULT(Row) CURE(Other));
}
