// Scalars of a vector loop are each lane's own: one that only ever holds a constant, and one
// that only an untaken path leaves unset. Reading another iteration's value is still a race.
// RUN: %acctwin-cc -fauto-compare %s -o %t && %quiet %t
// RUN: %status 1 %t unset 2>&1 | FileCheck %s
#include <assert.h>
#pragma acc routine vector
static void clip(double *row, int scheme) {
  double least, value = 0;
#pragma acc loop vector
  for (int i = 0; i < 8; i++) {
    least = 2.5;
    if (scheme == 1 || i == 0)
      value = row[i] + 1;
    else if (scheme == 3)
      value = -row[i];
    row[i] = value < least ? least : value;
  }
}
int main(int count, char **words) {
  double cells[2][8] = {{0, 1, 2}, {7}};
  // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'value'{{.*}} [race]
#pragma acc parallel loop gang copy(cells)
  for (int j = 0; j < 2; j++) clip(cells[j], count);
  assert(count > 1 || (cells[0][1] == 2.5 && cells[0][2] == 3 && cells[1][0] == 8));
}
