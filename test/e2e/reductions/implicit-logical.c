// A flag that `&&` or `||` accumulates becomes a reduction too.
// RUN: %acctwin-cc -fauto-compare %s -o %t 2>&1 | FileCheck %s
// RUN: %t 2>&1 | FileCheck %s --check-prefix=REPORT
// REPORT: warning: {{.*}} has no 'reduction' clause{{.*}} [race]
// REPORT: acctwin: no findings
// CHECK-DAG: 'reduction(||:any)'
// CHECK-DAG: 'reduction(&&:all)'
// CHECK-DAG: 'reduction(||:late)'
#include <assert.h>
#include <stdbool.h>
int main(void) {
  int a[100] = {[40] = 1}, any = 0, late = 0;
  bool all = true;
#pragma acc parallel loop
  for (int i = 0; i < 100; i++) {
    any = any || a[i] < 0 || a[i] > 0;
    all = all && !a[i];
    late = i > 98 || late;
  }
  assert(any && !all && late);
}
