// Smooths a signal and bins its power, through lambdas and vectors.
#include <array>
#include <cstdio>
#include <vector>

template <class Body> static void forEach(int count, Body body) {
#pragma acc parallel loop
  for (int at = 0; at < count; at++)
    body(at);
}

int main() {
  const int count = 60;
  std::vector<double> signal(count), smooth(count), running(count);
  std::array<int, 4> counts{1, 1, 1, 1};
  for (int at = 0; at < count; at++)
    signal[at] = 1 + at * 5 % 9;
  double *in = signal.data(), *out = smooth.data(), *sums = running.data();
  int *bins = counts.data();
  double window[3], peak = 0;
#pragma acc data copyin(in[0 : count]) copyout(out[0 : count]) copy(bins[0 : 4])
  for (int pass = 0; pass < 3; pass++) {
#pragma acc parallel loop private(window)
    for (int at = 0; at < count; at++) {
      for (int tap = 0; tap < 3; tap++)
        window[tap] = in[(at + tap) % count];
      out[at] = (window[0] + 2 * window[1] + window[2]) / 4;
    }
    forEach(count, [=](int at) {
      int bin = static_cast<int>(out[at]) % 4;
#pragma acc atomic update
      bins[bin]++;
    });
#pragma acc parallel loop reduction(max : peak)
    for (int at = 0; at < count; at++)
      peak = out[at] > peak ? out[at] : peak;
#pragma acc parallel loop seq copy(sums[0 : count])
    for (int at = 1; at < count; at++)
      sums[at] += sums[at - 1] / 2 + out[at];
    signal[count - 1 - pass] = peak + 3;
#pragma acc update device(in[0 : count])
  }
  std::printf("%.9g %.9g %.9g %d\n", peak, smooth[count - 2], running.back(),
              counts[3]);
}
