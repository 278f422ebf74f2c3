// Turns a launch's arguments into the words that its kernels take.
#include "runtime/gpu/KernelArguments.h"

#include <algorithm>

namespace acctwin::runtime {
using abi::GpuWord;
using Held = KernelArgument::Memory;

Address Packet::reserve(GpuMemory &Memory, uint64_t Size) {
  if (Size > Room.size())
    Sent.clear();
  return OnDevice = Room.reserve(Memory, Size, "the arguments");
}

void Packet::send(GpuMemory &Memory, std::vector<std::byte> Bytes) {
  if (Bytes == Sent)
    return;
  Sent = std::move(Bytes);
  Memory.copy(offload::Route::ToDevice, OnDevice, addressOf(Sent.data()),
              Sent.size());
}

KernelArguments::KernelArguments(const RunningRegion &Region,
                                 const GpuKernel &Kernel,
                                 std::span<const Address> Globals,
                                 GpuMemory &Memory, Packet &Through)
    : Kernel(Kernel), Memory(Memory), Given(Region.arguments()),
      Snapshots(Region.snapshots()) {
  bool SendsAll = std::ranges::any_of(
      Kernel.Words, [&](const KernelWord &Each) { return needsMemory(Each); });
  if (!SendsAll && Globals.empty())
    return;
  uint64_t TableSize = Given.size() * sizeof(Address);
  std::vector<std::byte> Bytes(
      Globals.size_bytes() +
      (SendsAll ? (2 * TableSize) + GpuMemory::Margin + Snapshots.size() : 0));
  Base = Through.reserve(Memory, Bytes.size());
  auto Put = [&](Address At, const void *From, uint64_t Size) {
    copyBytes(addressOf(Bytes.data()) + (At - Base), addressOf(From), Size);
  };
  Put(Base, Globals.data(), Globals.size_bytes());
  if (SendsAll) {
    Table = Base + Globals.size_bytes();
    Values = Table + TableSize;
    Copies = Values + TableSize;
    // The place of a snapshot is the same for every launch, if its variable's
    // alignment is.
    Copies += (Snapshots.Begin - Copies) % GpuMemory::Margin;
    Put(Copies, pointerTo(Snapshots.Begin), Snapshots.size());
    for (size_t I = 0; I < Given.size(); ++I) {
      Address Argument = addressOfArgument(I), Value = valueOf(I);
      Put(Table + (I * sizeof Argument), &Argument, sizeof Argument);
      Put(Values + (I * sizeof Value), &Value, sizeof Value);
    }
  }
  Through.send(Memory, std::move(Bytes));
}

bool KernelArguments::needsMemory(const KernelWord &Word) const {
  if (Word.Kind == GpuWord::Table)
    return true;
  const KernelArgument &Own = Given[Word.Argument];
  bool IsSnapshot = Own.PointsInto == Held::Snapshots;
  return Word.Kind == GpuWord::Address
             ? Own.Indirect || IsSnapshot
             : Word.Kind == GpuWord::Bytes && Own.Indirect && IsSnapshot;
}

Address KernelArguments::valueOf(size_t Index) const {
  const KernelArgument &Own = Given[Index];
  if (Own.PointsInto == Held::Snapshots)
    return Own.Value + (Copies - Snapshots.Begin);
  return Own.PointsInto == Held::Other && Own.Value
             ? Memory.translateConstant(Own.Value)
             : Own.Value;
}

Address KernelArguments::addressOfArgument(size_t Index) const {
  return Given[Index].Indirect ? Values + (Index * sizeof(Address))
                               : valueOf(Index);
}

uint64_t KernelArguments::wordFor(const KernelWord &Word) const {
  if (Word.Kind == GpuWord::Table)
    return Table;
  if (Word.Kind == GpuWord::Address)
    return addressOfArgument(Word.Argument);
  const KernelArgument &Own = Given[Word.Argument];
  bool IsOnHost = Own.Indirect || Own.PointsInto == Held::Snapshots;
  if (Word.Kind == GpuWord::Present)
    return IsOnHost || !Own.Value ? 0 : valueOf(Word.Argument) + Word.Offset;
  if (Own.Indirect)
    return Word.Offset < sizeof(Address)
               ? valueOf(Word.Argument) >> (8 * Word.Offset)
               : 0;
  uint64_t Bytes = 0;
  // Code that never runs may read outside a section.
  if (Address From = Own.Value + Word.Offset;
      IsOnHost && Snapshots.contains(Range{From, From + Word.Size}))
    copyBytes(addressOf(&Bytes), From, Word.Size);
  return Bytes;
}

std::vector<uint64_t> KernelArguments::words() const {
  std::vector<uint64_t> Words;
  Words.reserve(Kernel.Words.size());
  for (const KernelWord &Each : Kernel.Words)
    Words.push_back(wordFor(Each));
  return Words;
}

} // namespace acctwin::runtime
