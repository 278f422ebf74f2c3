// One call, by host code, of code that has no checks.
#pragma once

#include "runtime/host/HostAccess.h"

namespace acctwin::runtime {

struct LibraryCall {
  Statement Where;
  std::string_view Name; ///< The symbol; empty for a call through a pointer.
  std::span<const uint64_t> Arguments;
  // These have a bit for each argument.
  uint64_t Pointers = 0;
  uint64_t Descriptors = 0;

  bool isPointer(size_t Index) const { return Pointers >> Index & 1; }
  bool isDescriptor(size_t Index) const { return Descriptors >> Index & 1; }
};

/// What is left to do when the call returns, with its result. May be empty.
using CallEnding = std::function<void(uint64_t)>;

/// Tells the ledger what the calls at one place do. It runs before each call,
/// on any thread, and is empty if they do nothing that matters.
using CallModel = std::function<CallEnding(const LibraryCall &)>;

} // namespace acctwin::runtime
