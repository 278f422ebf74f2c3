// What a thread is carrying out.
#pragma once

#include "lib/base/Finding.h"
#include "runtime/base/Address.h"

#include <utility>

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

/// Lives while a thread is inside the runtime on behalf of host code. A signal
/// handler that interrupts it is not checked, as the locks may be held.
class InsideRuntime {
public:
  explicit InsideRuntime(void *Frame = __builtin_frame_address(0))
      : Outer(CallerFrame) {
    if (!Outer)
      CallerFrame = addressOf(Frame);
  }
  ~InsideRuntime() { CallerFrame = Outer; }
  InsideRuntime(const InsideRuntime &) = delete;
  InsideRuntime &operator=(const InsideRuntime &) = delete;

  static bool now() { return CallerFrame != 0; }
  /// Whether \p Memory, which was on this thread's stack, is below the
  /// program's frames.
  static bool isInEndedFrame(Range Memory) { return Memory.End <= CallerFrame; }

private:
  [[gnu::tls_model(
      "initial-exec")]] static inline thread_local constinit Address
      CallerFrame = 0;
  Address Outer;
};

} // namespace acctwin::runtime
