// The host overwrites nearly all of the device's results, and its pages are then no longer
// watched. What it left out, and what the device writes later, are stale all the same.
// RUN: %acctwin-cc -O2 -fauto-compare %s -o %t
// RUN: %quiet %t fine
// RUN: %status 1 %t left 2>&1 | FileCheck %s --check-prefix=LEFT --implicit-check-not=error:
// RUN: %status 1 %t again 2>&1 | FileCheck %s --check-prefix=AGAIN --implicit-check-not=error:
// RUN: %status 1 %t unsent 2>&1 | FileCheck %s --check-prefix=UNSENT --implicit-check-not=error:
enum { N = 1 << 16, MIDDLE = N / 2 + 1, GAP = N / 2 + 100 };
static double a[N], sum;

static double total(void) {
  double all = 0;
  // LEFT: .c:[[#@LINE+1]]: error: {{.*}}'a'{{.*}} [stale-on-host]
  for (int i = 0; i < N; i++) all += a[i];
  return all;
}

int main(int argc, char **argv) {
  char fault = argv[1][0];
#pragma acc data copyin(a)
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      if (i != GAP) a[i] = i + 1;
    for (int i = 0; i < N; i++)
      if (i != GAP && (fault != 'l' || i != MIDDLE)) a[i] = -i;
    sum = total();
    if (fault == 'u') a[GAP] = 5;
    // UNSENT: .c:[[#@LINE+1]]: error: {{.*}}'a'{{.*}} [stale-on-device]
#pragma acc serial
    a[MIDDLE] = a[GAP] + 3;
    // AGAIN: .c:[[#@LINE+1]]: error: {{.*}}'a'{{.*}} [stale-on-host]
    if (fault == 'a') sum += a[MIDDLE];
  }
  return sum == 1;
}
