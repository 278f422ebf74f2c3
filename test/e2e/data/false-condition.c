// Under if(0) a region runs on the host's memory and a data directive does
// nothing.
// RUN: %acctwin-cc %s -o %t && %t
// RUN: %acctwin-cc -fauto-compare=values %s -o %t.twin && %t.twin
#include <assert.h>
#include <openacc.h>
int main(int argc, char **argv) {
  int a[2] = {0}, on_host = 0, no = argc > 5;
#pragma acc enter data copyin(a) if(no)
  assert(!acc_is_present(a, 1));
#pragma acc data copyin(a)
  {
#pragma acc parallel if(no) copy(on_host)
    {
      a[0] += 1;
      on_host = acc_on_device(acc_device_host);
    }
    assert(a[0] == 1 && on_host);
#pragma acc update self(a)
  }
  assert(a[0] == 0);
}
