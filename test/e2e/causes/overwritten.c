// A transfer over newer values is found when one of the older ones is used.
// RUN: %acctwin-cc -fauto-compare %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: %acctwin-cc -fauto-compare -DCURED %s -o %t
// RUN: %quiet %t
#include "Inputs/cure.h"
#include <openacc.h>
#define STEP(A) ACC(acc parallel loop) for (int I = 1; I < N; ++I) A[I] += I

int main(void) {
  double Sent[N] = {0}, Copied[N] = {0}, Fetched[N] = {0}, Unused[N] = {0}, Restarted[N] = {0};
#pragma acc data copyin(Sent, Copied, Fetched, Unused, Restarted)
  {
    STEP(Sent);
    Sent[0] = 1;
#pragma acc update device(Sent[0:CURE(1) FAULT(N)])
    // CHECK: .c:[[#@LINE+2]]: error: {{.*}}'Sent', whose results a send overwrote {{.*}} [stale-on-device]
    // CHECK: .c:[[#@LINE-2]]: note: they were overwritten here
    STEP(Sent);

    STEP(Copied);
    Copied[0] = 1;
    acc_memcpy_to_device_async(acc_deviceptr(Copied), Copied, FAULT(N *) sizeof *Copied, 1);
    acc_wait(1);
    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Copied', whose results a send overwrote {{.*}} [stale-on-device]
    STEP(Copied);

    STEP(Fetched);
    Fetched[0] = 1;
    // CHECK: .c:[[#@LINE+1]]: error: 'Fetched' is copied back over values that the host changed {{.*}} [stale-on-device]
#pragma acc update self(Fetched[CURE(1) FAULT(0):N - 1])
    Sink = Fetched[0];

    STEP(Unused);
    Unused[0] = 1;
#pragma acc update device(Unused)
#pragma acc serial
    Unused[0] += 1;

    STEP(Restarted);
    CURE(memset(Restarted, 0, sizeof Restarted);)
#pragma acc update device(Restarted)
    // CHECK: .c:[[#@LINE+1]]: warning: {{.*}}'Restarted', whose results a send overwrote
    STEP(Restarted);
  }

  double Speed[N] = {0};
  for (int Step = 0; Step < 3; ++Step) {
    // CHECK: .c:[[#@LINE+1]]: warning: the host sends 'Speed' afresh each time
#pragma acc parallel loop CURE(copy) FAULT(copyin)(Speed)
    for (int I = 0; I < N; ++I)
      Speed[I] += 1;
  }
}
