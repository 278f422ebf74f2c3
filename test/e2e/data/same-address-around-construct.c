// A constant address in a global stands for the device's only inside a construct.
// RUN: %acctwin-cc %s -o %t && %t
// RUN: %acctwin-cc -fauto-compare %s -o %t.twin && %quiet %t.twin
#include <assert.h>
#include <openacc.h>
static int Table[4];
int main(void) {
  int *Before, *Inside, *After, Seen;
#pragma acc enter data copyin(Table)
  Before = Table + 1;
#pragma acc host_data use_device(Table)
  Inside = Table + 1;
  After = Table + 1;
  Table[2] = 1;
#pragma acc serial copyout(Seen)
  Seen = Table[2] = 2;
  Table[2] = 3;
  assert(Before == After && Inside == acc_deviceptr(Before) && Inside != Before);
  assert(Seen == 2 && After[1] == 3);
}
