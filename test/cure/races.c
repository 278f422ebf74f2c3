// Each race whose cure is sure gets its clause or directive.
// RUN: %{mend} %acctwin-cc -fno-implicit-reduction | FileCheck %s
#include <stdio.h>

struct Gap { double x, y; };

#pragma acc routine seq
static void deposit(int *cells, int at) {
  // CHECK: +#pragma acc atomic update
  cells[at % 4] += at;
}

int main(void) {
  struct Gap gap;
  double length[32], flux[2], total = 0, top = 0, pivot = 0;
  int bins[4] = {0}, grid[4] = {0};
  // CHECK: +#pragma acc parallel loop copyout(length) private(gap)
#pragma acc parallel loop copyout(length)
  for (int i = 0; i < 32; i++) {
    gap.x = i;
    gap.y = 2 * i;
    length[i] = gap.x + gap.y;
  }
  // CHECK: +#pragma acc parallel loop copy(length) private(flux){{$}}
#pragma acc parallel loop create(flux) copy(length)
  for (int i = 0; i < 32; i++) {
    for (int k = 0; k < 2; k++)
      flux[k] = i + k;
    length[i] += flux[0] * flux[1];
  }
  // CHECK: +#pragma acc parallel loop gang reduction(+:total)
  // CHECK: +#pragma acc loop vector reduction(+:total)
#pragma acc parallel loop gang
  for (int i = 0; i < 4; i++)
#pragma acc loop vector
    for (int j = 0; j < 8; j++)
      total = total + length[8 * i + j];
  // CHECK: +#pragma acc parallel loop copy(top) reduction(max:top)
#pragma acc parallel loop copy(top)
  for (int i = 0; i < 32; i++)
    top = length[i] > top ? length[i] : top;
  // CHECK: +#pragma acc atomic update
  // CHECK-NEXT: + bins[i % 4]++;
#pragma acc parallel loop
  for (int i = 0; i < 32; i++) bins[i % 4]++;
#pragma acc parallel loop
  for (int i = 0; i < 32; i++)
    deposit(grid, i);
  // CHECK: +#pragma acc serial copy(pivot)
#pragma acc serial
  pivot = length[3];
  printf("%g %g %g %d %d\n", total, top, pivot, bins[1], grid[2]);
}
