// A handler may set a flag, read mapped data, use directives or call exit(),
// whatever the runtime was doing when the signal came.
// RUN: %acctwin-cc -O1 -fauto-compare %s -o %t
// RUN: timeout -s KILL 100 %t read 2>&1 | FileCheck %s
// RUN: timeout -s KILL 100 %t update 2>&1 | FileCheck %s
// RUN: sh -c 'for run in 1 2 3 4 5 6 7 8; do timeout -s KILL 100 %t exit 2>&1 | FileCheck %s || exit 1; done'
// CHECK: cleaned up
// CHECK-NEXT: acctwin: no findings

// A watchdog ends a kernel that hangs.
// RUN: %status 7 timeout -s KILL 100 %t hang 2>&1 | FileCheck %s --check-prefix=HANG
// HANG: warning: a signal's handler interrupted a directive
// HANG: cleaned up
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

double u[64];
volatile sig_atomic_t ticks;
volatile double seen;
char mode;

static void cleanUp(void) {
  signal(SIGALRM, SIG_IGN);
#pragma acc exit data copyout(u)
  assert(u[0] == u[63]);
  puts("cleaned up");
}

static void onAlarm(int number) {
  if (mode == 'u') {
#pragma acc update self(u)
    assert(u[0] == u[63]);
  }
  seen = u[0];
  if (++ticks == 5 && mode == 'e')
    exit(0);
  if (mode == 'h')
    exit(7);
}

int main(int argc, char **argv) {
  mode = argv[1][0];
#pragma acc enter data copyin(u)
  atexit(cleanUp);
  signal(SIGALRM, onAlarm);
  struct sigaction asked;
  sigaction(SIGALRM, NULL, &asked);
  assert(asked.sa_handler == onAlarm && !(asked.sa_flags & SA_SIGINFO));

  // Only the hanging kernel is sure to be running after a second.
  struct itimerval timer = {{0, 1000}, {mode == 'h', 1000}};
  for (int step = 0; ticks < 100; step++) {
    double w[8] = {1};
#pragma acc parallel loop copyin(w) present(u)
    for (int i = 0; i < 64; i++)
      u[i] += w[0];
    if (step == 0)
      setitimer(ITIMER_REAL, &timer, NULL);
    if (mode == 'h') {
#pragma acc serial
      for (volatile int forever = 1; forever;) {
      }
    }
  }
}
