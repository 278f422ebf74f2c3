// Gauss-Seidel sweeps of a screened Poisson equation in a box. Each launch
// takes one diagonal plane, whose points are scattered through the array.
#include "benchmark.h"

static const struct {
  int n, sweeps;
} sizes[] = {{12, 30}, {96, 200}, {192, 100}};

static const double screening = 6;

// `points` lists the cells of each plane, from starts[plane] on.
static void list_planes(int n, int *points, int *starts) {
  int count = 0;
  for (int plane = 0; plane <= 3 * n; plane++) {
    starts[plane] = count;
    for (int k = 1; k < n - 1; k++)
      for (int j = 1; j < n - 1; j++) {
        int i = plane - k - j;
        if (i > 0 && i < n - 1)
          points[count++] = (k * n + j) * n + i;
      }
  }
}

static void relax(double *u, const double *source, const int *points, int first,
                  int end, int n) {
  int cells = n * n * n;
#pragma acc parallel loop present(u[0 : cells], source[0 : cells],             \
                                  points[0 : cells])
  for (int p = first; p < end; p++) {
    int c = points[p];
    u[c] = (source[c] + u[c - 1] + u[c + 1] + u[c - n] + u[c + n] +
            u[c - n * n] + u[c + n * n]) /
           (6 + screening);
  }
}

int main(int argc, char **argv) {
  int size = read_size(argc, argv), n = sizes[size].n, cells = n * n * n;
  double *u = allocate(cells, sizeof *u);
  double *source = allocate(cells, sizeof *source);
  int *points = allocate(cells, sizeof *points);
  int *starts = allocate(3 * n + 1, sizeof *starts);
  double *x = wave(2, n), rate = screening + 3 * wave_rate(2, n);
  for (int c = 0; c < cells; c++)
    source[c] = rate * x[c % n] * x[c / n % n] * x[c / n / n];
  list_planes(n, points, starts);

#pragma acc data copy(u[0 : cells]) copyin(source[0 : cells], points[0 : cells])
  for (int sweep = 0; sweep < sizes[size].sweeps; sweep++)
    for (int plane = 3; plane <= 3 * (n - 2); plane++)
      relax(u, source, points, starts[plane], starts[plane + 1], n);

  double error = 0;
  for (int c = 0; c < cells; c++)
    error = worse(error, fabs(u[c] - source[c] / rate));
  free(u), free(source), free(points), free(starts), free(x);
  return check("largest error", error, 0, 1e-10);
}
