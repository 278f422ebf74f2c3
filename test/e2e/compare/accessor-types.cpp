// Device memory that is reached only through an accessor is compared as what it holds.
// RUN: %acctwin-c++ -fauto-compare=values %s -o %t
// RUN: env ACCTWIN_COMPARE=verbose %t 2>&1 | FileCheck %s
// CHECK: compared '(unnamed)': 10 values of f64
#include <openacc.h>
struct View {
  double *Start;
  double *data() const { return Start; }
  static double &access(double *Base, int Index) { return Base[Index]; }
  double &operator()(int Index) const { return access(data(), Index); }
};
int main() {
  View Field{static_cast<double *>(acc_malloc(10 * sizeof(double)))};
#pragma acc parallel loop copyin(Field)
  for (int I = 0; I < 10; ++I) Field(I) = I;
}
