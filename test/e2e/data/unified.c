// Under unified memory no clause moves anything, on the stack either.
// RUN: %acctwin-cc -fauto-compare -gpu=unified %s -o %t && %quiet %t
#include <assert.h>
int main(void) {
  int in[4] = {0}, out[4];
#pragma acc data copyin(in) create(out)
  {
    in[3] = 5;
#pragma acc parallel loop default(present) present(out)
    for (int i = 0; i < 4; i++) out[i] = in[i];
    assert(out[3] == 5);
  }
}
