// A library's write counts even where it stores the value that was there.
// RUN: %{vendor}
// RUN: %acctwin-cc -fauto-compare %s %t.o -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: %acctwin-cc -fauto-compare -DCURED %s %t.o -o %t
// RUN: %quiet %t
#include "../causes/Inputs/cure.h"
#include "Inputs/vendor.h"
enum { Large = 1 << 18 };

static double advance(double *A, int Count) {
  double Sum = 0;
  // CHECK: .c:[[#@LINE+1]]: error: {{.*}} [stale-on-device]
#pragma acc parallel loop present(A[0:Count]) reduction(+:Sum)
  for (int I = 0; I < Count; ++I)
    Sum += A[I] += 1;
  return Sum;
}

static void useOnHost(const double *A, int Count) {
  for (int I = 0; I < Count; ++I)
    Sink = A[I];
}

int main(int Count, char **Words) {
  static double Filled[Large], Cleared[Large], Loaded[N], Reset[N];
  char Path[4096];
  snprintf(Path, sizeof Path, "%s.data", Words[0]);
  save(Path, Loaded, N);
#pragma acc data copyin(Filled, Cleared, Loaded, Reset)
  {
    advance(Filled, Large);
    fill(Filled, Large, 0);
    useOnHost(Filled, Large);

    advance(Cleared, Large);
    clear(Cleared, sizeof Cleared);
    useOnHost(Cleared, Large);

    advance(Loaded, N);
    load(Path, Loaded, N);
    useOnHost(Loaded, N);

    // The later calls are too many to rehearse.
    for (int Round = 0; Round < 300; ++Round) {
      advance(Reset, N);
      fill(Reset, N, 0);
      useOnHost(Reset, N);
      CURE(ACC(acc update device(Reset)))
    }
  }
  return remove(Path);
}
