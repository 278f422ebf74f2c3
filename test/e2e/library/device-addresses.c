// A library that is given a device address needs the data there, and the queues done.
// On a GPU its accesses are not seen.
// UNSUPPORTED: gpu-code
// RUN: %{vendor}
// RUN: %acctwin-cc -fauto-compare %s %t.o -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: %acctwin-cc -fauto-compare -DCURED %s %t.o -o %t
// RUN: %quiet %t
#include "../causes/Inputs/cure.h"
#include "Inputs/vendor.h"
#include <openacc.h>

int main(void) {
  double Queued[N], Unsent[N] = {0}, Written[N] = {0}, Halves[2 * N] = {0};
#pragma acc data create(Queued) copyin(Unsent, Written, Halves)
  {
#pragma acc parallel loop async(1)
    for (int I = 0; I < N; ++I)
      Queued[I] = I;
    CURE(ACC(acc wait(1)))
#pragma acc host_data use_device(Queued)
    // CHECK: .c:[[#@LINE+1]]: error: 'Queued' is used while queue 1 {{.*}} [missing-wait]
    Sink = total(Queued, N, 1);

#pragma acc parallel loop async(2)
    for (int I = N; I < 2 * N; ++I)
      Halves[I] = I;
#pragma acc host_data use_device(Halves)
    Sink = total(Halves, N, 1);
#pragma acc wait

    Unsent[7] = 1;
    CURE(ACC(acc update device(Unsent)))
#pragma acc host_data use_device(Unsent)
    // CHECK: .c:[[#@LINE+1]]: error: a library reads 'Unsent' {{.*}} [stale-on-device]
    Sink = total(Unsent, N, 1);

#pragma acc host_data use_device(Written)
    fill(Written, N, 3);
    CURE(ACC(acc update self(Written)))
    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Written'{{.*}} [stale-on-host]
    Sink = Written[1];

    double *Kept, Last;
#pragma acc host_data use_device(Queued)
    Kept = Queued;
    CURE(acc_memcpy_from_device(&Last, Kept + 5, sizeof Last);)
    // CHECK: .c:[[#@LINE+1]]: error: host code uses the device address of 'Queued'{{.*}} [not-present]
    FAULT(Last = Kept[5];)
    Sink = Last;
  }

  double *Ended;
#pragma acc data copyin(Written)
  {
#pragma acc host_data use_device(Written)
    Ended = Written;
    CURE(Sink = total(Ended, N, 1);)
  }
  // CHECK: .c:[[#@LINE+1]]: error: the device address of 'Written' is used after its mapping ended [not-present]
  FAULT(Sink = total(Ended, N, 1);)
}
