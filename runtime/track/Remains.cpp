// Host values that are known to be wrong, and stay so with no mapping.
#include "runtime/track/Remains.h"
#include "lib/session/Session.h"
#include "runtime/base/ByteSet.h"
#include "runtime/track/PageWatch.h"

#include <fmt/core.h>
#include <map>
#include <mutex>

namespace acctwin::runtime {
namespace {

struct Remains {
  Origin From;
  Address Base;
  Range Hull; ///< Offsets, as are the next two.
  Runs Bytes;
  ByteSet Overwritten;
  uint64_t Live; ///< No fewer than the bytes that are not overwritten.
  std::unique_ptr<std::byte[]> Values; ///< Of the hull.
  PageWatch Watch;

  Range offsetsOf(Range Host) const {
    Host = Host.intersect({Base + Hull.Begin, Base + Hull.End});
    return {Host.Begin - Base, Host.End - Base};
  }
  /// The bytes of \p Host that are still wrong.
  Runs within(Range Host) const;
};

Runs Remains::within(Range Host) const {
  Range Part = offsetsOf(Host);
  if (!Bytes.overlaps(Part))
    return {};
  Runs Result = Bytes.within(Part);
  Result.remove(Overwritten.runs(Part));
  Result.remove(findDifferences(Base, addressOf(Values.get()) - Hull.Begin,
                                Result, *From.Spelling.Type));
  return Result;
}

/// Keyed by the end of the hull. Those of one kind never overlap.
using Table = std::map<Address, Remains>;

struct Tables {
  std::mutex Mutex;
  std::map<FindingKind, Table> ByKind;
  std::atomic<bool> IsEmpty = true; ///< Can be read with no lock.
};

Tables &tables() {
  static auto &All = *new Tables;
  return All;
}

/// Calls \p Visit on each that overlaps \p Host, and ends it if told to.
void sift(Table &Of, Range Host, auto Visit) {
  for (auto It = Of.upper_bound(Host.Begin);
       It != Of.end() && It->second.Base + It->second.Hull.Begin < Host.End;)
    It = Visit(It->second) ? Of.erase(It) : std::next(It);
}

void siftAll(Range Host, auto Visit) {
  Tables &All = tables();
  if (All.IsEmpty)
    return;
  std::scoped_lock Lock(All.Mutex);
  bool IsEmpty = true;
  for (auto &[Kind, Of] : All.ByKind) {
    sift(Of, Host, Visit);
    IsEmpty &= Of.empty();
  }
  All.IsEmpty.store(IsEmpty, std::memory_order_relaxed);
}

Finding findingFor(const Origin &From, const Statement &Read,
                   const Spelling &Value) {
  const std::string &Name = Value.Variable;
  if (From.Kind == FindingKind::StaleOnHost) {
    Finding Found = staleOnHost(Read, Value, From.Cause);
    Found.Notes.push_back(
        {From.MappedAt,
         "it was mapped here, and left the device with no copy back; use "
         "'copy' or 'copyout' where its last reference ends"});
    return Found;
  }
  Finding Found{placeOf(Read), From.Kind, Name};
  if (From.Kind == FindingKind::Uninitialized) {
    Found.Text = fmt::format(
        "the host reads '{}' where nothing wrote it on the device", Name);
    Found.Notes = {
        {From.Cause, Value.Element + " was copied back here"},
        {From.MappedAt, "to keep the host's values there, use 'copy' here"}};
    return Found;
  }
  Found.Notes = {
      {Found.Where, fmt::format("the old value is read here: {}", Read.Text)},
      {From.Cause, fmt::format("add 'copy({})', or a 'reduction' if several "
                               "iterations set it",
                               Name)}};
  Found.Where = From.Cause;
  Found.Text = fmt::format("the region sets only its own copy of '{}', which "
                           "the host goes on to read",
                           Name);
  return Found;
}

} // namespace

Finding staleOnHost(const Statement &Read, const Spelling &Value,
                    const Place &Writer) {
  Finding Found{placeOf(Read), FindingKind::StaleOnHost, Value.Variable,
                fmt::format("the host reads '{}', which the device wrote and "
                            "never sent back",
                            Value.Variable)};
  Found.Notes.push_back(
      {Writer,
       fmt::format("{} is newer on the device; this region was the last "
                   "to write '{}'",
                   Value.Element, Value.Variable)});
  return Found;
}

void addRemains(Origin From, Address Base, const Runs &Bytes, Address Values) {
  if (Bytes.empty())
    return;
  Range Hull{Bytes.begin()->Begin, Bytes.end()[-1].End};
  Range Host{Base + Hull.Begin, Base + Hull.End};
  FindingKind Kind = From.Kind;
  Remains Added{std::move(From),
                Base,
                Hull,
                Bytes,
                {},
                Hull.size(),
                std::make_unique_for_overwrite<std::byte[]>(Hull.size()),
                PageWatch(Host)};
  Bytes.copy(addressOf(Added.Values.get()) - Hull.Begin, Values);
  std::scoped_lock Lock(tables().Mutex);
  Table &Of = tables().ByKind[Kind];
  sift(Of, Host, [](const Remains &) { return true; });
  Of.emplace(Host.End, std::move(Added));
  tables().IsEmpty = false;
}

void checkRemains(Range Part, const Statement &Access) {
  std::optional<Finding> Found;
  siftAll(Part, [&](const Remains &Each) {
    // Garbage may be moved about, as long as nothing is made of it.
    if (Found || (Each.From.Kind == FindingKind::Uninitialized &&
                  Access.Flags & Statement::Copies))
      return false;
    const Label &Data = Each.From.Spelling;
    if (auto First = firstValueByte(*Data.Type, Each.within(Part)))
      Found = findingFor(Each.From, Access,
                         spellByte(Data, static_cast<int64_t>(*First)));
    return Found.has_value();
  });
  if (Found)
    report(*Found);
}

void overwriteRemains(Range Part) {
  siftAll(Part, [&](Remains &Each) {
    Range Offsets = Each.offsetsOf(Part);
    if (Offsets == Each.Hull)
      return true;
    for (Range Run : Each.Overwritten.runs(Offsets))
      Each.Live += Run.size();
    Each.Overwritten.add(Offsets);
    Each.Live -= Offsets.size();
    return Each.Live == 0;
  });
}

void forgetRemains(Range Part) {
  siftAll(Part, [](const Remains &) { return true; });
}

std::optional<Dropped> findDropped(Range Part, Address Base) {
  std::optional<Dropped> Result;
  std::scoped_lock Lock(tables().Mutex);
  sift(tables().ByKind[FindingKind::StaleOnHost], Part,
       [&](const Remains &Each) {
         for (Range Run : Each.within(Part)) {
           if (!Result)
             Result = {{}, Each.From.Cause, Each.From.MappedAt};
           Result->Bytes.append(
               {Each.Base + Run.Begin - Base, Each.Base + Run.End - Base});
         }
         return false;
       });
  return Result;
}

} // namespace acctwin::runtime
