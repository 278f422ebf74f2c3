// Members that are mapped apart serve a region that uses several of them.
// RUN: %acctwin-cc %s -o %t && %t
// RUN: %acctwin-cc -fauto-compare=values %s -o %t.twin && %t.twin
#include <assert.h>
int main(void) {
  struct { int n; double in[8], gap[3], out[8]; } s = {8, {1, 2, 3}};
#pragma acc data copyin(s.in) copyout(s.out)
  {
#pragma acc parallel loop
    for (int i = 0; i < 8; i++) s.out[i] = s.in[i] * s.n;
    double *alias = s.out;
#pragma acc serial
    alias[0] = s.in[1] + s.n, s.gap[0] = s.out[0];
    assert(s.out[2] == 0 && s.gap[0] == 10);
  }
  assert(s.out[0] == 10 && s.out[2] == 24);
}
