// The blocks of device memory that CUDA or HIP code allocated.
//
// Nothing says when that code frees one, so the driver is asked at each use.
#pragma once

#include "runtime/base/IntervalMap.h"
#include "runtime/device/Device.h"

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace acctwin::runtime {

class Block;

/// Thread-safe.
class ForeignBlocks {
public:
  using Maker = std::function<std::shared_ptr<Block>(Range)>;

  ForeignBlocks(Device &Hardware, Maker Make)
      : Hardware(Hardware), Make(std::move(Make)) {}

  /// The one that \p Pointer points into or just past, or null. It stays the
  /// same block for as long as its allocation lasts.
  std::shared_ptr<Block> find(Address Pointer);
  /// Those that were found and are not freed.
  std::vector<std::shared_ptr<Block>> all();
  /// Says that the driver has given out \p Reused again.
  void forget(Range Reused);

private:
  struct Entry {
    ForeignAllocation Allocation;
    std::shared_ptr<Block> Storage;
  };

  void drop(Range Memory);
  void dropFreed();

  Device &Hardware;
  Maker Make;
  std::mutex Mutex;
  IntervalMap<Entry> Known;
  uint64_t Bytes = 0, BytesAfterSweep = 0;
};

} // namespace acctwin::runtime
