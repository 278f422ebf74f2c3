// `create` of a table may come while its pointers still hold garbage.
// RUN: %acctwin-cc -fauto-compare %s -o %t && %quiet %t
#include <assert.h>
int main(void) {
  int cells[2][3], *table[2] = {(int *)64, (int *)-4096}, **rows = table;
#pragma acc enter data create(rows[0 : 2][0 : 1])
  for (int r = 0; r < 2; r++) {
    rows[r] = cells[r];
#pragma acc enter data create(rows[r : 1][0 : 3])
  }
#pragma acc parallel loop present(rows)
  for (int r = 0; r < 2; r++) rows[r][2] = r + 7;
#pragma acc update self(rows[1 : 1][2 : 1])
  assert(cells[1][2] == 8);
}
