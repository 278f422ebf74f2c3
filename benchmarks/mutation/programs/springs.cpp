// A chain of springs, in a class that owns its device data.
#include <cstdio>
#include <vector>

template <class Real> class Chain {
public:
  explicit Chain(int length)
      : length(length), place(new Real[length]), speed(new Real[length]) {
    for (int at = 0; at < length; at++) {
      place[at] = at + 0.1 * (at % 3);
      speed[at] = 0.01 * at;
    }
#pragma acc enter data copyin(this)
#pragma acc enter data copyin(place[0 : length], speed[0 : length])
  }
  Chain(const Chain &) = delete;
  ~Chain() {
#pragma acc exit data delete (place, speed, this)
    delete[] place;
    delete[] speed;
  }

  void step(const Real *stiffness) {
#pragma acc parallel loop present(this) copyin(stiffness[0 : length]) async(1)
    for (int at = 1; at < length - 1; at++)
      speed[at] += stiffness[at] * (stretch(at) - stretch(at - 1));
#pragma acc wait(1)
#pragma acc parallel loop present(this)
    for (int at = 0; at < length; at++)
      place[at] += 0.1 * speed[at];
  }
  void kick(Real amount) {
#pragma acc update self(speed[0 : length])
    speed[length - 2] += amount;
#pragma acc update device(speed[0 : length])
  }
  Real energy() const {
    Real sum = 0;
#pragma acc parallel loop present(this) reduction(+ : sum)
    for (int at = 0; at < length - 1; at++)
      sum += speed[at] * speed[at] + stretch(at) * stretch(at);
    return sum;
  }

private:
  Real stretch(int at) const { return place[at + 1] - place[at] - 1; }

  int length;
  Real *place;
  Real *speed;
};

int main() {
  Chain<double> chain(40);
  std::vector<double> stiffness(40, 0.2);
  for (int step = 0; step < 4; step++) {
    chain.step(stiffness.data());
    chain.kick(0.5);
    std::printf("%.9g\n", chain.energy());
  }
}
