// A clause may name nothing but `this`.
// RUN: %{mend} %acctwin-c++ | FileCheck %s
// CHECK: +#pragma acc enter data copyin(this[0:1])
extern "C" int printf(const char *, ...);

struct Scale {
  double factor = 3;
  Scale() {
#pragma acc enter data create(this[0:1])
  }
  double apply(double value) {
#pragma acc serial present(this[0:1]) copy(value)
    value *= factor;
    return value;
  }
};

int main() {
  Scale scale;
  printf("%g\n", scale.apply(2));
}
