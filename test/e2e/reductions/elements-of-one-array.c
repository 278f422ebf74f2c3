// Elements of one array may have reductions of their own, and the rest stay shared.
// RUN: %acctwin-cc -fauto-compare %s -o %t && %quiet %t
#include <assert.h>
int main(void) {
  int s[4] = {0, 3, 0, 0}, *p = s;
#pragma acc parallel loop copy(s) reduction(+ : s[0]) reduction(max : s[2])
  for (int i = 0; i < 100; i++) {
    s[0] += s[1];
    s[2] = i > s[2] ? i : s[2];
  }
  assert(s[0] == 300 && s[1] == 3 && s[2] == 99);
#pragma acc parallel loop copy(p[0 : 4]) reduction(+ : p[3])
  for (int i = 0; i < 100; i++) p[3] += p[1];
  assert(s[3] == 300);
}
