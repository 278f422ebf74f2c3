// One device, with its memory, present table and queues.
#pragma once

#include "runtime/data/DataObserver.h"
#include "runtime/data/PresentTable.h"
#include "runtime/device/Queues.h"
#include "runtime/site/Span.h"

namespace acctwin::runtime {

/// The actions of OpenACC 3.3, 2.7.2, which it tells its observer of.
///
/// Callers hold Mutex. Tables change at once, while data moves on the queue
/// that is given, or at once if that is null. Ranges are host addresses.
class Environment {
public:
  explicit Environment(std::unique_ptr<Device> Hardware)
      : Hardware(std::move(Hardware)), Memory(*this->Hardware) {}

  /// A copy of \p Data that is in no table. Needs no lock. With no room on the
  /// device, ends the run with status 2.
  MappingRef makeCopy(const Span &Data, Contents Start, const Place &Where,
                      Queue *On);

  void unmap(const Mapping &Mapped);

  /// Comes before each use of \p Storage. Work that is done at once first waits
  /// for queued work on the same data, so that a program that lacks a `wait`
  /// behaves as it does when it is compared.
  void orderUse(Block &Storage, Queue *On);
  /// The same, for a kernel that may follow pointers to any block.
  void orderUseOfAll(Queue *On);

  /// The mapping that holds all of \p Data, or null if none of it is present.
  /// Data that is partly present is a fatal finding.
  MappingRef findWhole(const Span &Data, const Place &Where) const;

  /// Waits for the queue, so that the host may change its data on return.
  /// Pointers are sent as they are, and so are no longer attached.
  void send(Mapping &Mapped, Range Part, Queue *On);
  /// Attached pointers come back as host addresses. Read-only memory stays as
  /// it is, with a warning if the device's values differ.
  void fetch(const Mapping &Mapped, Range Part, Queue *On);

  /// Points the device's copy of the pointer at \p Holder to \p Target's copy.
  /// Does nothing, and returns false, if the pointer is not present.
  bool attach(Address Holder, const Mapping &Target, Queue *On);
  /// The same, for whichever mapping the pointer points to, if any.
  bool attach(Address Holder, Queue *On);
  /// Attaches each pointer in \p Mapped whose target is present.
  void attachFields(Mapping &Mapped, Queue *On);
  void detach(Address Holder, Queue *On);
  void detachFully(Address Holder, Queue *On);

  const std::unique_ptr<Device> Hardware;
  DeviceMemory Memory;
  PresentTable Table;
  Queues Activity;

  std::mutex Mutex;

  bool HasLaunched = false;
  bool HasQueuedKernels = false;

  /// Says that the program has the device address of \p Storage.
  void expose(Block &Storage, Exposure How) const;

  DataObserver &observer() const { return *Observer; }
  /// \p Added must live for ever.
  void setObserver(DataObserver &Added) { Observer = &Added; }

private:
  [[noreturn]] void failForMemory(const Span &Data, const Place &Where) const;
  void checkConstant(const Mapping &Mapped, Range Part) const;
  void attachIn(Mapping &Parent, Address Holder, const Mapping &Target,
                Queue *On);
  void setPointer(const Mapping &Parent, Address Holder, Address Value,
                  Queue *On);
  void lowerAttachment(Address Holder, uint64_t By, Queue *On);

  static DataObserver &nobody();

  std::atomic<DataObserver *> Observer = &nobody();
  bool AllQueued = false;
};

} // namespace acctwin::runtime
