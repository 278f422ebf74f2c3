// A finding about a routine's call has the call's line, and its argument's name.
// RUN: %acctwin-cc -fauto-compare %s -o %t && not %t 2>&1 | FileCheck %s
#include <openacc.h>
int main(void) {
  double cells[8] = {0}, other[4];
  acc_copyin(&cells[0], sizeof cells);
  // CHECK: calls.c:[[#@LINE-1]]: 'cells[0:8]', 64 bytes
  acc_present_dump();
  // CHECK: calls.c:[[#@LINE+1]]: error: 'other[0:4]' {{.*}} [not-present]
  acc_update_self((void *)other, sizeof other);
}
