// Small allocations share slabs; each large one has pages of its own.
#include "runtime/device/Arena.h"
#include "lib/compare/Shares.h"

#include <algorithm>
#include <bit>
#include <cwchar>
#include <sys/mman.h>

namespace acctwin::runtime {

constexpr uint64_t LargestSmallSlot = 256 << 10;
constexpr uint64_t SlabSize = 2 << 20;
constexpr uint64_t GuardSize = 1 << 20;
constexpr uint64_t PageMultiple = 64 << 10;
constexpr uint64_t MostSpareBytes = 256 << 20;
constexpr size_t MostSpares = 64;

void fillPattern(Range Memory, uint16_t Pattern) {
  std::array<uint16_t, 4> Word{Pattern, Pattern, Pattern, Pattern};
  Range Head = Memory.intersect({0, (Memory.Begin + 3) / 4 * 4});
  Address First = Memory.Begin + Head.size();
  uint64_t Count = (Memory.End - First) / 4;
  for (Range Edge : {Head, Range{First + (4 * Count), Memory.End}})
    copyBytes(Edge.Begin, addressOf(Word.data()) + (Edge.Begin % 2),
              Edge.size());
  Shares Cut(Count, 4);
  Cut.forEach([&](size_t Share) {
    std::wmemset(static_cast<wchar_t *>(pointerTo(First)) + Cut.begin(Share),
                 static_cast<wchar_t>(Pattern * 0x10001U),
                 Cut.end(Share) - Cut.begin(Share));
  });
}

static uint64_t slotSizeFor(uint64_t Size) {
  uint64_t Needed = Size + 3 * Arena::Redzone;
  if (Needed <= LargestSmallSlot)
    return std::bit_ceil(Needed);
  return (Needed + PageMultiple - 1) / PageMultiple * PageMultiple;
}

static Address mapGuarded(uint64_t Size) {
  void *Reserved = mmap(nullptr, Size + 2 * GuardSize, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Reserved == MAP_FAILED)
    return 0;
  Address Begin = addressOf(Reserved) + GuardSize;
  if (mprotect(pointerTo(Begin), Size, PROT_READ | PROT_WRITE)) {
    munmap(Reserved, Size + 2 * GuardSize);
    return 0;
  }
  if (Size > 2 * SlabSize)
    madvise(pointerTo(Begin), Size, MADV_HUGEPAGE);
  return Begin;
}

static void unmapGuarded(Range Pages) {
  munmap(pointerTo(Pages.Begin - GuardSize), Pages.size() + 2 * GuardSize);
}

Arena::Arena(uint16_t RedzonePattern) {
  Address Begin = addressOf(Intact.data());
  fillPattern({Begin, Begin + Intact.size()}, RedzonePattern);
}

Arena::~Arena() {
  std::ranges::for_each(Slabs, unmapGuarded);
  std::ranges::for_each(Spares, unmapGuarded);
}

Address Arena::takeSmall(uint64_t SlotSize) {
  std::vector<Address> &Free = FreeSlots[std::countr_zero(SlotSize)];
  if (Free.empty()) {
    Address Slab = mapGuarded(SlabSize);
    if (!Slab)
      return 0;
    Slabs.push_back({Slab, Slab + SlabSize});
    for (uint64_t Offset = SlabSize; Offset; Offset -= SlotSize)
      Free.push_back(Slab + Offset - SlotSize);
  }
  Address Slot = Free.back();
  Free.pop_back();
  return Slot;
}

Address Arena::takeLarge(uint64_t SlotSize) {
  auto Spare = std::ranges::find(Spares, SlotSize, &Range::size);
  if (Spare == Spares.end())
    return mapGuarded(SlotSize);
  Address Slot = Spare->Begin;
  Spares.erase(Spare);
  SpareBytes -= SlotSize;
  return Slot;
}

Address Arena::allocate(uint64_t Size, Address Like) {
  if (Size >> 56)
    return 0;
  uint64_t SlotSize = slotSizeFor(Size);
  std::unique_lock Lock(Mutex);
  Address Slot =
      SlotSize <= LargestSmallSlot ? takeSmall(SlotSize) : takeLarge(SlotSize);
  Lock.unlock();
  if (!Slot)
    return 0;
  Address Begin = Slot + Redzone + Like % Redzone;
  for (Address Zone : {Begin - Redzone, Begin + Size})
    copyBytes(Zone, addressOf(Intact.data()) + Zone % 2, Redzone);
  return Begin;
}

void Arena::release(Range Memory) {
  uint64_t SlotSize = slotSizeFor(Memory.size());
  Address Slot = Memory.Begin - Memory.Begin % Redzone - Redzone;
  std::scoped_lock Lock(Mutex);
  if (SlotSize <= LargestSmallSlot)
    return FreeSlots[std::countr_zero(SlotSize)].push_back(Slot);
  Spares.push_back({Slot, Slot + SlotSize});
  SpareBytes += SlotSize;
  while (SpareBytes > MostSpareBytes || Spares.size() > MostSpares) {
    unmapGuarded(Spares.front());
    SpareBytes -= Spares.front().size();
    Spares.pop_front();
  }
}

std::shared_ptr<std::byte> Arena::allocateShared(uint64_t Size, Address Like) {
  Address Begin = allocate(Size, Like);
  if (!Begin)
    return nullptr;
  return {static_cast<std::byte *>(pointerTo(Begin)),
          [this, Begin, Size](std::byte *) { release({Begin, Begin + Size}); }};
}

bool Arena::isOverrun(Range Memory) const {
  auto Changed = [&](Address Zone) {
    return !equalBytes(Zone, addressOf(Intact.data()) + Zone % 2, Redzone);
  };
  return Changed(Memory.Begin - Redzone) || Changed(Memory.End);
}

} // namespace acctwin::runtime
