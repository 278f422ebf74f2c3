// The reference follows regions from a file that was built with no twins.
// RUN: %acctwin-cc -DOTHER -c %s -o %t.o
// RUN: %acctwin-cc -fauto-compare %t.o %s -o %t
// RUN: %status 2 %t 2>&1 | FileCheck %s
// RUN: env ACCTWIN_COMPARE=except=fill %t
// CHECK: neither compared nor traced: built without -fauto-compare
void fill(int *a, int **rows);
#ifdef OTHER
void fill(int *a, int **rows) {
#pragma acc parallel loop async
  for (int i = 0; i < 4; i++) a[i] = rows[0][i] = i + 1;
#pragma acc wait
}
#else
int main(void) {
  int a[4], row[4], *table[1] = {row}, **rows = table, sum = 0;
#pragma acc data create(a, rows[0:1][0:4])
  {
    fill(a, rows);
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < 4; i++) sum += a[i] * rows[0][i];
  }
  return sum != 30;
}
#endif
