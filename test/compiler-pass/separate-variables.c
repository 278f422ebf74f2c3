// A twin's stores to one variable do not make it load another again. Through a
// pointer they do. RUN: %acctwin-cc -O2 -fauto-compare=values -S -emit-llvm %s
// -o - | FileCheck %s
double a[100], b[100];

// CHECK-LABEL: define {{.*}} @variables.line{{[0-9]+}}.acctwin.twin(
// CHECK: load double
// CHECK-NOT: load double
// CHECK: ret void
void variables(void) {
#pragma acc serial
  {
    a[1] = b[0];
    a[5] = b[0];
  }
}

// CHECK-LABEL: define {{.*}} @pointer.line{{[0-9]+}}.acctwin.twin(
// CHECK-COUNT-2: load double
// CHECK: ret void
void pointer(double *p) {
#pragma acc serial present(p[0 : 100])
  {
    p[1] = b[0];
    a[5] = b[0];
  }
}
