// Asks Linux which pages of host memory the process has left alone.
#pragma once

#include "runtime/base/Runs.h"

#include <memory>

namespace acctwin::runtime {

/// Uses userfaultfd's asynchronous write protection (Linux 6.7), where the
/// kernel itself notes a page's first write and lets it through. No signal is
/// raised, and writes by system calls and other threads count. Writes by a
/// device to pinned memory do not.
class PageLog {
public:
  /// Null unless the kernel allows it, no other log has any of \p Host, and
  /// \p Host is private memory that has been read in full.
  static std::unique_ptr<PageLog> open(Range Host);
  ~PageLog();
  PageLog(const PageLog &) = delete;
  PageLog &operator=(const PageLog &) = delete;

  /// Forgets earlier writes. False if the log can no longer be trusted.
  bool restart();
  /// The addresses known not to have been written since restart(). Any failure
  /// gives fewer.
  Runs unwritten() const;

private:
  explicit PageLog(Range Pages) : Pages(Pages) {}

  Range Pages;
};

} // namespace acctwin::runtime
