// Gives a twin its memory.
#include "runtime/base/PointerFields.h"
#include "runtime/base/Poison.h"
#include "runtime/track/Tracker.h"
#include "runtime/twin/Twin.h"
#include "runtime/twin/TwinHeap.h"

namespace acctwin::runtime {

/// Keeps the twin's other threads out while it lives, or until this one leaves.
class Twin::Exclusive {
public:
  explicit Exclusive(Twin &Run) {
    if (Run.isShared())
      Own.Lock = std::unique_lock(Run.Mutex);
  }
  ~Exclusive() { Own.Lock = {}; }
  Exclusive(const Exclusive &) = delete;
  Exclusive &operator=(const Exclusive &) = delete;

private:
  Strand &Own = *Strand::current();
};

Address Twin::touch(const BlockRef &Storage, Address Pointer) {
  TrackedBlock &Tracked = Storage->Notes
                              ? asItStands(*Storage)
                              : Tracker::of(*Region.Device).track(*Storage);
  if (IsRepeating) {
    if (!Tracked.IsOnLoan)
      end(Ending::Skipped, "it went another way the second time");
  } else if (!Tracked.IsOnLoan) {
    ReadingHost = true;
    Tracked.catchUp();
    ReadingHost = false;
    Touched.push_back(Storage);
    const Loan &Lent = Loans.emplace_back(Tracked, LetsLoansStand);
    WasLentAny |= Lent.needsOrder();
    keepInputsOf(Lent, Storage);
    if (OnArrival)
      OnArrival(Storage, Lent);
  }
  Address Result = Tracked.Reference.fromDevice(Pointer);
  if (Pointer - Storage->begin() > Storage->size())
    Shifted.emplace(Result, Storage);
  return Result;
}

Address Twin::reachLocked(const BlockRef &Storage, Address Pointer) {
  if (IsReached.insert(Storage.get()).second)
    Reached.push_back(Storage);
  return touch(Storage, Pointer);
}

Address Twin::reach(const BlockRef &Storage, Address Pointer) {
  Exclusive Alone(*this);
  return reachLocked(Storage, Pointer);
}

bool Twin::isOnStack(Address Pointer) const {
  return Context::Current->isOnStack(Pointer) || SharedFrames.contains(Pointer);
}

const Block *Twin::blockWithOrigin(Address Pointer) const {
  auto Known = Shifted.find(Pointer);
  return Known == Shifted.end() ? nullptr : Known->second.get();
}

Address Twin::lookUp(Address Loaded, const char *Type) {
  if (isOnStack(Loaded) || Region.holdsSnapshot(Loaded))
    return Loaded;
  Exclusive Alone(*this);
  if (auto Known = Shifted.find(Loaded); Known != Shifted.end()) {
    reachLocked(Known->second, Known->second->begin());
    return Loaded;
  }
  const Environment &Device = *Region.Device;
  Address OnDevice = Loaded;
  BlockRef Storage = Device.Memory.find(OnDevice);
  if (!Storage) {
    OnDevice = ReferenceCopy::deviceAddressOf(Loaded);
    Storage = Device.Memory.find(OnDevice);
  }
  // A device cannot follow a host pointer. When only values are compared, the
  // twin does, and the kernel's use of the host's memory shows as a mismatch.
  if (!Storage && Region.What.Compare != abi::CompareMode::All)
    if (MappingRef Mapped = Device.Table.findTargetOrEnd(Loaded)) {
      Storage = Mapped->Storage;
      OnDevice = Mapped->toDevice(Loaded);
    }
  if (Storage) {
    if (Type && Storage->Spelling.Type->isUntyped())
      if (const ElementType *Seen = internElementType(Type);
          Seen && Seen->size())
        Storage->learn({{}, Seen}, OnDevice);
    return reachLocked(Storage, OnDevice);
  }
  if (heap::holds(Loaded) || Adopted.find(Loaded) || needsNoCopy(Loaded))
    return Loaded;
  Poisoned[PoisonedCount++ % Poisoned.size()] = Loaded;
  return poison(Loaded);
}

Address Twin::allocate(uint64_t Size) {
  Address Begin = heap::allocate(Size);
  Exclusive Alone(*this);
  if (Begin)
    Allocated.insert(Begin);
  return Begin;
}

void Twin::adopt(Range Memory) {
  Exclusive Alone(*this);
  // The library has freed whatever was there.
  Range Key{Memory.Begin, Memory.End + 1};
  while (const Range *Old = Adopted.findOverlap(Key))
    Adopted.erase(Old->Begin);
  Adopted.insert(Key, Memory);
}

void Twin::release(Address Memory) {
  Exclusive Alone(*this);
  Allocated.erase(Memory);
  heap::release(Memory);
}

void Twin::releaseMemory() {
  for (Address Memory : Allocated)
    heap::release(Memory);
  Allocated.clear();
}

void Twin::noteNewCode(uint64_t *Traced, uint64_t Blocks) {
  Exclusive Alone(*this);
  NewCode.emplace_back(Traced, Blocks);
}

void Twin::noteFinalValue(uint64_t Index, std::span<const std::byte> Bytes) {
  Exclusive Alone(*this);
  FinalValues.push_back({Index, {Bytes.begin(), Bytes.end()}});
}

std::string Twin::nameOfPointer(Address Pointer) const {
  std::string Name;
  auto Search = [&](const Label &Data, Range Memory) {
    const ElementType &Type = *Data.Type;
    forEachPointer(Type, Memory, [&](Address Holder, const Leaf &Field) {
      if (!Name.empty() || loadPointer(Holder) != Pointer)
        return;
      Name = Data.Name;
      // A clause can name the pointer of only one struct of an array.
      if (!Type.isScalar() && Data.Order != IndexOrder::Scalar &&
          Memory.size() > Type.size())
        Name += Data.describe({}, {}, 0).Indices.spell((Holder - Memory.Begin) /
                                                       Type.size());
      Name += Type.members()[Field.Member].Suffix;
    });
  };
  for (const BlockRef &Storage : Touched) {
    Address Begin = referenceOf(*Storage).begin();
    Search(Storage->Spelling, {Begin, Begin + Storage->size()});
  }
  for (const Binding &Bound : Region.Bindings)
    Search({Bound.Use->Name, Bound.Use->Type, IndexOrder::Scalar},
           Bound.Snapshot);
  constexpr std::string_view This = "this.";
  return Name.starts_with(This) ? Name.substr(This.size()) : Name;
}

} // namespace acctwin::runtime
