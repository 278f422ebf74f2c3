// Marks the time that a thread spends inside the runtime.
#pragma once

#include <atomic>
#include <cstdint>

namespace acctwin::runtime {

/// The runtime holds locks, allocates and leaves its tables half changed, where
/// the program without acctwin would only be computing. So the program's signal
/// handlers wait until the thread's outermost scope ends, and may then do
/// anything, exit() and directives included. They wait for a second at most,
/// lest a watchdog never see a kernel that hangs.
///
/// Inside a scope, a failed `new` ends the run with status 2.
class RuntimeScope {
public:
  RuntimeScope() {
    ++Own.Depth;
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  ~RuntimeScope() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    uint32_t Left = --Own.Depth;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (Left == 0 && Own.Waiting)
      release();
  }
  RuntimeScope(const RuntimeScope &) = delete;
  RuntimeScope &operator=(const RuntimeScope &) = delete;

  static bool isOpen() { return Own.Depth > 0; }

  /// Whether this thread is in a handler that could wait no longer, so that the
  /// runtime's state must not be touched.
  static bool isInterrupted() { return Own.IsInterrupted; }

  /// Whether this thread is in any handler, which may have interrupted the
  /// program's own call of malloc().
  static bool isInHandler() { return Own.IsInHandler; }
  /// A handler may have left through siglongjmp(), so each directive says this.
  static void assumeOutOfHandler() { Own.IsInHandler = Own.IsInterrupted; }

private:
  friend struct SignalRelay;
  static void release();

  struct State {
    uint32_t Depth;
    /// A bit for each signal that waits. Bit 0 says that the time is up.
    std::atomic<uint32_t> Waiting;
    int Timer; ///< The kernel's, while a signal waits.
    bool IsInterrupted;
    bool IsInHandler;
  };
  [[gnu::tls_model("initial-exec")]]
  static inline thread_local constinit State Own{};
};

} // namespace acctwin::runtime
