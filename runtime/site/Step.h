// What a thread is carrying out.
#pragma once

#include "lib/base/Finding.h"

namespace acctwin::runtime {

/// The directive or routine that this thread is carrying out.
struct Step {
  static constexpr int64_t NoQueue = -1;

  Place Where;
  int64_t Queue = NoQueue;
  bool IsRegion = false;
  bool IsEnding = false; ///< The construct is being left.

  static Step &current() {
    static thread_local Step Own;
    return Own;
  }
};

} // namespace acctwin::runtime
