// Follows the data of one device, in a process that compares.
#pragma once

#include "runtime/data/Environment.h"
#include "runtime/track/Timeline.h"
#include "runtime/track/TrackedBlock.h"

#include <deque>
#include <set>

namespace acctwin::runtime {

/// Device memory whose mapping has ended, and whose address the program may
/// still hold. It is kept for a while, so that nothing else gets the address.
struct RetiredBlock {
  BlockRef Storage;
  Place MappedAt;
  Place EndedAt;
  PageWatch Exposure;
};

/// Callers hold the device's lock, unless a call says otherwise.
class Tracker final : public DataObserver {
public:
  /// Starts to follow all of the data of \p Device.
  static void start(Environment &Device);
  /// \p Device must be followed. Needs no lock.
  static Tracker &of(const Environment &Device) {
    return static_cast<Tracker &>(Device.observer());
  }
  /// Those of all devices are a list that only grows. Needs no lock.
  static Tracker *first() { return First; }

  /// How many blocks of any device have been exposed. Needs no lock.
  static uint64_t exposureCount() {
    return Exposures.load(std::memory_order_relaxed);
  }

  /// Starts to track \p Storage, if need be. It may be known to hold \p Fill.
  TrackedBlock &track(Block &Storage, std::optional<uint16_t> Fill = {});

  /// A library can write memory whose address it was given long before.
  void watchAtNextLibraryCall(Block &Storage);
  /// Takes the lock itself, if there is anything to do.
  void noteLibraryCall(const Statement &Call);

  const RetiredBlock *findRetired(Address Pointer) const;
  /// Whether a block, retired or not, has any of \p Memory.
  bool hasMemoryIn(Range Memory) const;

  Environment &Device;
  Tracker *Next = nullptr;
  Timeline Order;
  StrayWatch Strays;
  /// Counts launches that may have written any block, with no twin to say
  /// which.
  uint64_t UnseenLaunches = 0;

private:
  explicit Tracker(Environment &Device) : Device(Device) {}

  void mapped(const Mapping &Mapped, Contents Start) override;
  void named(const Mapping &Mapped, Naming How) override;
  void unmapping(const Mapping &Mapped) override;
  void exposed(Block &Storage, Exposure How) override;
  void freeing(const BlockRef &Storage) override { retire(Storage, {}); }
  void releaseMemory() override;

  // In Transfers.cpp.
  bool sending(const Mapping &Mapped, Range Part) override;
  void sent(const Mapping &Mapped, Range Part) override;
  bool fetching(const Mapping &Mapped, Range Part) override;
  void fetched(const Mapping &Mapped, Range Part) override;
  void pointerSet(const Mapping &Mapped, Range Part) override;
  void gathered(const Mapping &To, const Mapping &From) override;
  void copy(CopyEnd To, CopyEnd From, uint64_t Size,
            const std::function<void()> &Copy) override;
  void carryToDevice(const Mapping &Mapped, Range Part);
  void copyElsewhere(CopyEnd To, CopyEnd From, uint64_t Size,
                     const std::function<void()> &Copy);
  bool checkHostLives(const Mapping &Mapped, const char *Action);

  void waited(std::optional<int64_t> Awaited, int64_t Waiter) override {
    Order.wait(Awaited, Waiter);
  }
  void shareQueue(int64_t Queue) override { Order.share(Queue); }
  void offerSharedMemory(Address Start) override { Order.offer(Start); }
  void explain(const Mapping &Mapped, Finding &Found) const override;
  void explain(Address OnDevice, Finding &Found) const override;

  void retire(const BlockRef &Storage, const Place &MappedAt);

  static inline std::atomic<Tracker *> First = nullptr;
  static inline std::atomic<uint64_t> Exposures = 0;
  std::deque<RetiredBlock> Retired;
  uint64_t RetiredBytes = 0;
  std::set<Address> AwaitingLibrary; ///< The first addresses of blocks.
  std::atomic<bool> IsAwaitingLibrary = false;
};

} // namespace acctwin::runtime
