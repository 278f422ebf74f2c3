// acc_map_data gives host arrays their parts of one allocation.
// RUN: %acctwin-cc %s -o %t && %t
// RUN: %acctwin-cc -fauto-compare=values %s -o %t.twin && %t.twin
#include <assert.h>
#include <openacc.h>
int main(void) {
  double in[4] = {1, 2, 3, 4}, back[4];
  int out[4];
  char *pool = acc_malloc(sizeof in + sizeof out);
  acc_map_data(in, pool, sizeof in);
  acc_map_data(out, pool + sizeof in, sizeof out);
#pragma acc update device(in)
#pragma acc parallel loop copy(in, out)
  for (int i = 0; i < 4; i++) out[i] = in[i] *= 2;
#pragma acc update self(out)
  assert(out[3] == 8 && in[3] == 4);
  acc_unmap_data(in);
  acc_unmap_data(out);
  acc_memcpy_from_device(back, pool, sizeof back);
  assert(back[3] == 8 && !acc_is_present(in, 1));
  acc_free(pool);
}
