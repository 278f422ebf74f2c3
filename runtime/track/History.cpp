// Follows what happens to mapped data.
//
// A launch only marks its results as perhaps newer than the host's. Whether a
// value really is, is worked out when the host reads it or the mapping ends.
#include "runtime/track/History.h"
#include "lib/session/Session.h"
#include "runtime/data/Environment.h"
#include "runtime/site/Places.h"
#include "runtime/site/Spelling.h"
#include "runtime/track/HostWatch.h"
#include "runtime/track/ReferenceCopy.h"
#include "runtime/track/Remains.h"
#include "runtime/track/Tracker.h"

#include <fmt/core.h>

namespace acctwin::runtime {

static History &ownHistory(Block &Storage) {
  if (!referenceOf(Storage).Past)
    referenceOf(Storage).Past = std::make_unique<History>();
  return *referenceOf(Storage).Past;
}

/// Null if \p Storage is not followed.
static History *historyOf(Block &Storage) {
  return findsCauses() && Storage.Notes ? &ownHistory(Storage) : nullptr;
}

/// The host address of the block's first byte.
static Address hostBase(const Mapping &Mapped) {
  return Mapped.toHost(Mapped.Storage->begin());
}

static void noteMove(History &Past, const Mapping &Mapped, Range Part) {
  Past.LastMove = Step::current().Where;
  Past.HostStores.remove(Mapped.offsetsOf(Part));
  if (Part == Mapped.Host) {
    Past.Ahead = {};
    Past.HostStores = {};
  }
}

void noteSend(Environment &Device, const Mapping &Mapped, Range Part) {
  if (!findsCauses())
    return;
  Tracker::of(Device).Order.transfer(Mapped, Part, Direction::ToDevice);
  History &Past = ownHistory(*Mapped.Storage);
  noteMove(Past, Mapped, Part);
  Past.Outdated.remove(Mapped.offsetsOf(Part));
  // A directive that sends the same data each time means to start afresh.
  std::optional<Dropped> Lost = findDropped(Part, hostBase(Mapped));
  const Place &Here = Step::current().Where;
  if (!Lost ||
      (Lost->MappedAt.File == Here.File && Lost->MappedAt.Line == Here.Line))
    return;
  Past.Outdated.add(Lost->Bytes);
  Past.LostWriter = Lost->Writer;
  Past.LostAt = Lost->MappedAt;
}

void noteFetch(Environment &Device, const Mapping &Mapped, Range Part) {
  Block &Storage = *Mapped.Storage;
  History *Past = historyOf(Storage);
  if (!Past)
    return;
  Tracker::of(Device).Order.transfer(Mapped, Part, Direction::ToHost);
  noteMove(*Past, Mapped, Part);
  overwriteRemains(Part);

  Runs Garbage =
      referenceOf(Storage).unwritten().within(Mapped.offsetsOf(Part));
  if (!Garbage.empty()) {
    referenceOf(Storage).catchUp(Tracker::of(Device).UnseenWrites);
    Garbage.keep(referenceOf(Storage).unwritten());
  }
  std::optional<uint64_t> First =
      firstValueByte(*Storage.Spelling.Type, Garbage);
  if (!First)
    return;
  Spelling Value = spellByte(Storage.Spelling, static_cast<int64_t>(*First));
  Finding Found{
      Step::current().Where, FindingKind::Uninitialized, Value.Variable,
      fmt::format("'{}' is copied back with values that nothing wrote "
                  "on the device, from {} on",
                  Value.Variable, Value.Element)};
  Found.Level = Severity::Warning;
  Found.Notes.push_back(
      {Mapped.MappedAt, "to keep the host's values there, use 'copy' here"});
  report(Found);
  addRemains({FindingKind::Uninitialized, Storage.Spelling, Found.Where,
              Mapped.MappedAt},
             hostBase(Mapped), Garbage, referenceOf(Storage).begin());
}

void noteUnmap(Environment &Device, const Mapping &Mapped) {
  Block &Storage = *Mapped.Storage;
  History *Past = historyOf(Storage);
  if (!Past)
    return;
  Tracker::of(Device).Order.release(Storage);
  if (!std::exchange(Past->Ahead, {}))
    return;
  // The host may have freed its memory, so only the snapshot can be read.
  Runs Newer =
      referenceOf(Storage).newerThanHost(Mapped.offsetsOf(Mapped.Host));
  Newer.remove(Past->HostStores.runs());
  addRemains({FindingKind::StaleOnHost, Storage.Spelling, Past->LastWriter,
              Mapped.MappedAt},
             hostBase(Mapped), Newer, referenceOf(Storage).snapshot());
}

void noteUse(Block &Storage) {
  if (History *Past = Storage.Notes ? referenceOf(Storage).Past.get() : nullptr;
      Past && !Past->HostStores.empty())
    referenceOf(Storage).markUnsent(std::exchange(Past->HostStores, {}).runs());
}

void noteResults(Environment &Device, Block &Storage, const Place &Region) {
  History *Past = historyOf(Storage);
  if (!Past)
    return;
  Past->LastWriter = Region;
  Past->Outdated = {};
  if (referenceOf(Storage).hasDiverged()) {
    Past->Ahead = {};
  } else if (MappingRef Mapped =
                 Past->Ahead ? nullptr
                             : Device.Table.findByDevice(Storage.begin())) {
    watchDevice(Device);
    Past->Ahead = PageWatch(Mapped->Host);
  }
}

void checkMapped(const Mapping &Mapped, Range Part, bool Writes,
                 const abi::Statement &Access) {
  Block &Storage = *Mapped.Storage;
  History *Past = referenceOf(Storage).Past.get();
  if (!Past || !Past->Ahead)
    return;
  Range Offsets = Mapped.offsetsOf(Part);
  ReferenceCopy &Reference = referenceOf(Storage);
  if (Writes)
    return Past->HostStores.add(Offsets);
  if (equalBytes(Part.Begin, Reference.begin() + Offsets.Begin, Part.size()) ||
      (Part.size() <= 16 && Past->HostStores.has(Offsets.Begin)))
    return;
  Runs Newer = Reference.newerThanHost(Offsets);
  Newer.remove(Past->HostStores.runs(Offsets));
  Newer.remove(findDifferences(hostBase(Mapped), Reference.snapshot(), Newer,
                               *Storage.Spelling.Type));
  std::optional<uint64_t> First = firstValueByte(*Storage.Spelling.Type, Newer);
  if (!First)
    return;
  // One bug gives one finding, however many statements read its results.
  Past->Ahead = {};
  Finding Found = staleOnHost(
      Access, spellByte(Storage.Spelling, static_cast<int64_t>(*First)),
      Past->LastWriter);
  addHistory(Mapped, Found);
  std::string Section = Mapped.quote();
  std::erase(Section, '\'');
  Found.Notes.push_back(
      {Found.Where,
       fmt::format("add 'update self({})' before this line", Section)});
  report(Found);
}

void addHistory(const Mapping &Mapped, Finding &Found) {
  const History *Past = referenceOf(*Mapped.Storage).Past.get();
  Found.Notes.push_back({Mapped.MappedAt, Mapped.quote() + " was mapped here"});
  if (Past && !Past->LastMove.File.empty() &&
      (Past->LastMove.Line != Mapped.MappedAt.Line ||
       Past->LastMove.File != Mapped.MappedAt.File))
    Found.Notes.push_back({Past->LastMove, "it was last moved here"});
}

} // namespace acctwin::runtime
