// Whether data is copied back depends on its memory, and not on a pointer's type.
// RUN: %acctwin-cc %s -o %t && %t
// RUN: %acctwin-cc -fauto-compare %s -o %t && %quiet %t
#include <assert.h>
#include <sys/mman.h>

static double fetched(const double *Values) {
#pragma acc update self(Values[0:4])
  return Values[3];
}

static double copiedOut(const double *Values) {
#pragma acc exit data copyout(Values[0:4])
  return Values[3];
}

static double total(double *Values) {
  double Sum = 0;
#pragma acc parallel loop copy(Values[0:4]) reduction(+:Sum)
  for (int I = 0; I < 4; ++I)
    Sum += Values[I];
  return Sum;
}

int main(void) {
  double Field[4] = {0};
#pragma acc enter data copyin(Field)
  for (int Step = 1; Step <= 2; ++Step) {
#pragma acc parallel loop
    for (int I = 0; I < 4; ++I)
      Field[I] = Step * I;
    assert((Step == 1 ? fetched : copiedOut)(Field) == 3 * Step);
  }

  static const double Table[4] = {1, 2, 3, 4};
  assert(total((double *)Table) == 10);
  assert(total(mmap(0, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) == 0);
}
