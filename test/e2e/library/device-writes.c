// What a library writes through a device address reaches the reference, and counts as
// written even where it equals the fill pattern.
// RUN: %{vendor}
// RUN: %acctwin-cc %s %t.o -o %t && %t
// RUN: %acctwin-cc -fauto-compare %s %t.o -o %t.twin && %quiet %t.twin
#include "Inputs/vendor.h"
#include <assert.h>
int main(void) {
  double A[4] = {1, 1, 1, 1}, *Kept, Sum = 0;
  unsigned char Message[512] = {0};
#pragma acc data copyin(A) create(Message)
  {
#pragma acc host_data use_device(A)
    Kept = A;
    for (int Step = 0; Step < 2; Step++) {
      fill(Kept, 4, Step + 2);
#pragma acc parallel loop reduction(+:Sum)
      for (int I = 0; I < 4; I++) Sum += A[I];
    }
    assert(Sum == 20);
#pragma acc host_data use_device(Message)
    ramp(Message, 512);
#pragma acc parallel loop reduction(+:Sum)
    for (int I = 0; I < 512; I++) Sum += Message[I];
  }
  assert(Sum == 20 + 255 * 256);
}
