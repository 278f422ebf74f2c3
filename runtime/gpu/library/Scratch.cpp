// Serves private arrays and `malloc` from the launch's scratch memory.
#include "runtime/gpu/library/Gang.h"

namespace acctwin::library {

/// Comes before the memory that it describes.
struct alignas(64) Piece {
  uint64_t Size;
  Piece *Next;
};

void *takeScratch(uint64_t Size) {
  const GpuLaunch &Launch = launch();
  if (Size > Launch.ScratchSize)
    stop(GpuStop::OutOfScratch);
  Size = (Size + alignof(Piece) - 1) & -alignof(Piece);
  uint64_t Start =
      __atomic_fetch_add(&Launch.State->ScratchUsed, Size, __ATOMIC_RELAXED);
  if (Start == 0)
    noteChange(*Launch.Status);
  if (Start + Size > Launch.ScratchSize)
    stop(GpuStop::OutOfScratch);
  return Launch.Scratch + Start;
}

extern "C" {

[[gnu::noinline]] void *__acctwin_private_allocate(uint64_t Size) {
  for (auto **Link = reinterpret_cast<Piece **>(&self().Spares); *Link;
       Link = &(*Link)->Next)
    if (Piece *Spare = *Link; Spare->Size >= Size) {
      *Link = Spare->Next;
      return Spare + 1;
    }
  if (Size > launch().ScratchSize)
    stop(GpuStop::OutOfScratch);
  auto *Made = static_cast<Piece *>(takeScratch(sizeof(Piece) + Size));
  Made->Size = Size;
  return Made + 1;
}

void __acctwin_private_free(void *Memory) {
  if (!Memory)
    return;
  Piece *Freed = static_cast<Piece *>(Memory) - 1;
  Freed->Next = static_cast<Piece *>(self().Spares);
  self().Spares = Freed;
}

void *__acctwin_malloc(uint64_t Size) {
  __atomic_fetch_add(&launch().State->Allocations, 1, __ATOMIC_RELAXED);
  return __acctwin_private_allocate(Size);
}

void *__acctwin_calloc(uint64_t Count, uint64_t Size) {
  uint64_t Bytes = 0;
  if (__builtin_mul_overflow(Count, Size, &Bytes))
    return nullptr;
  return __builtin_memset(__acctwin_malloc(Bytes), 0, Bytes);
}

void __acctwin_free(void *Memory) {
  if (Memory)
    __atomic_fetch_sub(&launch().State->Allocations, 1, __ATOMIC_RELAXED);
  __acctwin_private_free(Memory);
}

} // extern "C"
} // namespace acctwin::library
