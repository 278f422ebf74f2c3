// A library's read of a stale value is found, however it comes by the address.
// RUN: %{vendor}
// RUN: %acctwin-cc -fauto-compare %s %t.o -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: %acctwin-cc -fauto-compare -DCURED %s %t.o -o %t
// RUN: %quiet %t
#include "../causes/Inputs/cure.h"
#include "Inputs/vendor.h"
enum { Large = 1 << 18 };

static void advance(double *A, int First, int End, int Stride) {
#pragma acc parallel loop present(A[First:End - First])
  for (int I = First; I < End; I += Stride)
    A[I] += 1;
}

int main(int Count, char **Words) {
  double Stack[N] = {0}, Short[N] = {0}, Odd[N] = {0};
  double *Heap = calloc(Large, sizeof *Heap), *Gone = calloc(Large, sizeof *Gone);
  static double Planned[N], Saved[Large];
  char Path[4096];
  snprintf(Path, sizeof Path, "%s.data", Words[0]);
#pragma acc data copyin(Stack, Short, Odd, Heap[0:Large], Planned, Saved)
  {
    advance(Stack, 1, N - 1, 1);
    Sink = total(Stack, 2, N - 1);
    CURE(ACC(acc update self(Stack)))
    // CHECK: .c:[[#@LINE+2]]: error: {{.*}}'Stack'{{.*}} [stale-on-host]
    // CHECK: note: Stack[1] is newer
    Sink = total(Stack, N, 1);

    // The C library copies these, and their first bytes have not changed.
    advance(Short, 1, N - 1, 1);
    CURE(ACC(acc update self(Short)))
    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Short'{{.*}} [stale-on-host]
    save(Path, Short, N);

    advance(Odd, 1, N, 2);
    Sink = total(Odd, N / 2, 2);

    advance(Heap, 200001, 200002, 1);
    Sink = total(Heap, 200001, 1);
    CURE(ACC(acc update self(Heap[200001:1])))
    // CHECK: .c:[[#@LINE+2]]: error: {{.*}}'Heap'{{.*}} [stale-on-host]
    // CHECK: note: Heap[200001] is newer
    Sink = total(Heap, Large, 1);

    Plan Made = {Planned, N};
    advance(Planned, 0, N, 1);
    CURE(ACC(acc update self(Planned)))
    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Planned'{{.*}} [stale-on-host]
    Sink = execute(&Made);

    advance(Saved, 9000, 9001, 1);
    CURE(ACC(acc update self(Saved)))
    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Saved'{{.*}} [stale-on-host]
    save(Path, Saved, Large);
    remove(Path);
  }

#pragma acc data CURE(copy) FAULT(copyin)(Gone[0:Large])
  advance(Gone, Large / 2, Large, 1);
  // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Gone'{{.*}} [stale-on-host]
  Sink = total(Gone, Large, 1);
  free(Heap);
  free(Gone);
}
