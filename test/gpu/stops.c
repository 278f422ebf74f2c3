// A lane that stops ends the launch, wherever the others wait for it. A wavefront puts off the
// lane's exit until its other lanes have left their loops.
// REQUIRES: fibers
// RUN: %acctwin-cc --offload-arch=fibers -c %s -o %t.o
// DEFINE: %{each} = %t.o -o %t && %t && \
// DEFINE:   sh -c 'for n in 1 2 3 4; do timeout 20 "$0" $n; echo status $?; done' %t 2>&1 | FileCheck %s
// RUN: %acctwin-cc --offload-arch=fibers-gfx90a %{each}
// RUN: %acctwin-cc --offload-arch=fibers-gfx1100 %{each}
// RUN: %acctwin-cc --offload-arch=fibers-sm_90 %{each}
// CHECK: Assertion `where != 1
// CHECK: status 134
// CHECK: Assertion `where != 2
// CHECK: status 134
// CHECK: Assertion `where != 3
// CHECK: status 134
// CHECK: Assertion `where != 4
// CHECK: status 134
#include <assert.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  int where = argc > 1 ? atoi(argv[1]) : 0;
  static double rows[20][300];
  // The gang's array makes a leader run the code between the loops.
#pragma acc parallel loop gang num_gangs(2)
  for (int j = 0; j < 20; j++) {
    double row[300];
    assert(where != 1 || j != 3);
#pragma acc loop vector
    for (int i = 0; i < 300; i++) {
      assert(where != 2 || i != 0);
      row[i] = i;
    }
#pragma acc loop vector
    for (int i = 0; i < 300; i++) rows[j][i] = row[299 - i];
  }
  // Here all lanes run it, and meet in the reduction.
  double total = 0;
#pragma acc parallel loop gang num_gangs(2) reduction(+ : total)
  for (int j = 0; j < 20; j++) {
    assert(where != 3 || j != 3);
#pragma acc loop vector reduction(+ : total)
    for (int i = 0; i < 300; i++) {
      assert(where != 4 || i != 0);
      total += rows[j][i];
    }
  }
  return total != 20 * 299 * 150;
}
