// A value that differs passes only as far as reruns with other rounding move it.
// RUN: %acctwin-cc -fauto-compare=values %s -o %t && %quiet %t
// RUN: env ACCTWIN_COMPARE=rel=11 %status 1 %t 2>&1 | FileCheck %s --check-prefix=GIVEN
// RUN: %status 1 %t wrong 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %acctwin-cc -fauto-compare -fdevice-fma %s -o %t && %quiet %t
// RUN: env ACCTWIN_COMPARE=other:exact %quiet %t
// GIVEN: 'Steps' differs
#include <math.h>
enum { N = 1000, Many = 1000000 };
static float Pressure[Many];

int main(int Count, char **Words) {
  double Field[N], Anomaly[N], Residual[N], Mean = 0, Bins[2] = {0};
  int Steps[20];
  for (int I = 0; I < N; ++I) {
    Field[I] = 1e8 + 0.1 * (I % 7);
    Residual[I] = Field[I] / 3;
  }

  // The mean's error is large beside what is left. The search for the smallest step would never
  // end if it were rounded upwards.
#pragma acc kernels
  {
#pragma acc loop reduction(+:Mean)
    for (int I = 0; I < N; ++I) Mean += Field[I];
    double Least = Field[0];
    while (Field[1] + Least > Field[1]) Least /= 2;
#pragma acc loop
    for (int I = 0; I < N; ++I) Anomaly[I] = Field[I] - Mean / N + Least;
  }

#pragma acc parallel loop
  for (int I = 0; I < N; ++I) Residual[I] -= 1.0 / 3 * Field[I];

  // Each sum is a whole number but for rounding.
#pragma acc parallel loop gang
  for (int I = 0; I < 20; ++I) {
    double Total = 0;
#pragma acc loop vector reduction(+:Total)
    for (int K = 0; K < 100; ++K) Total += (I + 1) * (K + 0.5) / 5000;
    Steps[I] = ceil(Total);
  }

  // In the source's order these cancel exactly, in any rounding mode.
#pragma acc parallel loop reduction(+:Bins)
  for (int I = 0; I < 2 * N; ++I) Bins[I / 2 % 2] += (I % 2 ? -1 : 1) * sqrt(I / 2);

  if (Count == 1)
    return 0;
  // A long sum's rounding excuses no wrong operator in what is computed from it.
  for (int I = 0; I < Many; ++I) Pressure[I] = 1000 + I % 100;
  float Total = 0, Worst = 0;
  // CHECK: .c:[[#@LINE+1]]: error: 'Worst' differs
#pragma acc kernels
  {
#pragma acc loop reduction(+:Total)
    for (int I = 0; I < Many; ++I) Total += Pressure[I];
#pragma acc loop independent reduction(+:Worst)
    for (int I = 0; I < Many; ++I) Worst = fmaxf(Worst, Pressure[I] * Many / Total - 1);
  }

  // Nor does a large value excuse a small one beside it.
  float Gases[2] = {0.78f, 2e-9f}, Source[2] = {0};
#pragma acc data copyin(Source)
  {
    Source[1] = 1e-9f;
    // CHECK: .c:[[#@LINE+1]]: error: 'Gases' differs
#pragma acc parallel loop
    for (int I = 0; I < 2; ++I) Gases[I] += Source[I];
  }
  return Total < 0 || Worst < 0;
}
