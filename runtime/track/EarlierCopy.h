// A second copy of a reference, which lags one launch behind it.
//
// It holds a launch's inputs for the price of what the last launch wrote. So a
// twin that writes little of an array can run beside its kernel, and yet again
// afterwards.
#pragma once

#include "runtime/base/Runs.h"

#include <memory>

namespace acctwin::runtime {

class EarlierCopy {
public:
  /// For all blocks together.
  static constexpr uint64_t MostBytes = 16 << 20;

  /// Whether catchUp() would not have to copy everything.
  bool isNear() const { return IsNear; }
  /// Makes it equal to \p Reference, and returns the bytes that it copied. If
  /// there is no room, it has no values().
  uint64_t catchUp(Range Reference);
  const std::shared_ptr<std::byte> &values() const { return Values; }

  /// Says that a launch has changed the reference only within \p Written.
  void noteLaunch(const Runs &Written);
  /// Says that anything in it may have changed.
  void forget() { IsNear = false; }

private:
  std::shared_ptr<std::byte> Values;
  Runs Behind;
  bool IsNear = false;
};

} // namespace acctwin::runtime
