// The trial run of a library call changes no file or shared memory, and leaves no child.
// What it cannot follow draws a warning.
// RUN: %{vendor}
// RUN: %acctwin-cc -fauto-compare %s %t.o -o %t
// RUN: rm -f %t.data && %t %t.data 2>&1 | FileCheck %s --implicit-check-not=error:
#include "../causes/Inputs/cure.h"
#include "Inputs/vendor.h"
#include <assert.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

int main(int Count, char **Words) {
  double A[N] = {0}, B[N] = {0}, C[N] = {0};
  int *Calls = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  signal(SIGCHLD, (void (*)(int))abort);
#pragma acc data copyin(A, B, C)
  {
#pragma acc parallel loop
    for (int I = 1; I < N; ++I)
      A[I] = B[I] = C[I] = I;
    save(Words[1], A, 1);
    // CHECK: .c:[[#@LINE+1]]: warning: this is given 'B', {{.*}} could not be followed
    countAndClear(Calls, B, N);
    Sink = B[1];
    // CHECK: .c:[[#@LINE+1]]: warning: this is given 'C', {{.*}} could not be followed
    Sink = totalOnThread(C, N);
  }
  struct stat File;
  assert(!stat(Words[1], &File) && File.st_size == sizeof *A);
  assert(*Calls == 1 && wait(NULL) < 0);
}
