// Carries the ledger's records along with each copy of data.
//
// No transfer is an error in itself. A copy of stale bytes is stale, and the
// finding comes when one of them is used.
#include "lib/session/Session.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/site/Places.h"
#include "runtime/site/Step.h"
#include "runtime/track/HostMemory.h"
#include "runtime/track/Tracker.h"
#include "runtime/track/WrongValues.h"

#include <algorithm>

namespace acctwin::runtime {

using Kind = Passage::Kind;

static uint64_t countBytes(std::span<const Record> Records, State Wanted) {
  uint64_t Count = 0;
  for (const Record &Each : Records)
    Count += Each.Now == Wanted ? Each.Bytes.size() : 0;
  return Count;
}

/// Enters a transfer whose source has \p Records. Both sides then hold the same
/// values, so whatever the source was behind is lost on both.
static void transfer(std::vector<Record> Records, Range Source, Passage Way,
                     std::optional<Address> SourceValues) {
  ledger().apply(Event::Write, Source.shifted(Way.Shift));
  ledger().carry(Records, Way);
  std::erase_if(Records, [](const Record &Each) {
    return Each.Now == State::Unset || Each.Now == State::Stale;
  });
  Way.How = Kind::Stay;
  Way.Shift = 0;
  Way.ValuesShift = SourceValues;
  ledger().carry(Records, Way);
}

bool Tracker::checkHostLives(const Mapping &Mapped, const char *Action) {
  named(Mapped, Naming::ToUse);
  const HostCopy &Host = trackedOf(*Mapped.Storage).hostCopyOf(Mapped);
  if (Host.Ended)
    report(transferWithEndedHost(Mapped, *Host.Ended, Action));
  return !Host.Ended;
}

bool Tracker::sending(const Mapping &Mapped, Range Part) {
  if (!findsCauses())
    return true;
  Order.transfer(*Mapped.Storage, Mapped.offsetsOf(Part), Part,
                 Direction::ToDevice);
  if (!Mapped.Storage->Notes) {
    if (const RetiredBlock *Gone = findRetired(Part.Begin))
      reportFatal(useOfRetired(*Gone, Step::current().Where));
    return true;
  }
  if (!checkHostLives(Mapped, "sent from"))
    return false;
  Stopwatch Timer(Phase::Upkeep);
  TrackedBlock &Tracked = trackedOf(*Mapped.Storage);
  Tracked.settle(Tracked.hostCopyOf(Mapped), Mapped.offsetsOf(Part));
  return true;
}

/// Whether a send that wipes \p Wiped bytes of results looks like a restart:
/// the host has nothing new to send, or has filled most of the array afresh.
static bool looksLikeRestart(const TrackedBlock &Tracked, Range Part,
                             uint64_t Wiped) {
  uint64_t New = Tracked.bytesThat(isBehind, Part).byteCount();
  return New == 0 || (New > Wiped && Tracked.Storage.Spelling.Type->isScalar());
}

void Tracker::carryToDevice(const Mapping &Mapped, Range Part) {
  std::vector<Record> Records = checkedHostRecords(Part);
  uint64_t Wiped = countBytes(Records, State::Behind);
  bool IsRestart = Wiped && looksLikeRestart(trackedOf(*Mapped.Storage),
                                             Mapped.offsetsOf(Part), Wiped);
  Passage Way{Kind::Transfer, Step::current().Where, Mapped.toDevice(0),
              Fate::Overwritten,
              IsRestart ? Severity::Warning : Severity::Error};
  Way.Buffer = Mapped.Host.Begin;
  transfer(std::move(Records), Part, Way, 0);
  if (!first() || !first()->Next)
    return;
  // Devices may well keep copies of their own on purpose.
  Records = behindOtherDevices(Part, *this);
  Way.Newer = Fate::Kept;
  Way.Level = Severity::Warning;
  ledger().carry(Records, Way);
}

void Tracker::sent(const Mapping &Mapped, Range Part) {
  // A new mapping is tracked once it has its values.
  if (!Mapped.Storage->Notes)
    return;
  Stopwatch Timer(Phase::Upkeep);
  TrackedBlock &Tracked = trackedOf(*Mapped.Storage);
  if (findsCauses())
    carryToDevice(Mapped, Part);
  else
    ledger().apply(Event::Write, Part.shifted(Mapped.toDevice(0)));
  Tracked.Reference.align(Mapped.offsetsOf(Part));
  Tracked.noteMoved(Tracked.hostCopyOf(Mapped), Mapped.offsetsOf(Part));
}

bool Tracker::fetching(const Mapping &Mapped, Range Part) {
  Stopwatch Timer(Phase::Upkeep);
  TrackedBlock &Tracked = trackedOf(*Mapped.Storage);
  Range Offsets = Mapped.offsetsOf(Part);
  if (findsCauses()) {
    Order.transfer(*Mapped.Storage, Offsets, Part, Direction::ToHost);
    if (!checkHostLives(Mapped, "copied back to"))
      return false;
    if (Mapped.IsWritable.value_or(true))
      Tracked.enterHostWrites(Offsets);
  }
  Tracked.follow(Offsets);
  return true;
}

void Tracker::fetched(const Mapping &Mapped, Range Part) {
  Stopwatch Timer(Phase::Upkeep);
  TrackedBlock &Tracked = trackedOf(*Mapped.Storage);
  HostCopy &Host = Tracked.hostCopyOf(Mapped);
  Range Offsets = Mapped.offsetsOf(Part),
        OnDevice = Part.shifted(Mapped.toDevice(0));
  // The copy that a launch makes of a global is in no table.
  Host.IsHome |= Part == Mapped.Host && Mapped.isUnused() &&
                 Device.Table.find(Part.Begin).get() == &Mapped;
  if (!findsCauses()) {
    ledger().apply(Event::Write, OnDevice);
    return Tracked.noteMoved(Host, Offsets);
  }
  // Programs clear or reuse an array before they fetch results into it.
  bool IsDeliberate =
      Tracked.HadUnseenResults ||
      (Host.MayBeBehind &&
       2 * Tracked.bytesThat(isBehind, Offsets).byteCount() > Part.size());
  std::vector<Record> Records = Tracked.deviceRecords(Offsets);
  if (std::optional<Finding> Found = copyOfUnset(Mapped, Records))
    report(*Found);
  Address Shift = -Mapped.toDevice(0);
  transfer(std::move(Records), OnDevice,
           {Kind::Transfer, Step::current().Where, Shift, Fate::Overwritten,
            IsDeliberate ? Severity::Warning : Severity::Error, Shift,
            Mapped.Host.Begin},
           std::nullopt);
  Tracked.noteMoved(Host, Offsets);
}

void Tracker::pointerSet(const Mapping &Mapped, Range Part) {
  TrackedBlock &Tracked = trackedOf(*Mapped.Storage);
  Range Offsets = Mapped.offsetsOf(Part);
  Tracked.enterHostWrites(Offsets);
  ledger().apply(Event::Write, Offsets.shifted(Mapped.Storage->begin()));
  Tracked.Reference.align(Offsets);
}

void Tracker::gathered(const Mapping &To, const Mapping &From) {
  Range Common = To.Host.intersect(From.Host);
  Range Source = From.offsetsOf(Common), Part = To.offsetsOf(Common);
  TrackedBlock &Giver = trackedOf(*From.Storage),
               &Taker = trackedOf(*To.Storage);
  findStrays(Giver, Source);
  Giver.catchUp();
  Taker.enterHostWrites(Part);
  auto Moved = [&](bool (*Test)(State)) {
    Runs Result;
    for (Range Run : Giver.bytesThat(Test, Source))
      Result.append(Run.shifted(Part.Begin - Source.Begin));
    return Result;
  };
  ledger().apply(Event::Write, Part.shifted(To.Storage->begin()));
  Taker.markUnset(Moved(isUnset));
  Taker.markUnsent(Moved(isBehind));
  Taker.Reference.align(Part);
  Taker.Reference.takeDivergence(Giver.Reference, Source, Part);
  if (Giver.hostCopyOf(From).MayBeBehind)
    Taker.noteResults(Giver.LastWriter);
}

void Tracker::copy(CopyEnd To, CopyEnd From, uint64_t Size,
                   const std::function<void()> &Copy) {
  // A copy between the two sides of one mapping is an `update`.
  auto [OnDevice, OnHost] =
      To.Storage ? std::pair(To, From) : std::pair(From, To);
  MappingRef Mapped = Device.Table.findByDevice(OnDevice.Begin);
  Range Part{OnHost.Begin, OnHost.Begin + Size};
  if (OnHost.Storage || !Mapped ||
      Mapped->toHost(OnDevice.Begin) != Part.Begin ||
      !Mapped->Host.contains(Part))
    return copyElsewhere(To, From, Size, Copy);
  if (!(To.Storage ? sending(*Mapped, Part) : fetching(*Mapped, Part)))
    return;
  Copy();
  To.Storage ? sent(*Mapped, Part) : fetched(*Mapped, Part);
}

void Tracker::copyElsewhere(CopyEnd To, CopyEnd From, uint64_t Size,
                            const std::function<void()> &Copy) {
  Range Source{From.Begin, From.Begin + Size},
      Target{To.Begin, To.Begin + Size};
  auto OffsetsOf = [](CopyEnd End, Range Bytes) {
    return Bytes.shifted(-End.Storage->begin());
  };
  std::vector<Record> Records;
  if (findsCauses() && !From.Storage) {
    Order.transfer(*To.Storage, OffsetsOf(To, Target), Source,
                   Direction::ToDevice);
    Records = hostRecords(Source, this);
  } else if (findsCauses() && Device.Memory.find(From.Begin)) {
    Range Part = OffsetsOf(From, Source);
    if (To.Storage) {
      Order.use(*From.Storage, Runs(Part), {});
      Order.use(*To.Storage, {}, Runs(OffsetsOf(To, Target)));
    } else {
      Order.transfer(*From.Storage, Part, Target, Direction::ToHost);
    }
    TrackedBlock &Giver = track(*From.Storage);
    Giver.enterHostWrites(Part);
    Giver.follow(Part);
    Records = Giver.deviceRecords(Part);
  } else if (findsCauses()) {
    // The queue is that of the device that sends.
    if (From.Storage->Notes)
      trackedOf(*From.Storage)
          .Owner.Order.use(*From.Storage, Runs(OffsetsOf(From, Source)), {});
    Records = ledger().records(Source);
    std::erase_if(Records,
                  [](const Record &Each) { return Each.Now == State::Behind; });
  }
  if (To.Storage && To.Storage->Notes)
    trackedOf(*To.Storage).enterHostWrites(OffsetsOf(To, Target));
  Copy();

  Passage Way{Kind::Transfer, Step::current().Where, To.Begin - From.Begin};
  if (!To.Storage) {
    noteHostStore(Target, this);
    Way.ValuesShift = Way.Shift;
    Way.Buffer = To.Begin;
  } else if (To.Storage->Notes) {
    ledger().apply(Event::Write, Target);
    trackedOf(*To.Storage).Reference.align(OffsetsOf(To, Target));
    trackedOf(*To.Storage).noteResults(Step::current().Where);
  } else {
    return;
  }
  ledger().carry(Records, Way);
}

} // namespace acctwin::runtime
