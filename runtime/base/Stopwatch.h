// Adds up where a run's time goes, for the option `timing`.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace acctwin::runtime {

enum class Phase : uint8_t { Serial, Device, Transfer, Compare, Upkeep, Trace };

/// Starts the clocks if the options ask for it. Later calls do nothing.
void startTiming();

/// Gives its lifetime to a phase, less that of any Stopwatch made meanwhile on
/// the same thread.
class Stopwatch {
public:
  /// \p Bytes is the size of what the phase works on.
  explicit Stopwatch(Phase Timed, uint64_t Bytes = 0) : Timed(Timed) {
    if (IsRunning)
      start(Bytes);
  }
  ~Stopwatch() {
    if (IsRunning)
      stop();
  }
  Stopwatch(const Stopwatch &) = delete;
  Stopwatch &operator=(const Stopwatch &) = delete;

private:
  friend void startTiming();
  void start(uint64_t Bytes);
  void stop();

  static inline std::atomic<bool> IsOn = false;
  bool IsRunning = IsOn;
  Phase Timed;
  Stopwatch *Outer = nullptr;
  std::chrono::steady_clock::time_point Start;
};

} // namespace acctwin::runtime
