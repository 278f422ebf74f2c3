// Keeps records for ranges of bytes, and steps them through the transitions.
#include "runtime/ledger/Ledger.h"
#include <utility>

namespace acctwin::runtime {

Ledger &ledger() {
  static auto &Only = *new Ledger;
  return Only;
}

/// Returns the first entry that ends after \p Point, which none now straddles.
Ledger::Table::iterator Ledger::splitAt(Address Point) {
  auto It = ByEnd.upper_bound(Point);
  if (It != ByEnd.end() && It->second.Begin < Point) {
    ByEnd.emplace_hint(It, Point, It->second);
    It->second.Begin = Point;
  }
  return It;
}

/// \p Bytes have no record, and lie just before \p Next, which stays valid.
void Ledger::insert(Table::iterator Next, Range Bytes, State Now,
                    const MarkRef &Why) {
  if (Bytes.empty() || Now == State::Current)
    return;
  Version.fetch_add(1, std::memory_order_release);
  Entry Added{Bytes.Begin, Now, isWrong(Now) ? Why : nullptr};
  if (auto Last = Next == ByEnd.begin() ? ByEnd.end() : std::prev(Next);
      Last != ByEnd.end() && Last->first == Bytes.Begin &&
      Last->second.Now == Now && Last->second.Why == Added.Why) {
    Added.Begin = Last->second.Begin;
    ByEnd.erase(Last);
  }
  ByEnd.emplace_hint(Next, Bytes.End, std::move(Added));
}

void Ledger::change(Event Seen, Range Bytes, const MarkRef &Why) {
  auto It = splitAt(Bytes.Begin);
  Address Done = Bytes.Begin;
  State OfGaps = nextState(State::Current, Seen);
  while (It != ByEnd.end() && It->second.Begin < Bytes.End) {
    Entry Old = It->second;
    Range Own = Bytes.intersect({Old.Begin, It->first});
    if (It->first > Bytes.End)
      It->second.Begin = Bytes.End;
    else
      It = ByEnd.erase(It);
    insert(It, {Done, Own.Begin}, OfGaps, Why);
    insert(It, Own, nextState(Old.Now, Seen), Why ? Why : Old.Why);
    Done = Own.End;
  }
  insert(It, {Done, Bytes.End}, OfGaps, Why);
}

void Ledger::apply(Event Seen, Address Base, const Runs &Bytes,
                   const MarkRef &Why) {
  if (Bytes.empty())
    return;
  std::scoped_lock Lock(Mutex);
  for (Range Run : Bytes)
    change(Seen, Run.shifted(Base), Why);
}

void Ledger::apply(Event Seen, Range Bytes, const MarkRef &Why) {
  if (Bytes.empty())
    return;
  std::scoped_lock Lock(Mutex);
  change(Seen, Bytes, Why);
}

static std::shared_ptr<const MarkedValues>
keepValues(std::span<const Record> Moved, const Passage &Way) {
  if (!Way.ValuesShift)
    return nullptr;
  Range Hull{Moved.front().Bytes.Begin, Moved.back().Bytes.End};
  Range Memory = Hull.shifted(Way.Shift);
  Range Object{Way.Buffer.value_or(Memory.Begin), Memory.End};
  std::shared_ptr<const std::byte> Values =
      Way.Only ? Way.Only->Older : nullptr;
  if (!Values) {
    auto Copy = std::make_shared_for_overwrite<std::byte[]>(Hull.size());
    for (const Record &Each : Moved)
      copyBytes(addressOf(Copy.get()) + (Each.Bytes.Begin - Hull.Begin),
                Each.Bytes.Begin + *Way.ValuesShift, Each.Bytes.size());
    Values = {Copy, Copy.get()};
  }
  return std::make_shared<MarkedValues>(
      Memory, std::move(Values), PageWatch(Memory), Object,
      PageWatch(Object, PageWatch::For::Lifetime), Way.Only);
}

static Mark markOfCopy(const Record &Source, const Passage &Way) {
  Mark Result = *Source.Why;
  Result.Base += Way.Shift;
  if (Source.Now == State::Behind) {
    Result.Newer = Way.Newer;
    Result.LostAt = Way.Where;
    Result.Level = Way.Level;
  }
  if (Way.How == Passage::Kind::Transfer)
    Result.MovedAt = Way.Where;
  else if (Way.How == Passage::Kind::Copy && Result.CopiedAt.File.empty())
    Result.CopiedAt = Way.Where;
  return Result;
}

void Ledger::carry(std::span<const Record> Moved, const Passage &Way) {
  if (Moved.empty())
    return;
  std::shared_ptr<const MarkedValues> Held = keepValues(Moved, Way);
  Event Seen =
      Way.How == Passage::Kind::Stay ? Event::PeerLost : Event::CopyOut;
  std::map<std::pair<const Mark *, State>, MarkRef> Made;
  std::scoped_lock Lock(Mutex);
  for (const Record &Each : Moved) {
    Range Bytes = Each.Bytes.shifted(Way.Shift);
    change(Event::Write, Bytes, nullptr);
    State Next = nextState(Each.Now, Seen);
    if (Next == State::Current)
      continue;
    MarkRef &Why = Made[{Each.Why.get(), Each.Now}];
    if (!Why) {
      auto Added = std::make_shared<Mark>(markOfCopy(Each, Way));
      Added->Held = Held;
      Why = std::move(Added);
    }
    insert(ByEnd.upper_bound(Bytes.Begin), Bytes, Next, Why);
  }
}

void Ledger::sharpen(Range Within) {
  for (const Record &Found : records(Within)) {
    if (!Found.Why || !Found.Why->Held)
      continue;
    const MarkedValues &Held = *Found.Why->Held;
    std::scoped_lock Lock(Held.Mutex);
    if (!Held.Only)
      continue;
    Runs Gaps;
    forEach(Held.Memory, [&](Range Bytes, State, const MarkRef &Why) {
      if (Why == Found.Why)
        Gaps.append(Bytes);
    });
    Gaps.remove(std::exchange(Held.Only, {})->find());
    apply(Event::Write, 0, Gaps);
  }
}

std::vector<Record> Ledger::records(Range Within) const {
  std::vector<Record> Result;
  forEach(Within, [&](Range Bytes, State Now, const MarkRef &Why) {
    Result.push_back({Bytes, Now, Why});
  });
  return Result;
}

MarkRef Ledger::firstMarkFrom(Address Point) const {
  std::scoped_lock Lock(Mutex);
  auto Next = ByEnd.upper_bound(Point);
  return Next == ByEnd.end() ? nullptr : Next->second.Why;
}

bool Ledger::isClear(Range Within) const {
  struct Gap {
    const Ledger *Of;
    uint64_t Version;
    Range Bytes;
  };
  static thread_local Gap Known;
  if (Known.Of == this &&
      Known.Version == Version.load(std::memory_order_acquire) &&
      Known.Bytes.contains(Within))
    return true;
  std::scoped_lock Lock(Mutex);
  auto Next = ByEnd.upper_bound(Within.Begin);
  Range Clear{Next == ByEnd.begin() ? 0 : std::prev(Next)->first,
              Next == ByEnd.end() ? UINT64_MAX : Next->second.Begin};
  Known = {this, Version, Clear};
  return Within.empty() || Clear.contains(Within);
}

} // namespace acctwin::runtime
