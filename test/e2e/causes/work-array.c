// A work array is filled a row at a time, over a long run, and never in full. A late read of an
// element that nothing set is found, and so is one of a result that was dropped.
// RUN: %acctwin-cc -fauto-compare %s -o %t
// RUN: %status 1 %t unset 2>&1 | FileCheck %s --check-prefix=UNSET --implicit-check-not=error:
// RUN: %status 1 %t dropped 2>&1 | FileCheck %s --check-prefix=DROPPED --implicit-check-not=error:
// RUN: %quiet %t right
// RUN: %acctwin-cc -fauto-compare=values %s -o %t.values
// RUN: %status 1 %t.values unset 2>&1 | FileCheck %s --check-prefix=VALUES
// RUN: %quiet %t.values right
// VALUES: error: 'out' differs{{.*}} 1 of 1024 values (launch 99)
enum { ROWS = 1024, ROW = 1024, FILLED = 100 };
static double work[ROWS][ROW], out[ROW];

int main(int argc, char **argv) {
  char mode = argv[1][0];
#pragma acc data create(work) copy(out)
  for (int row = 0; row < FILLED; row++) {
#pragma acc parallel loop
    for (int i = 0; i < ROW - 8; i++) work[row][i] = row + i + 1;
    int last = ROW - 9 + (mode == 'u' && row == 98);
    // UNSET: .c:[[#@LINE+1]]: error: {{.*}}'work'{{.*}}(launch 99) [uninitialized]
#pragma acc parallel loop
    for (int i = 0; i < ROW; i++) out[i] += work[row][i == 5 ? last : 0];
  }
  // The end of a row was never written, so the host's value there is current.
  // DROPPED: .c:[[#@LINE+1]]: error: {{.*}}'work{{.*}} [stale-on-host]
  return work[50][mode == 'd' ? 3 : ROW - 1] != 0;
}
