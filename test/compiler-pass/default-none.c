// Under `default(none)`, each variable but a counter or a private one needs a
// clause, here or on an enclosing `data`. A scalar only draws a warning.
// RUN: %acctwin-cc -Xclang -verify -c %s -o %t.o
void work(int *a, int n, int *forgotten, int scalar) {
  int i, t, sum = 0;
#pragma acc data copy(a[0 : n])
#pragma acc parallel loop default(none) firstprivate(n) private(t) reduction(+ : sum)
  for (i = 0; i < n; i++) {
    sum += t = a[i];
    a[i] = t + *forgotten; // expected-error {{'forgotten' needs a data clause}}
    a[i] += scalar; // expected-warning {{'scalar' has no clause}}
  }
}
