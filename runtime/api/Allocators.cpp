// The allocators of a program with managed memory; see abi/Managed.h.
//
// New memory is zeroed, so that no pointer is left in it for a launch to
// follow.
#include "runtime/data/SharedMemory.h"

#include <cstdlib>
#include <cstring>
#include <new>

using namespace acctwin::runtime;

static void *added(void *Memory, size_t Size, size_t Kept) {
  if (Memory && Kept < Size)
    std::memset(static_cast<char *>(Memory) + Kept, 0, Size - Kept);
  addAllocation({addressOf(Memory), addressOf(Memory) + Size});
  return Memory;
}

static void *removed(void *Memory) {
  removeAllocation(addressOf(Memory));
  return Memory;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

void *__wrap_malloc(size_t Size) {
  return added(std::calloc(1, Size), Size, Size);
}
void *__wrap_calloc(size_t Count, size_t Size) {
  return added(std::calloc(Count, Size), Count * Size, Count * Size);
}
void *__wrap_aligned_alloc(size_t Alignment, size_t Size) {
  return added(std::aligned_alloc(Alignment, Size), Size, 0);
}
int __wrap_posix_memalign(void **Memory, size_t Alignment, size_t Size) {
  int Failure = posix_memalign(Memory, Alignment, Size);
  if (!Failure)
    added(*Memory, Size, 0);
  return Failure;
}
void *__wrap_realloc(void *Memory, size_t Size) {
  Range Old = removeAllocation(addressOf(Memory));
  // A library may have made it, with a size that is not known here.
  size_t Kept = Memory && Old.empty() ? Size : Old.size();
  void *Moved = std::realloc(Memory, Size);
  if (!Moved && Size)
    addAllocation(Old);
  return added(Moved, Size, Kept);
}
void __wrap_free(void *Memory) { std::free(removed(Memory)); }

void *__wrap__Znwm(size_t Size) { return added(operator new(Size), Size, 0); }
void *__wrap__Znam(size_t Size) { return added(operator new[](Size), Size, 0); }
void __wrap__ZdlPv(void *Memory) { operator delete(removed(Memory)); }
void __wrap__ZdaPv(void *Memory) { operator delete[](removed(Memory)); }
void __wrap__ZdlPvm(void *Memory, size_t) { __wrap__ZdlPv(Memory); }
void __wrap__ZdaPvm(void *Memory, size_t) { __wrap__ZdaPv(Memory); }
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
