// Makes host code call the runtime when it touches some memory.
#pragma once

#include "acctwin/abi/Causes.h"
#include "runtime/base/Address.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace acctwin::runtime {

/// Watches whole pages for as long as it lives. Thread-safe.
class PageWatch {
public:
  PageWatch() = default;
  explicit PageWatch(Range Host) : Host(Host) { count(1); }
  PageWatch(PageWatch &&Other) noexcept : Host(std::exchange(Other.Host, {})) {}
  PageWatch &operator=(PageWatch Other) noexcept {
    std::swap(Host, Other.Host);
    return *this;
  }
  ~PageWatch() { count(-1); }

  explicit operator bool() const { return !Host.empty(); }

  /// False only if no part of \p Host is watched.
  static bool mayCover(Range Host) {
    bool Any = false;
    forEachEntry(Host, [&](std::atomic_ref<uint32_t> Entry) {
      Any |= Entry.load(std::memory_order_relaxed) != 0;
    });
    return Any;
  }

private:
  static void forEachEntry(Range Host, auto Visit) {
    if (Host.empty())
      return;
    uint64_t First = Host.Begin >> abi::PageShift;
    uint64_t Count = std::min(((Host.End - 1) >> abi::PageShift) - First + 1,
                              abi::WatchedPageCount);
    for (uint64_t Page = First; Page < First + Count; ++Page)
      Visit(std::atomic_ref(
          __acctwin_watched_pages[Page % abi::WatchedPageCount]));
  }
  void count(int Change) const {
    forEachEntry(Host, [=](std::atomic_ref<uint32_t> Entry) {
      Entry.fetch_add(Change, std::memory_order_relaxed);
    });
  }

  Range Host;
};

} // namespace acctwin::runtime
