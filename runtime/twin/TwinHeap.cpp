// An arena, with an index of its allocations.
#include "runtime/twin/TwinHeap.h"
#include "runtime/base/IntervalMap.h"
#include "runtime/device/Arena.h"

namespace acctwin::runtime::heap {
namespace {

struct Heap {
  Arena Memory{0x4141};
  std::mutex Mutex;
  IntervalMap<Range> Allocations;
};

Heap &own() {
  static auto &Only = *new Heap;
  return Only;
}

} // namespace

Address allocate(uint64_t Size) {
  Address Begin = own().Memory.allocate(Size, 0);
  if (!Begin)
    return 0;
  std::scoped_lock Lock(own().Mutex);
  own().Allocations.insert({Begin, Begin + Size + 1}, {Begin, Begin + Size});
  return Begin;
}

void release(Address Begin) {
  std::scoped_lock Lock(own().Mutex);
  const Range *Found = own().Allocations.find(Begin);
  if (!Found)
    return;
  own().Memory.release(*Found);
  own().Allocations.erase(Begin);
}

bool holds(Address Pointer) {
  std::scoped_lock Lock(own().Mutex);
  return own().Allocations.find(Pointer) != nullptr;
}

} // namespace acctwin::runtime::heap
