// Mirrors parts of the address space in windows that cannot be accessed.
#include "runtime/base/Poison.h"
#include "runtime/base/Segments.h"

#include <array>
#include <atomic>
#include <mutex>
#include <sys/mman.h>

namespace acctwin::runtime {
namespace {

/// Mirrors the Size bytes around the first address that needed it. Only the
/// middle half is given out, which leaves room for indices.
struct Window {
  Address Host;
  Address Begin;
  uint64_t Size;
};

constexpr uint64_t WidestWindow = uint64_t(64) << 30;
constexpr uint64_t NarrowestWindow = 1 << 20;
constexpr Range RealAddresses{64 << 10, uint64_t(1) << 47};

std::array<Window, 64> Windows;
std::atomic<size_t> WindowCount = 0;

Address findPoisoned(Address Host) {
  for (size_t I = 0, Count = WindowCount; I < Count; ++I) {
    const Window &Near = Windows[I];
    if (Host - Near.Host - Near.Size / 4 < Near.Size / 2)
      return Near.Begin + (Host - Near.Host);
  }
  return 0;
}

bool addWindow(Address Host) {
  if (WindowCount == Windows.size())
    return false;
  for (uint64_t Size = WidestWindow; Size >= NarrowestWindow; Size /= 16) {
    void *Begin = mmap(nullptr, Size, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (Begin == MAP_FAILED)
      continue;
    Windows[WindowCount] = {Host - Host % 4096 - Size / 2, addressOf(Begin),
                            Size};
    ++WindowCount;
    return true;
  }
  return false;
}

} // namespace

Address poison(Address Host) {
  if (Address Known = findPoisoned(Host))
    return Known;
  static std::mutex Mutex;
  std::scoped_lock Lock(Mutex);
  // What is scattered this widely is garbage, and any bad address will do.
  if (!findPoisoned(Host) && !addWindow(Host))
    return Host | uint64_t(1) << 62;
  return findPoisoned(Host);
}

std::optional<Address> unpoison(Address Pointer) {
  for (size_t I = 0, Count = WindowCount; I < Count; ++I)
    if (uint64_t Offset = Pointer - Windows[I].Begin; Offset < Windows[I].Size)
      return Windows[I].Host + Offset;
  return std::nullopt;
}

bool needsNoCopy(Address Pointer) {
  return !RealAddresses.contains(Pointer) || unpoison(Pointer) ||
         segmentOf(Pointer) == Segment::Constant;
}

} // namespace acctwin::runtime
