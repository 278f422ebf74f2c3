// Gives a twin its memory, and catches its early ends.
#include "runtime/twin/Twin.h"
#include "runtime/base/PointerFields.h"
#include "runtime/base/Poison.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/device/Arena.h"
#include "runtime/device/Context.h"
#include "runtime/track/Tracker.h"

#include <algorithm>
#include <cerrno>

namespace acctwin::runtime {
namespace {

/// What twins allocate. Under `manual` it outlives the launch.
struct TwinHeap {
  Arena Memory{0x4141};
  std::mutex Mutex;
  IntervalMap<Range> Allocations;

  static TwinHeap &get() {
    static auto &Heap = *new TwinHeap;
    return Heap;
  }
  bool holds(Address Pointer) {
    std::scoped_lock Lock(Mutex);
    return Allocations.find(Pointer) != nullptr;
  }
  void release(Address Begin) {
    std::scoped_lock Lock(Mutex);
    const Range *Found = Allocations.find(Begin);
    if (!Found)
      return;
    Memory.release(*Found);
    Allocations.erase(Begin);
  }
};

} // namespace

void Twin::run(abi::RegionFunction Code) {
  Ended = Ending::Finished;
  int Errno = errno;
  Stopwatch Timer(Tracing ? Phase::Trace : Phase::Serial);
  Arguments Given(Region.Bindings.size());
  KernelCall Call{
      .Gangs = {.InOrder = true}, .Forks = {.InOrder = true}, .Owner = &Region};
  {
    Context Thread(Call, Side::Twin);
    Thread.ActiveTwin = this;
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): twins have no unwinding.
    if (!sigsetjmp(Exit, 0)) {
      for (size_t I = 0; I < Region.Bindings.size(); ++I) {
        const Binding &Bound = Region.Bindings[I];
        Given.set(I, Bound,
                  Bound.Storage ? touch(Bound.Storage, Bound.Value)
                                : Bound.Value);
      }
      Code(Given.data());
    }
  }
  errno = Errno;
  if (!IsRepeating)
    checkOverruns();
}

Twin::Ending Twin::repeat(abi::RegionFunction Code) {
  auto First = std::tuple(Ended, Cause, FinalValues, ReachedNewCode);
  IsRepeating = true;
  run(Code);
  Ending Result = Ended;
  IsRepeating = false;
  std::tie(Ended, Cause, FinalValues, ReachedNewCode) = std::move(First);
  return Result;
}

void Twin::keepInputs() {
  if (std::exchange(KeepsInputs, true))
    return;
  for (const BlockRef &Storage : Touched)
    if (Region.mayWrite(Storage))
      Inputs.add(Storage);
}

void Twin::adopt(Range Memory) {
  // The library has freed whatever was there.
  Range Key{Memory.Begin, Memory.End + 1};
  while (const Range *Old = Adopted.findOverlap(Key))
    Adopted.erase(Old->Begin);
  Adopted.insert(Key, Memory);
}

void Twin::checkOverruns() const {
  for (const BlockRef &Storage : Touched)
    if (referenceOf(*Storage).isOverrun())
      Region.failOverrun(*Storage);
}

void Twin::end(Ending How, const char *Why) {
  Ended = How;
  Cause = Why;
  siglongjmp(Exit, 1);
}

void Twin::crash(int Signal) {
  if (ReadingHost)
    end(Ending::Skipped, "the host freed memory that is still mapped");
  end(Ending::Crashed, strsignal(Signal));
}

Address Twin::touch(const BlockRef &Storage, Address Pointer) {
  TrackedBlock &Tracked = Tracker::of(*Region.Device).track(*Storage);
  if (IsRepeating) {
    if (!Tracked.IsOnLoan)
      end(Ending::Skipped, "it went another way the second time");
  } else if (!Tracked.IsOnLoan) {
    ReadingHost = true;
    Tracked.catchUp();
    ReadingHost = false;
    Touched.push_back(Storage);
    Loans.emplace_back(Tracked);
    WasLentAny |= Loans.back().needsOrder();
    if (KeepsInputs && Region.mayWrite(Storage))
      Inputs.add(Storage);
    if (OnArrival)
      OnArrival(Storage, Loans.back());
  }
  Address Result = Tracked.Reference.fromDevice(Pointer);
  if (Pointer - Storage->begin() > Storage->size())
    Shifted.emplace(Result, Storage);
  return Result;
}

Address Twin::reach(const BlockRef &Storage, Address Pointer) {
  if (IsReached.insert(Storage.get()).second)
    Reached.push_back(Storage);
  return touch(Storage, Pointer);
}

bool Twin::isOnStack(Address Pointer) const {
  return Context::Current->isOnStack(Pointer);
}

const Block *Twin::blockWithOrigin(Address Pointer) const {
  auto Known = Shifted.find(Pointer);
  return Known == Shifted.end() ? nullptr : Known->second.get();
}

Address Twin::lookUp(Address Loaded, const char *Type) {
  if (Context::Current->isOnStack(Loaded) || Region.holdsSnapshot(Loaded))
    return Loaded;
  if (auto Known = Shifted.find(Loaded); Known != Shifted.end()) {
    reach(Known->second, Known->second->begin());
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
    return reach(Storage, OnDevice);
  }
  if (TwinHeap::get().holds(Loaded) || Adopted.find(Loaded) ||
      needsNoCopy(Loaded))
    return Loaded;
  Poisoned[PoisonedCount++ % Poisoned.size()] = Loaded;
  return poison(Loaded);
}

Address Twin::translateAndCache(Address Loaded, const char *Type) {
  if (!Loaded)
    return 0;
  if (!Cache)
    Cache = std::make_unique<Cached[]>(size_t(1) << CacheBits);
  Address Result = lookUp(Loaded, Type);
  cacheEntry(Loaded) = {Loaded, Type, Result};
  return Result;
}

Address Twin::allocate(uint64_t Size) {
  TwinHeap &Heap = TwinHeap::get();
  Address Begin = Heap.Memory.allocate(Size, 0);
  if (!Begin)
    return 0;
  Allocated.insert(Begin);
  std::scoped_lock Lock(Heap.Mutex);
  Heap.Allocations.insert({Begin, Begin + Size + 1}, {Begin, Begin + Size});
  return Begin;
}

void Twin::release(Address Memory) {
  Allocated.erase(Memory);
  TwinHeap::get().release(Memory);
}

void Twin::releaseMemory() {
  for (Address Memory : Allocated)
    TwinHeap::get().release(Memory);
  Allocated.clear();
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
