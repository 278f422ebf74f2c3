// A region that calls another compiler's function runs once, and is reported as
// not compared.
// A GPU cannot call it; see test/gpu/linking.c.
// UNSUPPORTED: gpu-code
// RUN: clang -w -c %S/Inputs/scale.c -o %t.o
// RUN: %acctwin-cc -fauto-compare %s %t.o -o %t
// RUN: env ACCTWIN_COMPARE=summary %t 2>&1 | FileCheck %s
// CHECK: nothing was checked
// CHECK: 1 skipped {{.*}}it calls 'scale', which has no host twin
// RUN: %acctwin-cc -fauto-compare=values %s %t.o -o %t && %status 2 %t
#include <assert.h>
void scale(double *x);
int main(void) {
  double a[10] = {0};
#pragma acc parallel loop
  for (int i = 0; i < 10; i++) scale(&a[i]);
  assert(a[9] == 2);
}
