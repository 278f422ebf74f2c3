// The memory that host and devices share, under -gpu=managed or -gpu=unified.
#include "runtime/data/SharedMemory.h"
#include "runtime/base/IntervalMap.h"

#include <atomic>
#include <mutex>

namespace acctwin::runtime {
namespace {

std::atomic Mode = abi::MemoryMode::Separate;

struct Heap {
  static Heap &get() {
    static auto &Only = *new Heap;
    return Only;
  }

  std::mutex Mutex;
  IntervalMap<Range> Allocations;
  /// Around all that there have been. Most words are told from pointers by it.
  std::atomic<Address> Lowest = UINTPTR_MAX, Highest = 0;
};

/// The table's own memory may come from the program's `operator new`, which may
/// call `malloc`.
thread_local bool IsInTable;

class TableLock {
public:
  TableLock() { IsInTable = true; }
  ~TableLock() { IsInTable = false; }
  TableLock(const TableLock &) = delete;

private:
  std::scoped_lock<std::mutex> Lock{Heap::get().Mutex};
};

} // namespace

abi::MemoryMode memoryMode() { return Mode.load(std::memory_order_relaxed); }

void shareMemory(abi::MemoryMode Asked) {
  Mode = std::max(memoryMode(), Asked);
}

void addAllocation(Range Memory) {
  if (IsInTable || !Memory.Begin || Memory.empty())
    return;
  Heap &All = Heap::get();
  TableLock Lock;
  while (const Range *Old = All.Allocations.findOverlap(Memory))
    All.Allocations.erase(Old->Begin);
  All.Allocations.insert(Memory, Memory);
  All.Lowest = std::min<Address>(All.Lowest, Memory.Begin);
  All.Highest = std::max<Address>(All.Highest, Memory.End);
}

Range removeAllocation(Address Begin) {
  if (IsInTable || !Begin)
    return {};
  TableLock Lock;
  const Range *Found = Heap::get().Allocations.find(Begin);
  Range Removed = Found ? *Found : Range();
  Heap::get().Allocations.erase(Begin);
  return Removed;
}

Range allocationAt(Address Pointer) {
  Heap &All = Heap::get();
  if (Pointer < All.Lowest || Pointer > All.Highest)
    return {};
  std::scoped_lock Lock(All.Mutex);
  const Range *Found = All.Allocations.find(Pointer);
  if (!Found)
    Found = All.Allocations.find(Pointer - 1);
  return Found ? *Found : Range();
}

bool isShared(Address Inside) {
  return memoryMode() == abi::MemoryMode::Unified ||
         (sharesMemory() && allocationAt(Inside).contains(Inside));
}

} // namespace acctwin::runtime
