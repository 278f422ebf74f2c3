// An accumulator with no clause becomes a reduction, with a warning that gives
// the clause. With -fno-implicit-reduction each gang has its own copy.
// RUN: %acctwin-cc -fauto-compare %s -o %t 2>&1 | FileCheck %s
// RUN: %t 2>&1 | FileCheck %s --check-prefix=REPORT
// REPORT: warning: {{.*}} has no 'reduction' clause{{.*}} [race]
// REPORT: acctwin: no findings
// RUN: %acctwin-cc -fno-implicit-reduction -DLOST %s -o %t.lost && %t.lost
#include <assert.h>
#include <math.h>
int main(void) {
  double sum = 0, error = 0;
  int least = 99, count = 0;
  // CHECK-DAG: .c:[[#@LINE+4]]: warning: 'sum' {{.*}} 'reduction(+:sum)'
  // CHECK-DAG: .c:[[#@LINE+3]]: warning: 'error' {{.*}} 'reduction(max:error)'
  // CHECK-DAG: .c:[[#@LINE+2]]: warning: 'least' {{.*}} 'reduction(min:least)'
  // CHECK-DAG: .c:[[#@LINE+1]]: warning: 'count' {{.*}} 'reduction(+:count)'
#pragma acc parallel loop
  for (int i = 0; i < 100; i++) {
    for (int j = 0; j < 2; j++) sum = sum + 0.5 * i;
    error = fmax(error, fabs(i - 70.0));
    if (i + 3 < least) least = i + 3;
    if (i % 2) count++;
  }
#ifdef LOST
  assert(sum == 0 && error == 0 && least == 99 && count == 0);
#else
  assert(sum == 4950 && error == 70 && least == 3 && count == 50);
#endif
}
