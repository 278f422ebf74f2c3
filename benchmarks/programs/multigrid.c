// V-cycles for Poisson's equation on a square. All levels of each field share
// one array, so most launches touch very little of it.
#include "benchmark.h"

static const struct {
  int n, cycles;
} sizes[] = {{17, 14}, {1025, 80}, {2049, 80}};

// A level has n by n points from `at` on. The arrays have `all` points.
struct level {
  int n, at, all;
};

static void find_residual(const double *u, const double *f, double *restrict r,
                          struct level on) {
  int n = on.n, at = on.at, all = on.all;
#pragma acc parallel loop present(u[0 : all], f[0 : all], r[0 : all])
  for (int j = 1; j < n - 1; j++) {
#pragma acc loop vector
    for (int i = 1; i < n - 1; i++) {
      int c = at + j * n + i;
      r[c] = f[c] - 4 * u[c] + u[c - 1] + u[c + 1] + u[c - n] + u[c + n];
    }
  }
}

static void smooth(double *restrict u, const double *f, double *restrict r,
                   struct level on) {
  int n = on.n, at = on.at, all = on.all;
  for (int sweep = 0; sweep < 2; sweep++) {
    find_residual(u, f, r, on);
#pragma acc parallel loop present(u[0 : all], r[0 : all])
    for (int j = 1; j < n - 1; j++) {
#pragma acc loop vector
      for (int i = 1; i < n - 1; i++)
        u[at + j * n + i] += 0.2 * r[at + j * n + i];
    }
  }
}

static void cycle(double *restrict u, double *restrict f, double *restrict r,
                  struct level on) {
  smooth(u, f, r, on);
  if (on.n == 3)
    return;
  int n = on.n, at = on.at, all = on.all, m = n / 2 + 1, next = at + n * n;
  find_residual(u, f, r, on);
#pragma acc parallel loop present(u[0 : all], f[0 : all], r[0 : all])
  for (int j = 1; j < m - 1; j++) {
#pragma acc loop vector
    for (int i = 1; i < m - 1; i++) {
      int c = at + 2 * (j * n + i);
      double sides = r[c - 1] + r[c + 1] + r[c - n] + r[c + n];
      double corners =
          r[c - n - 1] + r[c - n + 1] + r[c + n - 1] + r[c + n + 1];
      f[next + j * m + i] = r[c] + sides / 2 + corners / 4;
      u[next + j * m + i] = 0;
    }
  }
  cycle(u, f, r, (struct level){m, next, all});
#pragma acc parallel loop present(u[0 : all])
  for (int j = 1; j < n - 1; j++) {
#pragma acc loop vector
    for (int i = 1; i < n - 1; i++) {
      int low = next + j / 2 * m, high = next + (j + 1) / 2 * m;
      u[at + j * n + i] += (u[low + i / 2] + u[low + (i + 1) / 2] +
                            u[high + i / 2] + u[high + (i + 1) / 2]) /
                           4;
    }
  }
  smooth(u, f, r, on);
}

int main(int argc, char **argv) {
  int size = read_size(argc, argv), n = sizes[size].n, all = 0;
  for (int m = n; m > 2; m = m / 2 + 1)
    all += m * m;
  double *u = allocate(all, sizeof *u), *f = allocate(all, sizeof *f);
  double *r = allocate(all, sizeof *r);
  double *x = wave(3, n), rate = 2 * wave_rate(3, n);
  for (int c = 0; c < n * n; c++)
    f[c] = rate * x[c % n] * x[c / n];

#pragma acc data copy(u[0 : all]) copyin(f[0 : all]) create(r[0 : all])
  for (int count = 0; count < sizes[size].cycles; count++)
    cycle(u, f, r, (struct level){n, 0, all});

  double error = 0;
  for (int c = 0; c < n * n; c++)
    error = worse(error, fabs(u[c] - x[c % n] * x[c / n]));
  free(u), free(f), free(r), free(x);
  return check("largest error", error, 0, 1e-8);
}
