// A work array is dropped at the end of each call, and may differ from the
// host's in a great many runs. Those get one record until something reads them.
#include "runtime/track/Dropping.h"
#include "lib/compare/EqualPrefixes.h"
#include "runtime/site/Step.h"

namespace acctwin::runtime {

constexpr size_t MostRecords = 64;
constexpr uint64_t LeastDeferredBytes = 64 << 10;

/// Whether one record can stand for \p Dropped, which lies in \p Extent, and
/// for what the ledger has there. Adds what an earlier such record stood for.
static bool takeOverEarlier(DroppedResults &Dropped, Range Extent,
                            Address ValuesShift) {
  std::vector<Record> Earlier = ledger().records(Extent);
  if (Earlier.empty())
    return true;
  const MarkedValues *Held =
      Earlier[0].Why ? Earlier[0].Why->Held.get() : nullptr;
  if (Earlier.size() > 1 || !Held || Earlier[0].Why->From->IsReported)
    return false;
  Range Bytes = Earlier[0].Bytes;
  const void *Then = Held->Values.get() + (Bytes.Begin - Held->Memory.Begin);
  const void *Now = pointerTo(Bytes.Begin + ValuesShift);
  std::scoped_lock Lock(Held->Mutex);
  if (!Held->Only || (Then != Now && !areEqual(Then, Now, Bytes.size())))
    return false;
  const DroppedResults &Old = *Held->Only;
  bool IsRewritten = Old.Type && Dropped.Type && Old.Memory == Dropped.Memory &&
                     Old.HashOfUnset == Dropped.HashOfUnset;
  Dropped.Known.add((IsRewritten ? Old.Known : Old.find()).within(Bytes));
  return true;
}

/// Whether all of the block is results, wherever it differs from the snapshot.
static bool isPlainWorkArray(TrackedBlock &Tracked, const HostCopy &Host) {
  const Block &Storage = Tracked.Storage;
  return Host.IsWorkArray && Host.Part == Tracked.whole() && !Storage.Exposed &&
         Storage.size() >= LeastDeferredBytes &&
         (Tracked.Standing || Tracked.isClear());
}

void dropResults(TrackedBlock &Tracked, HostCopy &Host) {
  // The host may have freed its memory unseen, so only the snapshot is read.
  if (!Host.Stores.empty())
    Tracked.recall();
  Tracked.enterStores(Host, Host.Part);
  if (Tracked.HadUnseenResults && Tracked.mayHaveUnseenWrites())
    Tracked.follow(Host.Part);
  const ReferenceCopy &Reference = Tracked.Reference;
  Passage Way{.How = Passage::Kind::Stay,
              .Where = Step::current().Where,
              .Newer = Fate::Dropped,
              .ValuesShift = Reference.snapshot() - Host.Base,
              .Buffer = Host.memory().Begin};
  auto CarryAsOne = [&](DroppedResults Dropped, Range Extent) {
    if (!takeOverEarlier(Dropped, Extent, *Way.ValuesShift))
      return false;
    Way.Only = std::make_shared<DroppedResults>(std::move(Dropped));
    Record One{Extent, State::Behind, Tracked.behindMark(Host)};
    ledger().carry({&One, 1}, Way);
    return true;
  };
  TrackedBlock::forgetResults(Host, Host.Part);
  if (isPlainWorkArray(Tracked, Host) &&
      CarryAsOne({{},
                  Tracked.Storage.Spelling.Type,
                  Host.memory(),
                  Reference.shareValues(),
                  Reference.shareSnapshot(),
                  Tracked.Standing ? Tracked.Standing->hash() : 0},
                 Host.memory()))
    return;
  Runs Dropped = Tracked.findResults(Host, Host.Part);
  Dropped.shift(Host.Base);
  if (Dropped.size() > MostRecords && CarryAsOne({Dropped}, Dropped.extent()))
    return;
  std::vector<Record> Records;
  for (Range Run : Dropped)
    Records.push_back({Run, State::Behind, Tracked.behindMark(Host)});
  ledger().carry(Records, Way);
}

} // namespace acctwin::runtime
