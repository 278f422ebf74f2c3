// Allocates, finds and frees blocks of device memory.
#include "runtime/data/Block.h"
#include "lib/session/Session.h"

#include <algorithm>
#include <mutex>

namespace acctwin::runtime {

uint16_t unwrittenPattern(const ElementType &Type) {
  auto Holds = [&](ScalarKind Kind) {
    return std::ranges::any_of(Type.members(), [&](const Member &Field) {
      return traitsOf(Field.Kind).Part == Kind;
    });
  };
  return Holds(ScalarKind::F32) && !Holds(ScalarKind::F64)
             ? UnwrittenFloatPattern
             : UnwrittenPattern;
}

Block::Block(DeviceMemory &Owner, Range Memory, Address Origin, uint64_t Serial)
    : Owner(Owner), Memory(Memory), Origin(Origin), Serial(Serial) {}

Block::~Block() {
  Notes.reset();
  if (!IsForeign)
    Owner.forget(*this);
}

bool Block::isOverrun() const { return Owner.Hardware.isOverrun(Memory); }

Address Block::read(Range Part) {
  Device &Hardware = Owner.Hardware;
  if (Hardware.isReadInPlace())
    return begin();
  constexpr uint64_t Alignment = 64;
  if (!Mirror)
    Mirror.reset(new (std::nothrow) std::byte[size() + Alignment]);
  if (!Mirror)
    failTool("out of host memory for a copy of " + Spelling.quote(Memory));
  Address Start = addressOf(Mirror.get());
  Start += (begin() - Start) % Alignment;
  if (Part.empty() || (!Exposed && MirroredAt == Hardware.writeCount() &&
                       Mirrored.contains(Part)))
    return Start;
  Mirrored = Part;
  MirroredAt = Hardware.writeCount();
  Hardware.copyChangesToHost(Start + Part.Begin, begin() + Part.Begin,
                             Part.size(),
                             Notes ? Notes->likelyValues() + Part.Begin : 0);
  return Start;
}

void Block::writeBack(Range Part) {
  if (Mirror)
    Owner.Hardware.copyToDevice(begin() + Part.Begin, read({}) + Part.Begin,
                                Part.size());
}

void Block::learn(const Label &Seen, Address From) {
  if (Spelling.LowerBounds.empty() && Seen.Name == Spelling.Name &&
      Seen.InnerExtents == Spelling.InnerExtents)
    Spelling.LowerBounds = Seen.LowerBounds;
  if (!Spelling.Type->isUntyped())
    return;
  auto Distance = static_cast<int64_t>(begin() - From);
  auto Size = static_cast<int64_t>(Seen.Type->size());
  std::string_view Name = Spelling.Name.empty() ? Seen.Name : Spelling.Name;
  if (Distance % Size == 0) {
    Spelling = Seen;
    Spelling.First += Distance / Size;
  }
  Spelling.Name = Name;
}

DeviceMemory::DeviceMemory(Device &Hardware)
    : Hardware(Hardware),
      Foreign(Hardware, [this](Range Memory) { return makeForeign(Memory); }) {}

BlockRef DeviceMemory::makeForeign(Range Memory) {
  auto Made =
      std::make_shared<Block>(*this, Memory, Memory.Begin, NextSerial++);
  Made->IsForeign = Made->Exposed = true;
  return Made;
}

BlockRef DeviceMemory::allocate(Range Host, Address Origin) {
  std::unique_lock Lock(Mutex);
  // A shifted origin is told from other pointers only by its exact value, so it
  // must not be the start or the origin of another block.
  std::vector<Range> Clashing;
  BlockRef Result;
  while (Address Begin = Hardware.allocate(Host.size(), Host.Begin)) {
    Range Memory{Begin, Begin + Host.size()};
    Address Shifted = Begin + (Origin - Host.Begin);
    if (ByOrigin.contains(Begin) || ByOrigin.contains(Shifted)) {
      Clashing.push_back(Memory);
      continue;
    }
    Result = std::make_shared<Block>(*this, Memory, Shifted, NextSerial++);
    ByAddress.insert({Begin, Memory.End + 1}, Result);
    ByOrigin[Begin] = ByOrigin[Shifted] = Result;
    break;
  }
  for (Range Memory : Clashing)
    Hardware.release(Memory);
  Lock.unlock();
  if (Result)
    Foreign.forget(Result->memory());
  return Result;
}

void DeviceMemory::withdraw(const Block &Ended) {
  std::unique_lock Lock(Mutex);
  if (!ByAddress.erase(Ended.begin()))
    return;
  ByOrigin.erase(Ended.begin());
  ByOrigin.erase(Ended.Origin);
}

void DeviceMemory::forget(const Block &Dying) {
  withdraw(Dying);
  Hardware.release(Dying.Memory);
}

BlockRef DeviceMemory::find(Address Pointer) const {
  BlockRef Own = findOwn(Pointer);
  return Own ? Own : Foreign.find(Pointer);
}

BlockRef DeviceMemory::findOwn(Address Pointer) const {
  std::shared_lock Lock(Mutex);
  if (auto Exact = ByOrigin.find(Pointer); Exact != ByOrigin.end())
    return Exact->second.lock();
  const std::weak_ptr<Block> *Holding = ByAddress.find(Pointer);
  return Holding ? Holding->lock() : nullptr;
}

bool DeviceMemory::overlaps(Range Memory) const {
  std::shared_lock Lock(Mutex);
  return ByAddress.findOverlap(Memory);
}

BlockRef DeviceMemory::allocateOwned(uint64_t Size) {
  BlockRef Result = allocate({0, Size}, 0);
  if (!Result)
    return nullptr;
  Hardware.fill(Result->memory(), UnwrittenPattern);
  std::unique_lock Lock(Mutex);
  return Owned[Result->begin()] = Result;
}

BlockRef DeviceMemory::findOwned(Address Begin) const {
  std::shared_lock Lock(Mutex);
  auto Found = Owned.find(Begin);
  return Found == Owned.end() ? nullptr : Found->second;
}

void DeviceMemory::releaseOwned(const Block &Released) {
  decltype(Owned)::node_type Last; // A block's destructor takes the lock.
  std::unique_lock Lock(Mutex);
  Last = Owned.extract(Released.begin());
}

std::vector<BlockRef> DeviceMemory::all() const {
  std::vector<BlockRef> Result = Foreign.all();
  std::shared_lock Lock(Mutex);
  ByAddress.forEach([&](const std::weak_ptr<Block> &Item) {
    if (BlockRef Alive = Item.lock())
      Result.push_back(std::move(Alive));
  });
  std::ranges::sort(Result, {}, &Block::serial);
  return Result;
}

} // namespace acctwin::runtime
