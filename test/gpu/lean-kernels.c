// Common shapes are plain kernels: no dispatcher, no generic access, and few registers.
// REQUIRES: cuda
// RUN: %acctwin-cc --offload-arch=sm_90 --keep-gpu-files=%t.files %s -o %t
// RUN: FileCheck %s < %t.files/sm_90.ptx --implicit-check-not='{{(div|rem)\.[su]64}}' \
// RUN:   --implicit-check-not=.local
// Only the totals of a reduction's blocks are reached through a generic pointer.
// RUN: sed -n '/\.entry acctwin_.*_[01245]_0(/,/^}/p' %t.files/sm_90.ptx | not grep -P '(ld|st)\.[bfsu]\d'
// RUN: sed -n '/\.entry acctwin_.*_0_0(/,/^}/p' %t.files/sm_90.ptx | grep -cP '^\t[a-z@].*;' \
// RUN:   | FileCheck %s --check-prefix=LENGTH --match-full-lines
// LENGTH: {{[2-9][0-9]|100}}
// RUN: %ptxas -v -arch=sm_90 %t.files/sm_90.ptx -o %t.cubin 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PTXAS --implicit-check-not='{{Used (3[3-9]|[4-9].|...) reg}}'
// PTXAS-COUNT-6: 0 bytes spill stores

// CHECK-LABEL: .entry acctwin_{{.*}}_0_0(
// CHECK-NOT: bar
// CHECK: ld.global
// CHECK-NOT: bar
void scale(double *a, int rows, int columns, double factor) {
#pragma acc parallel loop collapse(2) present(a)
  for (int j = 0; j < rows; j++)
    for (int i = 0; i < columns; i++) a[j * columns + i] *= factor;
}

// CHECK-LABEL: .entry acctwin_{{.*}}_1_0(
// CHECK: ld.global.nc
void copy(float *restrict to, const float *restrict from, long n) {
#pragma acc parallel loop present(to, from)
  for (long i = 0; i < n; i++) to[i] = from[i];
}

// The host may have computed `next` from `a`.
// CHECK-LABEL: .entry acctwin_{{.*}}_2_0(
// CHECK-NOT: ld.global.nc
void shift(float *restrict a, long n) {
  float *next = a + n;
#pragma acc parallel loop present(a, next)
  for (long i = 0; i < n; i++) next[i] = i, a[i] = a[i + n];
}

// One lane of each block counts it as finished, and that is the only atomic.
// CHECK-LABEL: .entry acctwin_{{.*}}_3_0(
// CHECK-COUNT-10: shfl.sync.down
// CHECK: atom.
// CHECK-NOT: atom.
double sum(const double *a, int n) {
  double total = 0;
#pragma acc parallel loop present(a) reduction(+ : total)
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}

// CHECK-LABEL: .entry acctwin_{{.*}}_4_0(
// CHECK-NOT: {{barrier|\.shared}}
void rows(double *y, const double *a, int n) {
#pragma acc parallel loop gang worker present(y, a) num_workers(8) vector_length(32)
  for (int r = 0; r < n; r++) {
    double row = 0;
#pragma acc loop vector reduction(+ : row)
    for (int k = 0; k < n; k++) row += a[r * n + k];
    y[r] = row;
  }
}

// The nest is the region's only kernel.
// CHECK-LABEL: .entry acctwin_{{.*}}_5_0(
// CHECK-NOT: {{bar|_5_1}}
// CHECK: .entry acctwin_fill
void clear(double *a, int n) {
#pragma acc kernels present(a[0 : n])
  for (int i = 0; i < n; i++) a[i] = 0;
}

int main(void) {}
