// A mismatch with no other cause says whether arithmetic explains it, and what would pass.
// RUN: %acctwin-cc -fauto-compare %s -o %t
// RUN: env ACCTWIN_COMPARE=exact %status 1 %t 2>&1 | FileCheck %s
// RUN: %quiet %t
// RUN: %acctwin-cc -fauto-compare -DGROSS %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --check-prefix=GROSS
int main(void) {
  float Sum = 0;
  // CHECK: .c:[[#@LINE+3]]: error: {{.*}}'Sum'{{.*}} [mismatch]
  // CHECK: would pass
  // CHECK: note: the trace found no race, and no stale or uninitialized read; rounding can differ through the order of a reduction
#pragma acc parallel loop reduction(+:Sum)
  for (int I = 1; I < 10000; ++I)
    Sum += 1.0f / I;
#ifdef GROSS
  // GROSS: note: {{.*}} rounding does not explain it
#pragma acc parallel loop reduction(+:Sum)
  for (int I = 1; I < 10000; ++I)
    Sum = Sum / 2 + 1;
#endif
}
