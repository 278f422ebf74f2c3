// Gives the places that generated code describes a number and a Place.
#pragma once

#include "acctwin/abi/Causes.h"
#include "lib/base/Finding.h"

#include <atomic>

namespace acctwin::runtime {

using abi::Statement;

uint32_t assignNumber(Statement &Where);

/// From 1, and small. Thread-safe.
inline uint32_t numberOf(Statement &Where) {
  uint32_t Known =
      std::atomic_ref(Where.Number).load(std::memory_order_relaxed);
  return Known ? Known : assignNumber(Where);
}
const Statement &statementNumbered(uint32_t Number);

/// Also tells the reporter the text of the line.
Place placeOf(const Statement &Where);

/// Whether any unit of the process was built to find causes.
bool findsCauses();
void startFindingCauses();

} // namespace acctwin::runtime
