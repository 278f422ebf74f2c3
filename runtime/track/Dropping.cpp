// A work array is dropped at the end of each call, and may differ from the
// host's in a great many runs. Those get one record until something reads them.
#include "runtime/track/Dropping.h"
#include "lib/compare/EqualPrefixes.h"
#include "runtime/site/Step.h"

namespace acctwin::runtime {

constexpr size_t MostRecords = 64;

/// Whether one record can stand for \p Dropped, and for what the ledger has
/// there. Adds to \p Dropped what an earlier such record stood for.
static bool takeOverEarlier(Runs &Dropped, Address ValuesShift) {
  std::vector<Record> Earlier = ledger().records(Dropped.extent());
  if (Earlier.empty())
    return true;
  const MarkedValues *Held =
      Earlier[0].Why ? Earlier[0].Why->Held.get() : nullptr;
  if (Earlier.size() > 1 || !Held || Earlier[0].Why->From->IsReported)
    return false;
  Range Bytes = Earlier[0].Bytes;
  std::scoped_lock Lock(Held->Mutex);
  if (Held->Only.empty() ||
      !areEqual(Held->Values.get() + (Bytes.Begin - Held->Memory.Begin),
                pointerTo(Bytes.Begin + ValuesShift), Bytes.size()))
    return false;
  Dropped.add(Held->Only.within(Bytes));
  return true;
}

void dropResults(TrackedBlock &Tracked, HostCopy &Host) {
  // The host may have freed its memory unseen, so only the snapshot is read.
  if (!Host.Stores.empty())
    Tracked.recall();
  Tracked.enterStores(Host, Host.Part);
  if (Tracked.HadUnseenResults && Tracked.mayHaveUnseenWrites())
    Tracked.follow(Host.Part);
  Runs Dropped = Tracked.findResults(Host, Host.Part);
  if (Dropped.empty())
    return;
  Dropped.shift(Host.Base);
  Passage Way{.How = Passage::Kind::Stay,
              .Where = Step::current().Where,
              .Newer = Fate::Dropped,
              .ValuesShift = Tracked.Reference.snapshot() - Host.Base,
              .Buffer = Host.memory().Begin};
  const MarkRef &Why = Tracked.behindMark(Host);
  std::vector<Record> Records;
  if (Dropped.size() > MostRecords &&
      takeOverEarlier(Dropped, *Way.ValuesShift)) {
    Records.push_back({Dropped.extent(), State::Behind, Why});
    Way.Only = &Dropped;
  } else {
    for (Range Run : Dropped)
      Records.push_back({Run, State::Behind, Why});
  }
  ledger().carry(Records, Way);
}

} // namespace acctwin::runtime
