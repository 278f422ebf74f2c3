// `regions` records only the members and rows that a launch changed, so data
// that no region touches may differ from run to run.
// RUN: %acctwin-cc %s -o %t && %acctwin-cc -fauto-compare %s -o %t.twin
// RUN: env ACCTWIN_COMPARE=regions,create,file=%t.dat %t 1 2
// RUN: %acctwin list %t.dat | FileCheck %s --check-prefix=LIST --implicit-check-not=stamp
// LIST-DAG: solver.out
// LIST-DAG: cells
// RUN: env ACCTWIN_COMPARE=regions,compare,file=%t.dat %quiet %t.twin 9 2

// A write that the file lacks is a finding, and so is a write that the run lacks.
// RUN: env ACCTWIN_COMPARE=regions,compare,file=%t.dat %status 1 %t 1 1 2>&1 | FileCheck %s
// CHECK-DAG: error: the region changed 'rows{{.*}}', but the golden file has no record that it did {{.*}}[golden-structure]
// CHECK-DAG: error: 'rows{{.*}}' differs {{.*}}[mismatch]
// CHECK-DAG: error: the region changed 'cells.tag', {{.*}}[golden-structure]

// Release 0.1 recorded all that a region could reach. Its files pass as they did.
// RUN: env ACCTWIN_COMPARE=regions,compare,file=%S/Inputs/region-members-0.1.dat %quiet %t.twin 1 2
// RUN: env ACCTWIN_COMPARE=regions,compare,file=%S/Inputs/region-members-0.1.dat %status 1 %t 1 1
#include <stdlib.h>

int main(int argc, char **argv) {
  int stamp = atoi(argv[1]), row = atoi(argv[2]);
  struct { double *out, *stamp; } solver = {calloc(4, 8), calloc(4, 8)}, *self = &solver;
  struct { int heat, tag; } cells[4];
  int *rows[3];
  for (int i = 0; i < 4; i++)
    solver.stamp[i] = cells[i].heat = cells[i].tag = stamp;
  for (int i = 0; i < 3; i++)
    rows[i] = calloc(4, sizeof(int)), rows[i][0] = i == 2 ? 0 : stamp;
#pragma acc data copyin(solver, solver.out[0:4], solver.stamp[0:4], cells, rows[0:3][0:4])
#pragma acc parallel loop present(self[0:1])
  for (int i = 0; i < 4; i++) {
    self->out[i] = cells[i].heat = rows[row][i] = i + 10;
    if (row == 1)
      cells[i].tag = -1;
  }
  free(solver.out), free(solver.stamp), free(rows[0]), free(rows[1]), free(rows[2]);
}
