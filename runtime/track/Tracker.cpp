// Follows the data of one device, in a process that compares.
#include "runtime/track/Tracker.h"
#include "runtime/track/History.h"

namespace acctwin::runtime {

void Tracker::start(Environment &Device) {
  Device.setObserver(*new Tracker(Device));
  for (const MappingRef &Mapped : Device.Table.all())
    Device.observer().mapped(*Mapped, Contents::Adopted);
}

void Tracker::mapped(const Mapping &Mapped, Contents Start) {
  Range Part = Mapped.offsetsOf(Mapped.Host);
  ReferenceCopy &Reference = ReferenceCopy::of(*Mapped.Storage);
  Reference.watch(Mapped.Host.Begin, Part);
  if (Start == Contents::Unwritten)
    Reference.markUnwritten(Part);
  if (Start == Contents::FromHost)
    noteSend(Device, Mapped, Mapped.Host);
}

void Tracker::unmapping(const Mapping &Mapped) {
  noteUnmap(Device, Mapped);
  referenceOf(*Mapped.Storage).unwatch(Mapped.Host.Begin);
}

void Tracker::sending(const Mapping &Mapped, Range Part) {
  if (Mapped.Storage->Notes)
    noteSend(Device, Mapped, Part);
}

void Tracker::sent(const Mapping &Mapped, Range Part) {
  if (Mapped.Storage->Notes)
    referenceOf(*Mapped.Storage).noteWritten(Mapped.offsetsOf(Part));
}

void Tracker::fetching(const Mapping &Mapped, Range Part) {
  noteFetch(Device, Mapped, Part);
}

void Tracker::fetched(const Mapping &Mapped, Range Part) {
  referenceOf(*Mapped.Storage).noteFetched(Mapped.offsetsOf(Part));
}

void Tracker::gathered(const Mapping &To, const Mapping &From) {
  Range Common = To.Host.intersect(From.Host);
  referenceOf(*From.Storage).catchUp(UnseenWrites);
  referenceOf(*To.Storage)
      .takeOver(referenceOf(*From.Storage), From.offsetsOf(Common),
                To.offsetsOf(Common));
}

void Tracker::copied(CopyEnd To, CopyEnd From, uint64_t Size) {
  if (To.Storage) {
    uint64_t Offset = To.Begin - To.Storage->begin();
    if (To.Storage->Notes)
      referenceOf(*To.Storage).noteWritten({Offset, Offset + Size});
    return;
  }
  // A copy to the data's own place on the host is an `update self`.
  MappingRef Mapped = Device.Table.findByDevice(From.Begin);
  if (Mapped && Mapped->toHost(From.Begin) == To.Begin)
    fetched(*Mapped, {To.Begin, To.Begin + Size});
}

} // namespace acctwin::runtime
