// Under managed memory, a routine reaches the heap through globals, and pointers
// that a region stores are good on the host.
// RUN: %acctwin-cc -fauto-compare -gpu=managed %s -o %t && %quiet %t
#include <assert.h>
#include <stdlib.h>
struct Pair {
  int *now, *next, *best;
};
int *declared, *plain;
#pragma acc declare create(declared)

#pragma acc routine seq
static void step(int i) { plain[i] = declared[i] + 1; }

int main(void) {
  int *first = declared = malloc(8 * sizeof(int));
  plain = malloc(8 * sizeof(int));
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < 8; i++) declared[i] = 10 * i + round;
#pragma acc parallel loop
    for (int i = 0; i < 8; i++) step(i);
    assert(plain[7] == 71 + round);
  }

  struct Pair *pair = malloc(sizeof *pair);
  *pair = (struct Pair){first, plain, 0};
#pragma acc serial
  {
    int *old = pair->now;
    pair->now = pair->next;
    pair->next = old;
    pair->best = old + 3;
  }
  assert(pair->now == plain && pair->next == first && pair->best == first + 3);
}
