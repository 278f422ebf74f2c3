// A site says that its twin is closed only if it reaches no data on its way.
// RUN: %acctwin-cc -fauto-compare=values -S -emit-llvm %s -o - | FileCheck %s
#include <math.h>

static double twice(double x) { return 2 * x; }
double gain;
static double scaled(double x) { return gain * x; }
double elsewhere(double);

// CHECK: @closed{{.*}}.twin, {{.*}}, i8 1 }
void closed(double *a) {
#pragma acc parallel loop present(a[0 : 9])
  for (int i = 0; i < 9; i++)
    a[i] = twice(sin(a[i]));
}

// CHECK: @forks{{.*}}.twin, {{.*}}, i8 1 }
void forks(double *a, int n) {
#pragma acc kernels present(a[0 : n])
  {
    a[0] = 1;
#pragma acc loop independent
    for (int i = 1; i < n; i++)
      a[i] = a[0];
  }
}

// CHECK: @loads_pointer{{.*}}.twin, {{.*}}, i8 0 }
void loads_pointer(double **a) {
#pragma acc parallel loop present(a[0 : 9])
  for (int i = 0; i < 9; i++)
    a[i][0] = 1;
}

// CHECK: @uses_global{{.*}}.twin, {{.*}}, i8 0 }
void uses_global(double *a) {
#pragma acc parallel loop present(a[0 : 9])
  for (int i = 0; i < 9; i++)
    a[i] = scaled(a[i]);
}

// CHECK: @calls_other_file{{.*}}.twin, {{.*}}, i8 0 }
void calls_other_file(double *a) {
#pragma acc parallel loop present(a[0 : 9])
  for (int i = 0; i < 9; i++)
    a[i] = elsewhere(a[i]);
}
