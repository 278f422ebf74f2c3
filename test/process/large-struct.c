// A struct of over a million fields is compared by type, and so with a tolerance.
// One past the limit is refused.
// RUN: %acctwin-cc -O1 -DN=600000 -fauto-compare %s -o %t
// RUN: env ACCTWIN_COMPARE=summary %t 2>&1 | FileCheck %s
// CHECK: values: 1200000 compared, {{[1-9][0-9]*}} tolerated, 0 failed
// RUN: %acctwin-cc -O1 -DN=9000000 -fauto-compare %s -o %t
// RUN: %status 2 %t 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: error: cannot handle the type of 's': a struct may hold at most 16777216 fields
struct {
  struct { double x; float y; } q[N];
} s;

int main(void) {
#pragma acc parallel loop copy(s)
  for (int i = 0; i < 100; i++) {
    double sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (int j = 1; j < 1000; j++)
      sum += 1.0 / (i + j);
    s.q[i].x = sum;
  }
}
