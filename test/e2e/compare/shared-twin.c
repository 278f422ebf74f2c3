// A twin may run on several threads, but one thread judges it: a dependence that starts late
// gets the same finding as under `serialtwin`, however the threads are timed.
// RUN: %acctwin-cc -fauto-compare=values %s -o %t -lm
// RUN: env OMP_NUM_THREADS=4 %status 1 %t wrong 2> %t.shared
// RUN: env OMP_NUM_THREADS=4 ACCTWIN_COMPARE=serialtwin %status 1 %t wrong 2> %t.serial
// RUN: diff %t.shared %t.serial
// RUN: FileCheck %s --implicit-check-not=error: < %t.shared
// RUN: env OMP_NUM_THREADS=2 %status 1 %t wrong && env OMP_NUM_THREADS=7 %status 1 %t wrong
// RUN: env OMP_NUM_THREADS=4 %quiet %t
#include <math.h>
#include <stdlib.h>

enum { N = 512 };

int main(int argc, char **argv) {
  // Rows behind pointers keep the kernel from running beside the twin.
  double *rows[N];
  for (int i = 0; i < N; i++)
    rows[i] = calloc(2, sizeof(double));
#pragma acc data copy(rows[0:N][0:2])
  for (int launch = 1; launch <= 14; launch++) {
    int back = argc > 1 && launch == 13;
    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}(launch 13) [mismatch]
#pragma acc parallel loop
    for (int i = 1; i < N; i++) {
      double x = i;
      for (int k = 0; k < 200; k++)
        x = sqrt(x + k);
      rows[i][0] = rows[i == N / 2 + 1 ? i - back * (N / 2) : i][0] + x;
    }
  }
  for (int i = 0; i < N; i++)
    free(rows[i]);
}
