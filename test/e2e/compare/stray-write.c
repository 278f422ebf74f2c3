// A long run compares only where the twin wrote. What the device wrote elsewhere is found
// before it reaches the host, or when the array's life ends.
// RUN: %acctwin-cc -fauto-compare=values %s -o %t
// RUN: %status 1 %t fetched wrong 2>&1 | FileCheck %s --check-prefixes=CHECK,LATE,FETCHED
// RUN: %status 1 %t dropped wrong 2>&1 | FileCheck %s --check-prefixes=CHECK,LATE
// RUN: %status 1 %t kept wrong 2>&1 | FileCheck %s --check-prefixes=CHECK,LATE
// RUN: env ACCTWIN_COMPARE=wholearrays %status 1 %t fetched wrong 2>&1 | \
// RUN:   FileCheck %s --check-prefixes=CHECK,WHOLE
// RUN: %quiet %t fetched && %quiet %t dropped && %quiet %t kept
// CHECK: error: 'a' differs
// WHOLE-SAME: (launch 100)
// LATE-DAG: 'wholearrays' finds the launch
// CHECK-DAG: a[900000]
// FETCHED: fetched -1
#include <stdio.h>

enum { N = 1 << 20, ROW = 256, FAR = 900000 };
static double a[N];
static int gate[1];

int main(int argc, char **argv) {
#pragma acc enter data copyin(a) if (argv[1][0] == 'k')
#pragma acc data copyin(a, gate)
  {
    for (int launch = 1; launch <= 120; launch++) {
      int races = argc > 2 && launch == 100;
#pragma acc parallel loop
      for (int i = 0; i < ROW; i++) {
        if (i == 0)
          gate[0] = launch;
        int strays = races && i == ROW - 1 && gate[0] != launch;
        a[launch * ROW + i] = i;
        a[strays ? FAR : launch * ROW + i] -= strays;
      }
    }
#pragma acc update self(a[FAR:1]) if (argv[1][0] == 'f')
    fprintf(stderr, "fetched %g\n", a[FAR]);
  }
}
