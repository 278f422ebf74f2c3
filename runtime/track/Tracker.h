// Follows the data of one device, in a process that compares.
#pragma once

#include "runtime/data/Environment.h"
#include "runtime/track/ReferenceCopy.h"
#include "runtime/track/Timeline.h"

namespace acctwin::runtime {

class Tracker final : public DataObserver {
public:
  /// Starts to follow all of the data of \p Device, whose lock the caller
  /// holds.
  static void start(Environment &Device);
  /// \p Device must be followed.
  static Tracker &of(const Environment &Device) {
    return static_cast<Tracker &>(Device.observer());
  }

  Environment &Device;
  Timeline Order{Device};
  std::atomic<bool> IsWatched = false; ///< By host code; see HostWatch.h.
  /// Counts launches that may have written blocks with no twin to say which.
  uint64_t UnseenWrites = 0;

private:
  explicit Tracker(Environment &Device) : Device(Device) {}

  void mapped(const Mapping &Mapped, Contents Start) override;
  void unmapping(const Mapping &Mapped) override;
  void sending(const Mapping &Mapped, Range Part) override;
  void sent(const Mapping &Mapped, Range Part) override;
  void fetching(const Mapping &Mapped, Range Part) override;
  void fetched(const Mapping &Mapped, Range Part) override;
  void pointerSet(const Mapping &Mapped, Range Part) override {
    sent(Mapped, Part);
  }
  void gathered(const Mapping &To, const Mapping &From) override;
  void copied(CopyEnd To, CopyEnd From, uint64_t Size) override;
  void waited(std::optional<int64_t> Awaited, int64_t Waiter) override {
    Order.wait(Awaited, Waiter);
  }
};

} // namespace acctwin::runtime
