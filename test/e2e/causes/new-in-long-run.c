// Once a run traces only a sample, it still traces a long loop's tail, and whatever is new.
// RUN: %acctwin-cc -fauto-compare -O2 %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %acctwin-cc -fauto-compare -O2 -DCURED %s -o %t
// RUN: %t
#include "Inputs/cure.h"
#include <openacc.h>

enum { Long = 1 << 22, Length = 1 << 17 };
static int Big[Long], Values[Length], List[Length], Slots[Length];

static void add(const int *From, int *To) {
#pragma acc parallel loop present(From, To)
  for (int I = 0; I < Length - 1; ++I)
    To[I] += From[I + 1];
}

int main(void) {
  int Wall[1] = {0}, Weight[1] = {1}, Count = 0;
#pragma acc enter data copyin(Big, Values, List, Slots, Wall, Weight)
  // This spends all that a run may trace in full.
#pragma acc parallel loop
  for (int I = 0; I < Long; ++I)
    Big[I] = Big[I] + Values[I % Length] + List[I % Length] + Wall[0] + I;

  // Only the last two iterations meet.
  // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Big'{{.*}} [race]
#pragma acc parallel loop
  for (int I = 0; I < Long; ++I)
    Big[I FAULT(-(I == Long - 1))] += 1;

  // One iteration takes the branch at step 10, and two at step 11.
  for (int Step = 1; Step < 14; ++Step) {
    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Wall'{{.*}}(launch 11) [race]
#pragma acc parallel loop
    for (int I = 0; I < Length; ++I)
      if (Values[I] + I > 5000 && I < 5000 + Step - 8) {
        CURE(ACC(acc atomic))
        Wall[0]++;
      }
  }

  // The late branch touches no shared data, but chooses where a store goes.
  for (int Step = 1; Step < 14; ++Step) {
    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Slots'{{.*}}(launch 11) [race]
#pragma acc parallel loop
    for (int I = 0; I < Length; ++I) {
      int Slot = I;
      if (Step == 11 && I == Length / 3)
        Slot = I FAULT(+1);
      Slots[Slot] += 1;
    }
  }

  // CHECK: .c:13: error: {{.*}}(launch 11) [race]
  for (int Step = 1; Step < 14; ++Step)
    add(FAULT(Step == 11 ? Values :) List, Values);

  // The results are open, so no value can differ.
  for (int Step = 1; Step < 14; ++Step) {
    if (Step == 11) {
      Weight[0] = 2;
      CURE(ACC(acc update device(Weight)))
    }
    Count = 0;
    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Weight'{{.*}}(launch 11) [stale-on-device]
#pragma acc parallel loop copy(Count)
    for (int I = 0; I < Length; ++I) {
      int Slot;
#pragma acc atomic capture
      Slot = Count++;
      Slots[Slot] = Weight[0];
    }
  }

  // Both sides get the same NaN.
  float *Owned = acc_malloc(Long * sizeof(float)), Sum = 0;
#pragma acc parallel loop deviceptr(Owned)
  for (int I = 0; I < Long; ++I)
    FAULT(if (I != Long / 3)) Owned[I] = 1;
  // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'Owned'{{.*}} [uninitialized]
#pragma acc parallel loop deviceptr(Owned) reduction(+:Sum)
  for (int I = 0; I < Long; ++I)
    Sum += Owned[I];

  // The step is an argument, so no two launches are alike.
  for (int Step = 1; Step < 44; ++Step) {
#pragma acc parallel loop async(1)
    for (int I = 0; I < Length; ++I)
      List[I] = Step;
    if (Step == 43) {
      CURE(ACC(acc wait(1)))
      // CHECK: .c:[[#@LINE+1]]: error: 'List' is used while queue 1 {{.*}} [missing-wait]
#pragma acc update self(List[Length / 3 : 1])
    }
#pragma acc wait
  }
}
