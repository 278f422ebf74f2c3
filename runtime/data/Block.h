// Allocations of device memory, and the index that finds them by address.
#pragma once

#include "runtime/base/IntervalMap.h"
#include "runtime/data/ForeignBlocks.h"
#include "runtime/device/Device.h"
#include "runtime/site/Label.h"

#include <atomic>
#include <shared_mutex>
#include <unordered_map>

namespace acctwin::runtime {

class DeviceMemory;

/// What new memory for values of \p Type is filled with.
uint16_t unwrittenPattern(const ElementType &Type);

/// What the device's observer keeps about a block.
class BlockNotes {
public:
  virtual ~BlockNotes() = default;
  /// Host memory that probably holds the block's values, or 0.
  virtual Address likelyValues() const = 0;
};

/// One allocation. Queued work shares it, so it may outlive its mappings. Its
/// environment's lock guards the public fields.
class Block {
public:
  Block(DeviceMemory &Owner, Range Memory, Address Origin, uint64_t Serial);
  ~Block();
  Block(const Block &) = delete;
  Block &operator=(const Block &) = delete;

  Address begin() const { return Memory.Begin; }
  uint64_t size() const { return Memory.size(); }
  Range memory() const { return Memory; }
  /// Counts up with each allocation on the device.
  uint64_t serial() const { return Serial; }
  /// Whether something wrote just before or after it.
  bool isOverrun() const;

  /// Where the host can read the block, with the offsets \p Part up to date. It
  /// is the block itself on the CPU device, and a copy of it on a GPU.
  Address read(Range Part);
  /// Gives the device what was changed in \p Part since read().
  void writeBack(Range Part);

  /// Gives a block that has no type the name and type of \p Seen, which spells
  /// the device address \p From.
  void learn(const Label &Seen, Address From);

  Label Spelling;
  /// The program has its address, so a library may write it at any time.
  bool Exposed = false;
  bool Queued = false; ///< Async work may still be using it.
  std::unique_ptr<BlockNotes> Notes;

private:
  friend class DeviceMemory;

  DeviceMemory &Owner;
  Range Memory;
  Address Origin;
  uint64_t Serial;
  bool IsForeign = false;

  std::unique_ptr<std::byte[]> Mirror;
  Range Mirrored;          ///< The part that was last read,
  uint64_t MirroredAt = 0; ///< and the device's count of writes then.
};

using BlockRef = std::shared_ptr<Block>;

/// The blocks of one device. Thread-safe, and must outlive them.
class DeviceMemory {
public:
  explicit DeviceMemory(Device &Hardware);

  /// Memory of the size and alignment of \p Host, a section whose index 0 is at
  /// \p Origin. Its contents are not set. Null if there is no room.
  BlockRef allocate(Range Host, Address Origin);

  /// The block that a device pointer points into, just past, or to index 0 of.
  BlockRef find(Address Pointer) const;
  /// The same, but none that CUDA or HIP code allocated. The host may use some
  /// of those too.
  BlockRef findOwn(Address Pointer) const;

  bool overlaps(Range Memory) const;

  /// Memory that the program owns, from acc_malloc or a kernel's malloc. It
  /// holds the fill pattern. Null if there is no room.
  BlockRef allocateOwned(uint64_t Size);
  /// The owned block that starts at \p Begin, or null.
  BlockRef findOwned(Address Begin) const;
  void releaseOwned(const Block &Owned);

  /// Hides \p Ended from lookups, though it keeps its memory while it lives.
  void withdraw(const Block &Ended);

  /// Oldest first.
  std::vector<BlockRef> all() const;

private:
  friend class Block;
  void forget(const Block &Dying);
  BlockRef makeForeign(Range Memory);

  Device &Hardware;
  mutable std::shared_mutex Mutex;
  IntervalMap<std::weak_ptr<Block>> ByAddress;
  std::unordered_map<Address, std::weak_ptr<Block>> ByOrigin;
  std::unordered_map<Address, BlockRef> Owned;
  mutable ForeignBlocks Foreign;
  std::atomic<uint64_t> NextSerial = 0;
};

} // namespace acctwin::runtime
