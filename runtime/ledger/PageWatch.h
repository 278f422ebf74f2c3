// Makes host code call the runtime when it touches some memory.
#pragma once

#include "acctwin/abi/Host.h"
#include "runtime/base/Address.h"

#include <algorithm>
#include <atomic>
#include <set>
#include <utility>

namespace acctwin::runtime {

/// Watches whole pages for as long as it lives. Thread-safe.
class PageWatch {
public:
  /// What host code reports. The value is added to each page's entry.
  enum class For : uint32_t {
    Accesses = 1,
    Lifetime = abi::WatchedAccessBits + 1, ///< Only allocation and release.
  };

  PageWatch() = default;
  explicit PageWatch(Range Host, For What = For::Accesses)
      : Host(Host), What(What) {
    count(1);
  }
  PageWatch(PageWatch &&Other) noexcept
      : Host(std::exchange(Other.Host, {})), What(Other.What),
        Relaxed(std::move(Other.Relaxed)) {}
  PageWatch &operator=(PageWatch Other) noexcept {
    std::swap(Host, Other.Host);
    std::swap(What, Other.What);
    std::swap(Relaxed, Other.Relaxed);
    return *this;
  }
  ~PageWatch() {
    tighten();
    count(-1);
  }

  /// The bytes that accesses which begin in the page of \p At may touch.
  static Range reachOf(Address At) {
    Address Page = At >> abi::PageShift << abi::PageShift;
    return {Page, Page + (1U << abi::PageShift) + abi::LongestGuardedAccess};
  }
  /// Stops watching that page, which must be one of its own, until tighten().
  /// The caller guards these three.
  void relax(Address At) {
    if (Host.size() < abi::WatchedPageCount / 2 << abi::PageShift &&
        Relaxed.insert(At >> abi::PageShift).second)
      add({At, At + 1}, -1);
  }
  bool isRelaxed(Address At) const {
    return Relaxed.contains(At >> abi::PageShift);
  }
  void tighten() {
    for (uint64_t Page : Relaxed)
      add({Page << abi::PageShift, (Page << abi::PageShift) + 1}, 1);
    Relaxed.clear();
  }

  explicit operator bool() const { return !Host.empty(); }

  /// False only if no part of \p Host is watched.
  static bool mayCover(Range Host, For What = For::Accesses) {
    uint32_t Bits = What == For::Accesses ? abi::WatchedAccessBits : UINT32_MAX;
    bool Any = false;
    forEachEntry(Host, [&](std::atomic_ref<uint32_t> Entry) {
      Any |= (Entry.load(std::memory_order_relaxed) & Bits) != 0;
    });
    return Any;
  }

  static bool coversAnyAccess() {
    return AccessWatches.load(std::memory_order_relaxed) != 0;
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
    if (Host.empty())
      return;
    if (What == For::Accesses)
      AccessWatches.fetch_add(Change, std::memory_order_relaxed);
    // An access may begin in the page before.
    add({Host.Begin - std::min(Host.Begin, abi::LongestGuardedAccess),
         Host.End},
        Change);
  }
  void add(Range Pages, int Change) const {
    forEachEntry(Pages, [&](std::atomic_ref<uint32_t> Entry) {
      Entry.fetch_add(Change * static_cast<uint32_t>(What),
                      std::memory_order_relaxed);
    });
  }

  static inline std::atomic<int64_t> AccessWatches = 0;
  Range Host;
  For What = For::Accesses;
  std::set<uint64_t> Relaxed;
};

} // namespace acctwin::runtime
