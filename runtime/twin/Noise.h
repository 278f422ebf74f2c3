// The errors that a rerun of a twin adds to its sums.
#pragma once

#include <atomic>
#include <cstdint>
#include <random>

namespace acctwin::runtime {

/// See __acctwin_twin_trial and __acctwin_twin_noise.
class Noise {
public:
  /// Trials 1 and 2 make opposite errors, as do 3 and 4, and so on. Trial 0
  /// makes none.
  void start(unsigned Number) {
    Trial = Number;
    Random.seed((Number + 1) / 2 * 0x9E3779B9U);
  }
  /// Safe in a signal handler.
  void stop() { Trial = 0; }

  bool isOn() const { return Trial; }
  unsigned trial() {
    if (!IsUsed.load(std::memory_order_relaxed))
      IsUsed = true;
    return Trial;
  }
  double draw(double Bound) {
    if (!Trial)
      return 0;
    uint32_t Bits = Random();
    double Size = Bound * (0.5 + (Bits & 0xFFFF) / 131072.0);
    return (Bits >> 16 ^ Trial) & 1 ? Size : -Size;
  }

  /// Whether the twin has any code that adds noise.
  bool isUsed() const { return IsUsed; }

private:
  std::atomic<unsigned> Trial = 0;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): runs must repeat.
  std::minstd_rand Random;
  std::atomic<bool> IsUsed = false;
};

} // namespace acctwin::runtime
