// An edit uses the names that are in scope at its place.
// RUN: %{mend} %acctwin-c++ | FileCheck %s
// CHECK: +#pragma acc update device(rate) if_present
extern "C" int printf(const char *, ...);

template <class T> struct Decay {
  T rate = 0.5, left[4] = {8, 8, 8, 8};
  Decay() {
#pragma acc enter data copyin(this[0:1])
  }
  void step() {
#pragma acc parallel loop present(this[0:1])
    for (int i = 0; i < 4; i++)
      left[i] *= rate;
  }
};

int main() {
  Decay<float> decay;
  decay.rate = 0.25;
  decay.step();
#pragma acc exit data copyout(decay)
  printf("%g\n", decay.left[0]);
}
