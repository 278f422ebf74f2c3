// Shares work on many runs of bytes, long and short, among threads.
#pragma once

#include "runtime/base/Runs.h"

#include <functional>
#include <span>

namespace acctwin::runtime {

/// Cuts several sets of runs into windows that take about as long as each
/// other.
class RunShares {
public:
  struct Window {
    size_t Set;
    Range Offsets;
    uint64_t WorkBefore; ///< In all earlier windows.
  };

  /// The windows begin and end at multiples of \p Grain, a power of two.
  RunShares(std::span<const Runs *const> Sets, uint64_t Grain);

  /// In order. They cover every run.
  const std::vector<Window> &windows() const { return Windows; }
  /// Calls \p Visit with the index of each, on any threads.
  void forEach(const std::function<void(size_t)> &Visit) const;

private:
  std::vector<Window> Windows;
  uint64_t Work = 0;
};

} // namespace acctwin::runtime
