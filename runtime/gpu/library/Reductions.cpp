// Folds reductions in a tree: across a worker's lanes, then the workers, then
// the blocks. The order depends on the launch's shape alone, never on timing.
#include "runtime/gpu/library/Gang.h"

namespace acctwin::library {

using Combiner = void (*)(void *Into, const void *From, uint64_t Count);
/// Calls the Combiner of the kernel's reduction with that number.
using Folder = void (*)(uint64_t Reduction, void *Into, const void *From,
                        uint64_t Count);

/// A block's result for one target. The values follow.
struct alignas(64) Partial {
  Partial *Next;
  void *Into;
  uint64_t Count;
  uint64_t Reduction;
};

/// The link that holds the match of \p Wanted, or the null one at the end.
static Partial **find(Partial **Link, const Partial &Wanted) {
  while (*Link && ((*Link)->Into != Wanted.Into ||
                   (*Link)->Reduction != Wanted.Reduction ||
                   (*Link)->Count != Wanted.Count))
    Link = &(*Link)->Next;
  return Link;
}

/// Whether only this gang has \p Memory, which will be gone at the launch's
/// end.
static bool isGangPrivate(const void *Memory) {
  return __acctwin_target_is_local(Memory) ||
         uintptr_t(Memory) - uintptr_t(launch().Scratch) < launch().ScratchSize;
}

ACCTWIN_INLINE static void merge(Partial **Into, Partial *From, Folder Fold) {
  while (From) {
    Partial *Next = From->Next, **Link = find(Into, *From);
    From->Next = nullptr;
    if (*Link)
      Fold(From->Reduction, *Link + 1, From + 1, From->Count);
    else
      *Link = From;
    From = Next;
  }
}

/// Of two blocks that meet at \p Node, the first to arrive leaves its work to
/// the second, for which this is true.
static bool arrivesLast(uint32_t &Node) {
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
  if (__atomic_fetch_xor(&Node, 1, __ATOMIC_RELAXED) == 0)
    return false;
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
  return true;
}

ACCTWIN_INLINE static uint64_t *totalOf(uint32_t Block, uint64_t Offset,
                                        uint64_t Words) {
  return launch().State->Totals + (Offset * abi::MostReducingBlocks) +
         (Block * Words);
}

ACCTWIN_INLINE static void copyWords(uint64_t *To, const uint64_t *From,
                                     uint64_t Words) {
  __builtin_memcpy(To, From, Words * sizeof *To);
}

extern "C" {

/// Leaves the worker's result in its first lane. \p Received is the lane's own
/// room for one element.
ACCTWIN_INLINE void __acctwin_gpu_gather_lanes(char *Values, uint64_t Count,
                                               uint64_t Size, char *Received,
                                               Combiner Combine) {
  if (__acctwin_target_lanes() == 1)
    return;
  for (; Count; --Count, Values += Size)
    for (uint32_t Distance = __acctwin_target_warp_size() / 2; Distance;
         Distance /= 2) {
      for (uint64_t At = 0; At < Size; At += sizeof(uint32_t)) {
        uint32_t Word = 0;
        uint64_t Bytes = Size - At < sizeof Word ? Size - At : sizeof Word;
        __builtin_memcpy(&Word, Values + At, Bytes);
        Word = __acctwin_target_shuffle_down(Word, Distance);
        __builtin_memcpy(Received + At, &Word, Bytes);
      }
      Combine(Values, Received, 1);
    }
}

/// Leaves the workers' results in the gang's first lane. \p Exchange is shared,
/// with an element for each worker.
ACCTWIN_INLINE void __acctwin_gpu_gather_workers(char *Values, uint64_t Count,
                                                 uint64_t Size, char *Exchange,
                                                 Combiner Combine) {
  for (; Count; --Count, Values += Size) {
    if (__acctwin_gpu_lane(Team::Worker) == 0)
      __builtin_memcpy(Exchange + (__acctwin_gpu_worker() * Size), Values,
                       Size);
    __acctwin_gpu_barrier(Team::Gang);
    if (__acctwin_gpu_lane(Team::Gang) == 0)
#pragma nounroll
      for (uint32_t Worker = 1; Worker < __acctwin_gpu_workers(); ++Worker)
        Combine(Values, Exchange + (Worker * Size), 1);
    __acctwin_gpu_barrier(Team::Gang);
  }
}

// Where every target is a variable that the launch names, each block has one
// total for each. The last block to finish folds those of all.

/// \p Offset and \p Words count the words of a block's totals.
ACCTWIN_INLINE void __acctwin_gpu_publish_total(const uint64_t *Total,
                                                uint64_t Offset,
                                                uint64_t Words) {
  if (__acctwin_target_lane() == 0)
    copyWords(totalOf(__acctwin_target_block(), Offset, Words), Total, Words);
}

/// If so, every block's totals can be read.
ACCTWIN_INLINE bool __acctwin_gpu_finishes_last() {
  ACCTWIN_SHARED static bool IsLast;
  if (__acctwin_target_lane() == 0) {
    uint64_t *Finished = &launch().State->FinishedBlocks;
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
    IsLast =
        __atomic_add_fetch(Finished, 1, __ATOMIC_RELAXED) == launch().Blocks;
    if (IsLast) {
      __atomic_store_n(Finished, 0, __ATOMIC_RELAXED);
      __atomic_thread_fence(__ATOMIC_ACQ_REL);
    }
  }
  __acctwin_gpu_barrier(Team::Gang);
  return IsLast;
}

/// Folds the lane's share of the blocks' totals into \p Own. \p Received is the
/// lane's room for one.
ACCTWIN_INLINE void __acctwin_gpu_collect_totals(void *Own, uint64_t Offset,
                                                 uint64_t Words,
                                                 uint64_t *Received,
                                                 Combiner Combine) {
#pragma nounroll
  for (uint32_t Block = __acctwin_target_lane();
       Block < uint32_t(launch().Blocks); Block += __acctwin_target_lanes()) {
    copyWords(Received, totalOf(Block, Offset, Words), Words);
    Combine(Own, Received, 1);
  }
}

// Any other targets are found as the kernel runs, and each block lists them.

/// Keeps a gang's result until __acctwin_gpu_fold_blocks. For the first lane.
ACCTWIN_INLINE void __acctwin_gpu_reduce(void *Into, const void *From,
                                         uint64_t Count, uint64_t Size,
                                         Combiner Combine, uint64_t Reduction) {
  if (isGangPrivate(Into))
    return Combine(Into, From, Count);
  Partial Wanted{nullptr, Into, Count, Reduction};
  Partial **Link = find(reinterpret_cast<Partial **>(&self().Partials), Wanted);
  if (*Link)
    return Combine(*Link + 1, From, Count);
  *Link = static_cast<Partial *>(takeScratch(sizeof Wanted + (Count * Size)));
  **Link = Wanted;
  __builtin_memcpy(*Link + 1, From, Count * Size);
}

/// The end of a kernel that has reductions across gangs.
ACCTWIN_INLINE void __acctwin_gpu_fold_blocks(Folder Fold) {
  if (__acctwin_target_lane() != 0)
    return;
  const GpuLaunch &Launch = launch();
  auto **Lists = reinterpret_cast<Partial **>(Launch.State->Partials);
  uint32_t Left = __acctwin_target_block();
  Lists[Left] = static_cast<Partial *>(self().Partials);
  for (uint32_t Width = 1; Width < Launch.Blocks; Width *= 2) {
    Left &= ~Width;
    uint32_t Right = Left + Width;
    if (Right >= Launch.Blocks)
      continue;
    if (!arrivesLast(Launch.State->Arrivals[Right]))
      return;
    merge(&Lists[Left], Lists[Right], Fold);
  }
  for (Partial *Total = Lists[0]; Total; Total = Total->Next)
    Fold(Total->Reduction, Total->Into, Total + 1, Total->Count);
}

/// For a gang loop in a routine, which no kernel knows of.
ACCTWIN_INLINE void __acctwin_reduce(void *Into, const void *From,
                                     uint64_t Count, uint64_t /*Size*/,
                                     Combiner Combine) {
  while (!__acctwin_gpu_try_lock())
    continue;
  Combine(Into, From, Count);
  __acctwin_unlock();
}

} // extern "C"
} // namespace acctwin::library
