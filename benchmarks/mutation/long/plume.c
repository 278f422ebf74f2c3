// Air and a trace gas drift along a line. The host drives an emission of the
// gas, whose values are a billionth of the air's.
#include <stdio.h>

enum { Cells = 40000, Species = 2, Steps = 200 };

static float mix[Species][Cells], next[Species][Cells];

int main(void) {
  float emission[Species] = {0}, inflow[Species] = {0.78F, 2e-9F};
  double seen = 0;
  for (int kind = 0; kind < Species; kind++)
    for (int at = 0; at < Cells; at++)
      mix[kind][at] = inflow[kind];
#pragma acc data copy(mix) create(next) copyin(emission, inflow)
  for (int step = 0; step < Steps; step++) {
    emission[1] = 1e-10F * (float)(1 + step % 5);
    inflow[1] = 2e-9F + 1e-11F * (float)step;
#pragma acc update device(emission[0 : Species], inflow[0 : Species])
#pragma acc parallel loop collapse(2) async(1)
    for (int kind = 0; kind < Species; kind++)
      for (int at = 0; at < Cells; at++) {
        float upwind = at ? mix[kind][at - 1] : inflow[kind];
        next[kind][at] = (mix[kind][at] + upwind) / 2 + emission[kind];
      }
#pragma acc wait(1)
#pragma acc parallel loop collapse(2) async(2)
    for (int kind = 0; kind < Species; kind++)
      for (int at = 0; at < Cells; at++)
        mix[kind][at] = next[kind][at] * (1 - 1e-6F * (float)step);
#pragma acc wait(2)
    if (step % 10 == 9) {
#pragma acc update self(mix[0 : Species])
      seen += mix[1][3];
    }
  }
  printf("%.9g %.9g\n", seen, mix[1][Cells / 2]);
}
