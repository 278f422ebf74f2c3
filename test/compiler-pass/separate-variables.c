// A twin's stores to one variable do not make it load another again. Through a
// pointer they do. RUN: %acctwin-cc -O2 -fauto-compare=values -S -emit-llvm %s
// -o - | FileCheck %s
double A[100], B[100];

// CHECK-LABEL: define {{.*}} @variables.line{{[0-9]+}}.acctwin.twin(
// CHECK: load double
// CHECK-NOT: load double
// CHECK: ret void
void variables(void) {
#pragma acc serial
  {
    A[1] = B[0];
    A[5] = B[0];
  }
}

// CHECK-LABEL: define {{.*}} @pointer.line{{[0-9]+}}.acctwin.twin(
// CHECK-COUNT-2: load double
// CHECK: ret void
void pointer(double *P) {
#pragma acc serial present(P[0 : 100])
  {
    P[1] = B[0];
    A[5] = B[0];
  }
}
