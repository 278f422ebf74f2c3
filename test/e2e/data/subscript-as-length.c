// Where `a[n]` in a clause may mean one element it does, and a finding says how to write a length.
// RUN: %acctwin-cc -fauto-compare %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s
// RUN: %status 1 %t present 2>&1 | FileCheck %s
// CHECK: [not-present]
// CHECK: 'a[50]' is one element; the first 50 are 'a[0:50]'
int main(int argc, char **argv) {
  int values[51] = {0}, *a = values, n = 50;
  a[n] = 1;
  if (argc > 1) {
#pragma acc enter data copyin(a[0:n])
#pragma acc update self(a[n])
  }
#pragma acc parallel loop create(a[n])
  for (int i = 0; i < n; i++)
    a[i] = i;
}
