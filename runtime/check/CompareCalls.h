// The comparisons that a program asks for.
#pragma once

#include "runtime/data/Environment.h"

namespace acctwin::runtime {

/// What the device's values are checked against.
enum class Baseline : uint8_t { Reference, HostCopy };

/// One call or directive. Callers hold the device's lock, and have waited for
/// its queues. Data that is not present is a finding.
struct CompareCall {
  Environment &Device;
  Place Where;
  Baseline Against;

  void compare(const Span &Data) const;
  /// \p Count elements, of the type that the present table has for \p Data,
  /// which may also be a device address.
  void compare(Address Data, uint64_t Count) const;
  void compareAll() const;
};

} // namespace acctwin::runtime
