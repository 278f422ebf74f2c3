// A region may use megabytes of stack, and says so when that runs out.
// UNSUPPORTED: lanes-in-step
// RUN: %acctwin-cc -fauto-compare %s -o %t && %t
// RUN: %status 2 %t endless 2>&1 | FileCheck %s
#pragma acc routine seq
static int descend(long depth) {
  volatile char frame[4096];
  frame[0] = 1;
  return depth ? descend(depth - 1) + frame[0] : 0;
}
int main(int argc, char **argv) {
  int reached;
  long depth = argc > 1 ? -1 : 500;
  // CHECK: .c:[[#@LINE+1]]: the region ran out of stack
#pragma acc serial copyout(reached)
  reached = descend(depth);
  return reached != 500;
}
