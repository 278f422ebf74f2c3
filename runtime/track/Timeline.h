// Finds work that touches data which an unfinished queue is using.
//
// A program that is compared does its async work at once. This keeps the order
// that the program has really asked for, and so needs no luck with timing.
#pragma once

#include "runtime/base/Runs.h"
#include "runtime/data/Mapping.h"
#include "runtime/ledger/PageWatch.h"
#include "runtime/site/Places.h"
#include "runtime/site/Step.h"

#include <mutex>
#include <set>
#include <unordered_map>

namespace acctwin::runtime {

enum class Direction : uint8_t { ToDevice, ToHost };

/// Of one device. Thread-safe. Work is that of Step::current().
class Timeline {
public:
  /// Whether the work at hand could conflict with any other.
  bool matters() const {
    return Step::current().Queue != Step::NoQueue || !IsIdle;
  }

  bool hasSeenQueues() const { return matters() || Serial; }

  /// Between the offsets \p Part of \p Storage and the memory \p Host.
  void transfer(const Block &Storage, Range Part, Range Host, Direction Way);
  /// The runs are offsets.
  void use(const Block &Storage, Runs Read, Runs Written);
  void release(const Block &Storage);

  /// Reports an access by host code that is too early, and returns whether it
  /// is.
  bool checkHost(const Statement &Access, Range Memory);

  /// The same for a library that host code gave the offsets \p Part of \p
  /// Storage.
  bool checkLibrary(const Statement &Access, const Block &Storage, Range Part);
  /// The host memory, and the offsets in \p Storage, that queues may be using
  /// as a library is called.
  Runs busyOnHost(Range Within);
  Runs busyIn(const Block &Storage);
  /// Says that the program may put a library's work on \p Queue.
  void share(int64_t Queue);
  /// Says that the host's memory at \p Start has been given as the device's.
  void offer(Address Start);

  /// Orders \p Waiter, which may be Step::NoQueue for the host, after what is
  /// now on \p Awaited, or on every queue if that is empty.
  void wait(std::optional<int64_t> Awaited, int64_t Waiter);

private:
  struct Work {
    Step By;
    uint64_t Serial = 0;
    std::string_view Name;
    Runs Read;
    Runs Written;
    PageWatch Watch;
  };
  /// For each queue, the serial number up to which its work is known to be
  /// done.
  using Clock = std::map<int64_t, uint64_t>;

  const Work *findConflict(const std::vector<Work> &Pending, const Work &New);
  std::optional<Finding> add(std::vector<Work> &Pending, Work New);
  void dropFinished(const Clock &Done);
  void dropIdleQueues(Clock &Reached);

  std::atomic<bool> IsIdle = true;
  std::mutex Mutex;
  std::atomic<uint64_t> Serial = 0;
  std::unordered_map<uint64_t, std::vector<Work>>
      OnBlocks; ///< By their serials.
  std::vector<Work> OnHost;
  std::set<int64_t> Shared;
  std::set<Address> Offered;
  Clock Latest;
  size_t LongClock = 16;
  std::map<int64_t, Clock> Known; ///< By the queue that has waited.
};

} // namespace acctwin::runtime
