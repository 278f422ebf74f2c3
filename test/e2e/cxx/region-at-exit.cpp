// A global's destructor runs regions after the thread's own variables have ended.
// RUN: %acctwin-c++ -O2 -fauto-compare %s -o %t
// RUN: %t 2>&1 | FileCheck %s
// CHECK: sum 30
// CHECK: no findings {{.*}} 3 region launches checked
#include <cstdio>

struct Field {
  double Values[50000];
  void step() {
    double *Own = Values;
#pragma acc parallel loop copy(Own[0:50000])
    for (int I = 0; I < 50000; ++I)
      Own[I] += I;
  }
  ~Field() {
    step();
    step();
    std::fprintf(stderr, "sum %g\n", Values[10]);
  }
} Global;

int main() { Global.step(); }
