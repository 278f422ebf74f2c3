// Each call creates a work array anew, in a run so long that twins run beside their kernels. A
// fault in one late call is found, whatever the earlier calls left behind.
// RUN: %acctwin-cc -O2 -fauto-compare %s -o %t
// RUN: %acctwin-cc -O2 -fauto-compare -DON_STACK %s -o %t.stack
// RUN: %acctwin-cc -O2 -fauto-compare=values %s -o %t.values
// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not=error: --check-prefix
// RUN: %quiet %t fine && %quiet %t.stack fine && %quiet %t.values fine
// RUN: %status 1 %t unset %{check}=UNSET
// RUN: %status 1 %t.stack unset %{check}=UNSET
// RUN: %status 1 %t.values unset %{check}=LENT
// RUN: %status 1 %t race %{check}=RACE
// RUN: %status 1 %t.values race %{check}=LOST
// RUN: %status 1 %t dropped %{check}=DROPPED
// RUN: %status 1 %t earlier %{check}=DROPPED
// LENT: error: 'out' differs{{.*}}(launch 299)
// The host's 42 stands in for the unset element.
// LENT: host 44593.59
// LOST: error: 'work' differs{{.*}}(launch 299)
enum { ROWS = 256, ROW = 500, CALLS = 320, LATE = 299 };
static double out[ROWS], work[ROWS][ROW];

static void solve(int call, char fault) {
#ifdef ON_STACK
  double work[ROWS][ROW];
#endif
  if (call == LATE - 5) work[7][ROW - 1] = 42;
  int late = call == LATE, rows = ROWS - (fault == 'e' && call >= LATE);
  int races = late && fault == 'r', last = ROW - 2 + (late && fault == 'u');
#pragma acc data create(work) present(out)
  {
    // RACE: .c:[[#@LINE+1]]: error: {{.*}}'work'{{.*}}(launch 299) [race]
#pragma acc parallel loop
    for (int row = 0; row < rows; row++) {
      for (int i = 1; i < ROW - 1; i++) work[row][i] = call + 1.0 / (row + i);
      work[races && row == 200 ? 9 : row][0] = row + 1;
    }
    // UNSET: .c:[[#@LINE+1]]: error: {{.*}}'work'{{.*}}(launch 299) [uninitialized]
#pragma acc parallel loop
    for (int row = 0; row < rows; row++) out[row] += work[row][row == 7 ? last : 1];
  }
}

int main(int argc, char **argv) {
  char fault = argv[1][0];
#pragma acc data copy(out)
  for (int call = 1; call <= CALLS; call++) solve(call, fault);
  // The end of a row was never written. With `earlier`, only earlier calls wrote the last row.
  // DROPPED: .c:[[#@LINE+1]]: error: {{.*}}'work{{.*}} [stale-on-host]
  return work[ROWS - 1][fault == 'd' || fault == 'e' ? 3 : ROW - 1] != 0;
}
