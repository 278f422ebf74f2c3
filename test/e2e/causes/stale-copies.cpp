// A copy of stale values is no finding. A use of the copy is one.
// RUN: %acctwin-c++ -fauto-compare %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s
// RUN: %acctwin-c++ -fauto-compare -DCURED %s -o %t
// RUN: %quiet %t
#include "Inputs/cure.h"
#include <algorithm>
#include <numeric>
#include <vector>

struct Particle { double X, Speed, Mass; };
struct Tagged {
  double X, Mass;
  std::vector<int> Tags;
};

[[gnu::noinline]] static double massOf(Particle Own) { return Own.Mass; }
[[gnu::noinline]] static double placeOf(Particle Own) {
  // CHECK-DAG: .cpp:[[#@LINE+1]]: error: {{.*}} [stale-on-host]
  return Own.X;
}

struct Pair { double X, Mass; };
[[gnu::noinline]] static double massOf(Pair Own) { return Own.Mass; }
[[gnu::noinline]] static double placeOf(Pair Own) {
  // CHECK-DAG: .cpp:[[#@LINE+1]]: error: {{.*}} [stale-on-host]
  return Own.X;
}

template <class T> static void move(T *P, int Count) {
#pragma acc parallel loop CURE(copy) FAULT(copyin)(P[0:Count])
  for (int I = 0; I < Count; ++I)
    P[I].X += 1;
}

int main() {
  std::vector<Particle> Assigned(N), Passed(N), Grown(N);
  move(Assigned.data(), N);
  for (Particle Each : Assigned)
    Sink = Each.Mass;
  std::reverse(Assigned.begin(), Assigned.end());
  Particle Last = Assigned.back();
  // CHECK-DAG: .cpp:[[#@LINE+1]]: error: {{.*}} [stale-on-host]
  Sink = Last.X;

  move(Passed.data(), N);
  Sink = massOf(Passed[3]);
  Sink = placeOf(Passed[3]);

  std::vector<Pair> Small(N);
  move(Small.data(), N);
  Sink = massOf(Small[3]);
  Sink = placeOf(Small[3]);

  move(Grown.data(), N);
  Grown.resize(10 * N);
  Sink = Grown[1].Mass + Grown[N].X;
  // CHECK-DAG: .cpp:[[#@LINE+1]]: error: {{.*}} [stale-on-host]
  Sink = Grown[1].X;

  std::vector<Tagged> Members(N);
  move(Members.data(), N);
  Members.resize(10 * N);
  Sink = Members[1].Mass;
  // CHECK-DAG: .cpp:[[#@LINE+1]]: error: {{.*}} [stale-on-host]
  Sink = Members[1].X;

  auto *Resized = static_cast<Particle *>(calloc(N, sizeof(Particle)));
  move(Resized, N);
  Resized = static_cast<Particle *>(realloc(Resized, 1 << 20));
  Sink = Resized[2].Mass;
  // CHECK-DAG: .cpp:[[#@LINE+1]]: error: {{.*}} [stale-on-host]
  Sink = Resized[2].X;
  free(Resized);

  long Counts[N] = {};
#pragma acc parallel loop CURE(copy) FAULT(copyin)(Counts)
  for (int I = 0; I < N; ++I)
    Counts[I] = I;
  // CHECK-DAG: .cpp:[[#@LINE+1]]: error: {{.*}}'Counts'{{.*}} [stale-on-host]
  Sink = std::accumulate(Counts, Counts + N, 0L);
}
// CHECK: acctwin: 7 findings on
