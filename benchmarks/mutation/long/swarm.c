// Particles circle in a wind that the host steers. Those in one narrow band are
// listed, in any order, and all are counted in bins.
#include <stdio.h>

enum { Count = 30000, Bins = 64, Steps = 200 };

static double place[Count], listed[Count];

int main(void) {
  double wind[2] = {0}, weight[2] = {1, 1}, total = 0;
  int bins[Bins] = {0}, length[1] = {0};
  for (int each = 0; each < Count; each++)
    place[each] = each * 7919 % Count / (double)Count;
#pragma acc data copyin(place, wind, weight, length, listed) copy(bins)
  for (int step = 0; step < Steps; step++) {
    wind[1] = 1e-3 + 1e-12 * step;
    weight[1] = 1 + 1e-9 * step;
    length[0] = 0;
#pragma acc update device(wind[0 : 2], weight[0 : 2], length)
#pragma acc parallel loop
    for (int each = 0; each < Count; each++) {
      place[each] += wind[1] - (place[each] + wind[1] >= 1);
      int bin = (int)(place[each] * Bins) % Bins;
#pragma acc atomic update
      bins[bin]++;
    }
#pragma acc parallel loop
    for (int each = 0; each < Count; each++)
      if (place[each] < 1e-3) {
        int slot;
#pragma acc atomic capture
        slot = length[0]++;
        listed[slot] = weight[1];
      }
#pragma acc update self(length, listed[0 : 40])
    total += length[0] * listed[24];
  }
  printf("%.15g %d\n", total, bins[7]);
}
