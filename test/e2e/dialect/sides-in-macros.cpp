// A macro may ask for the side as a constant, and <accelmath.h> leaves `round(float)` free.
// RUN: %acctwin-c++ -fauto-compare -fopenacc-fake-async-wait %s -o %t 2>&1 | FileCheck %s
// RUN: %quiet %t
#include <accelmath.h>
#include <cassert>
#include <openacc.h>
// CHECK: .cpp:[[#@LINE+1]]:{{.*}} read as a plain 'if'
#define ON_HOST(code) if constexpr (acc_on_device(acc_device_host)) { code; }
static int hostCalls;
int round(float x) {
  ON_HOST(++hostCalls)
  return x + 0.5f;
}
int main() {
  int whole[4];
#pragma acc parallel loop copyout(whole)
  for (int i = 0; i < 4; i++) whole[i] = round(i * 0.75f);
  assert(whole[3] == round(2.25f) && hostCalls == 1);
}
