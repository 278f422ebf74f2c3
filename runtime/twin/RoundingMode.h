// Changes how a thread rounds, for as long as a twin can bear it.
#pragma once

#include "runtime/twin/Noise.h"

#include <cfenv>
#include <chrono>
#include <csignal>
#include <optional>

namespace acctwin::runtime {

/// While it lives, the thread has the floating-point settings \p Program, with
/// no traps, and rounds by \p Mode if there is one.
///
/// A loop that waits for a value to vanish or to settle may never end under
/// other errors. So once the thread has worked for \p Patience, it rounds to
/// nearest again, and \p Errors stop.
class RoundingMode {
public:
  RoundingMode(const std::fenv_t &Program, std::optional<int> Mode,
               std::chrono::nanoseconds Patience, Noise &Errors);
  ~RoundingMode();
  RoundingMode(const RoundingMode &) = delete;
  RoundingMode &operator=(const RoundingMode &) = delete;

private:
  std::fenv_t Outer;
  sigset_t Blocked;
  std::optional<timer_t> Timer;
};

} // namespace acctwin::runtime
