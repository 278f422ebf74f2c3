// Asks Linux which pages of host memory the process has left alone.
#pragma once

#include "runtime/base/Runs.h"

#include <array>
#include <memory>
#include <optional>

namespace acctwin::runtime {

/// Uses userfaultfd's asynchronous write protection (Linux 6.7), where the
/// kernel itself notes a page's first write and lets it through. No signal is
/// raised, and writes by system calls and other threads count. Writes by a
/// device to pinned memory do not.
class PageLog {
public:
  /// Null unless the kernel allows it, no other log has any of \p Host outside
  /// the main stack, and
  /// \p Host is private memory that has been read in full.
  static std::unique_ptr<PageLog> open(Range Host);
  ~PageLog();
  PageLog(const PageLog &) = delete;
  PageLog &operator=(const PageLog &) = delete;

  bool isOnStack() const { return IsOnStack; }

  /// Forgets earlier writes. False if the log can no longer be trusted.
  bool restart();
  /// The addresses known not to have been written since restart(). Any failure
  /// gives fewer.
  const Runs &unwritten();
  /// Has the next call of that ask the kernel, as the memory may be new.
  void forgetScan() { PagingAtScan.reset(); }

  /// While one lives, its thread need not see writes that come after its first
  /// call of unwritten().
  class Instant {
  public:
    Instant();
    ~Instant();
    Instant(const Instant &) = delete;
    Instant &operator=(const Instant &) = delete;
  };

  /// Changes when a protected page is written, which is a fault, or discarded.
  struct Paging {
    uint64_t Faults = 0;
    std::array<char, 128> Sizes{}; ///< The text of /proc/self/statm.
    bool operator==(const Paging &) const = default;
  };

private:
  PageLog(Range Pages, bool IsOnStack) : Pages(Pages), IsOnStack(IsOnStack) {}
  void scan();

  Range Pages;
  bool IsOnStack;
  Runs Unwritten;
  /// Pages that were written before another log protected them again.
  Runs Spoilt;
  std::optional<Paging> PagingAtScan;
};

} // namespace acctwin::runtime
