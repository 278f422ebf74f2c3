// The blocks of device memory that CUDA or HIP code allocated.
#include "runtime/data/ForeignBlocks.h"

namespace acctwin::runtime {

void ForeignBlocks::drop(Range Memory) {
  while (const Entry *Old = Known.findOverlap(Memory)) {
    Bytes -= Old->Allocation.Memory.size();
    Known.erase(Old->Allocation.Memory.Begin);
  }
}

void ForeignBlocks::forget(Range Reused) {
  std::scoped_lock Lock(Mutex);
  drop(Reused);
}

void ForeignBlocks::dropFreed() {
  std::vector<Range> Freed;
  Known.forEach([&](const Entry &Each) {
    if (Hardware.findForeignMemory(Each.Allocation.Memory.Begin) !=
        Each.Allocation)
      Freed.push_back(Each.Allocation.Memory);
  });
  for (Range Memory : Freed)
    drop(Memory);
  BytesAfterSweep = Bytes;
}

std::shared_ptr<Block> ForeignBlocks::find(Address Pointer) {
  if (!Hardware.hasForeignMemory() || !Pointer)
    return nullptr;
  ForeignAllocation Found = Hardware.findForeignMemory(Pointer);
  if (Found.Memory.empty())
    Found = Hardware.findForeignMemory(Pointer - 1);
  if (Found.Memory.empty())
    return nullptr;
  std::scoped_lock Lock(Mutex);
  if (const Entry *Old = Known.find(Found.Memory.Begin);
      Old && Old->Allocation == Found)
    return Old->Storage;
  drop(Found.Memory);
  // A freed block still holds its reference copy.
  if (Bytes > 2 * BytesAfterSweep)
    dropFreed();
  std::shared_ptr<Block> Made = Make(Found.Memory);
  Known.insert(Found.Memory, {Found, Made});
  Bytes += Found.Memory.size();
  return Made;
}

std::vector<std::shared_ptr<Block>> ForeignBlocks::all() {
  std::scoped_lock Lock(Mutex);
  dropFreed();
  std::vector<std::shared_ptr<Block>> Result;
  Known.forEach([&](const Entry &Each) { Result.push_back(Each.Storage); });
  return Result;
}

} // namespace acctwin::runtime
