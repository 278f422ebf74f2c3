// Data keeps the host's layout on AMD's GPUs, and no atomic reaches a lane's stack.
// REQUIRES: fibers
// RUN: %acctwin-cc -fauto-compare --offload-arch=fibers -c %s -o %t.o
// RUN: %acctwin-cc --offload-arch=fibers-gfx90a %t.o -o %t && %quiet %t
// RUN: %acctwin-cc --offload-arch=fibers-sm_90 %t.o -o %t && %quiet %t
#include <assert.h>
struct entry { char tag; __int128 key; short weight; };
static const struct entry table[3] = {{'a', 1, 10}, {'b', 2, 20}, {'c', 3, 30}};

__attribute__((noinline)) static struct entry heavier(struct entry given) {
  given.weight += table[1].weight;
  return given;
}

__attribute__((noinline)) static void count(int *bins, int bin) {
#pragma acc atomic
  bins[bin]++;
}

int main(void) {
  static struct entry entries[50];
  int shared[2] = {0};
#pragma acc parallel loop copyout(entries) copy(shared)
  for (int i = 0; i < 50; i++) {
    int own[2] = {0};
    count(own, i % 2);
    count(shared, own[1]);
    entries[i] = heavier(table[i % 3]);
    entries[i].key <<= 70;
  }
  assert(entries[47].tag == 'c' && entries[47].key >> 70 == 3 && entries[47].weight == 50);
  assert(shared[0] == 25 && shared[1] == 25);
}
