// Implicit heat flow up columns, by the Thomas algorithm with a launch for each
// level. Its two work arrays are created, and their walls are never written.
#include "benchmark.h"

static const struct {
  int side, levels, steps;
} sizes[] = {{12, 10, 4}, {128, 100, 200}, {256, 200, 150}};

static const double rate = 0.25;

static void eliminate(const double *heat, double *restrict upper,
                      double *restrict right, int k, int side) {
  int plane = side * side;
#pragma acc parallel loop present(heat, upper, right)
  for (int j = 1; j < side - 1; j++) {
#pragma acc loop vector
    for (int i = 1; i < side - 1; i++) {
      int c = k * plane + j * side + i;
      double pivot = 1 + 2 * rate + (k > 1 ? rate * upper[c - plane] : 0);
      upper[c] = -rate / pivot;
      right[c] = (heat[c] + (k > 1 ? rate * right[c - plane] : 0)) / pivot;
    }
  }
}

static void substitute(double *restrict heat, const double *upper,
                       const double *right, int k, int side) {
  int plane = side * side;
#pragma acc parallel loop present(heat, upper, right)
  for (int j = 1; j < side - 1; j++) {
#pragma acc loop vector
    for (int i = 1; i < side - 1; i++) {
      int c = k * plane + j * side + i;
      heat[c] = right[c] - upper[c] * heat[c + plane];
    }
  }
}

int main(int argc, char **argv) {
  int size = read_size(argc, argv), steps = sizes[size].steps;
  int side = sizes[size].side, levels = sizes[size].levels;
  int plane = side * side, n = plane * levels;
  double *heat = allocate(n, sizeof *heat);
  double *upper = allocate(n, sizeof *upper);
  double *right = allocate(n, sizeof *right);
  double *x = wave(1, side), *z = wave(3, levels);
  for (int c = 0; c < n; c++)
    heat[c] = x[c % side] * x[c / side % side] * z[c / plane];

#pragma acc data copy(heat[0 : n]) create(upper[0 : n], right[0 : n])
  for (int step = 0; step < steps; step++) {
    for (int k = 1; k < levels - 1; k++)
      eliminate(heat, upper, right, k, side);
    for (int k = levels - 2; k > 0; k--)
      substitute(heat, upper, right, k, side);
  }

  double decay = pow(1 + rate * wave_rate(3, levels), -steps), error = 0;
  for (int c = 0; c < n; c++)
    error = worse(error, fabs(heat[c] - decay * x[c % side] *
                                            x[c / side % side] * z[c / plane]));
  free(heat), free(upper), free(right), free(x), free(z);
  return check("largest error", error, 0, 1e-12);
}
