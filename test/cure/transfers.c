// Missing transfers and waits go where they are right at every pass, and name
// no more than they may.
// RUN: %{mend} %acctwin-cc | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 16 };

static void edge(void) {
  double u[N] = {0};
#pragma acc data copy(u)
  for (int step = 1; step < 4; step++) {
    // The rest of the host's copy is stale.
    // CHECK: +#pragma acc update device(u[2:4 - 2])
    for (int i = 2; i < 4; i++)
      u[i] = step;
#pragma acc parallel loop
    for (int i = 4; i < N; i++)
      u[i] += u[3];
  }
  printf("%g\n", u[9]);
}

static void restart(void) {
  double w[N] = {0};
#pragma acc data copy(w)
  for (int step = 1; step < 4; step++) {
    w[0] = step;
    // CHECK: +#pragma acc update device(w[0:1])
#pragma acc update device(w)
#pragma acc parallel loop
    for (int i = 1; i < N; i++)
      w[i] += w[0];
  }
  printf("%g\n", w[9]);
}

// CHECK: +#pragma acc update self(field[1:1]) if_present
static void show(const double *field, int verbose) {
  if (verbose)
    printf("%g\n", field[1]);
}

static void clauses(int n) {
  double *p = calloc(n, sizeof *p), q[N] = {1}, r[N] = {0};
  // CHECK: +#pragma acc parallel loop copy(q)
#pragma acc parallel loop copyout(q)
  for (int i = 0; i < N; i++)
    q[i] += i;
#pragma acc enter data copyin(p[0:n], r)
#pragma acc parallel loop present(p, r)
  for (int i = 0; i < n; i++)
    p[i] = r[i] = i;
  show(r, 1);
  // CHECK: +#pragma acc exit data delete(r) copyout(p[0:n])
#pragma acc exit data delete(p, r)
  printf("%g %g\n", q[0], p[5]);
}

static void queues(void) {
  float wave[N] = {0};
#pragma acc data copyin(wave)
  {
#pragma acc parallel loop async(2)
    for (int i = 0; i < N; i++)
      wave[i] = i;
    // CHECK: +#pragma acc wait(2)
#pragma acc update self(wave)
#pragma acc wait
  }
  printf("%g\n", wave[3]);
}

static void section(int cells) {
  double *face = malloc((cells + 1) * sizeof *face), width[N];
  for (int i = 0; i <= cells; i++)
    face[i] = i * i;
  // CHECK: +#pragma acc parallel loop copyin(face[0:cells + 1]) copyout(width)
#pragma acc parallel loop copyin(face[0:cells]) copyout(width)
  for (int i = 0; i < cells; i++)
    width[i] = face[i + 1] - face[i];
  printf("%g\n", width[N - 1]);
}

static void *allocate(size_t count, size_t size) { return calloc(count, size); }

static void square(double *out, int n) {
#pragma acc parallel loop present(out[0:1])
  for (int i = 0; i < n; i++)
    out[i] = i * i;
}

static void wrapped(int n) {
  double *wide = allocate(n, sizeof *wide);
  // CHECK: +#pragma acc data copy(wide[0:n])
#pragma acc data copy(wide[0:n - 1])
  square(wide, n);
  printf("%g\n", wide[n - 1]);
}

int main(void) {
  edge();
  restart();
  clauses(N);
  queues();
  section(N);
  wrapped(N);
}
