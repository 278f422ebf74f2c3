// A forked child has working queues and its parent's queued results, and
// pthread_exit() from main() ends the process with the program's last thread.
// RUN: %acctwin-cc -O1 -pthread %s -o %t && %acctwin-cc -O1 -pthread -fauto-compare %s -o %t.twin
// RUN: export OMP_NUM_THREADS=2
// RUN: timeout 60 %t | FileCheck %s
// RUN: timeout 60 %t.twin | FileCheck %s
// CHECK:      child 3
// CHECK-NEXT: exit handler
// CHECK-NEXT: last thread 3
// CHECK-NEXT: exit handler
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 18 };
double u[N];

static void step(void) {
#pragma acc parallel loop present(u) async(1)
  for (int i = 0; i < N; i++)
    u[i] += 1;
}

static void finish(const char *who) {
  step();
#pragma acc update self(u) async(1)
#pragma acc wait
  printf("%s %g\n", who, u[N - 1]);
}

static void *outlive(void *mainThread) {
  pthread_join(*(pthread_t *)mainThread, NULL);
  usleep(100000);
  finish("last thread");
  return NULL;
}

static void sayGoodbye(void) { puts("exit handler"); }

int main(void) {
  atexit(sayGoodbye);
#pragma acc enter data copyin(u)
#pragma acc parallel loop present(u)
  for (int i = 0; i < N; i++)
    u[i] += 1;
  step();
  if (!fork()) {
    finish("child");
    return 0;
  }
  wait(NULL);
  static pthread_t self, other;
  self = pthread_self();
  pthread_create(&other, NULL, outlive, &self);
  pthread_exit(NULL);
}
