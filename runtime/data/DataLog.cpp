// Words the lines of `datalog`, and remembers the clauses that moved nothing.
#include "runtime/data/DataLog.h"
#include "lib/session/Session.h"
#include "runtime/site/Places.h"

#include <fmt/core.h>

namespace acctwin::runtime {
namespace {

/// A clause that asked for a copy, which the reference counts ruled out.
struct IdleClause {
  Place Where;
  ClauseKind Kind;
  Place MappedAt;
};

/// Outlives a mapping, as the stale read may.
struct IdleClauses {
  std::mutex Mutex;
  std::map<std::pair<Address, Towards>, IdleClause> Latest;

  static IdleClauses &get() {
    static auto &Only = *new IdleClauses;
    return Only;
  }
};

void setIdle(const Place &Where, const Request &Asked, const Mapping &Mapped,
             Towards Way, bool IsIdle) {
  if (!findsCauses())
    return;
  IdleClauses &All = IdleClauses::get();
  std::scoped_lock Lock(All.Mutex);
  if (IsIdle)
    All.Latest[{Mapped.Host.Begin, Way}] = {Where, Asked.Kind, Mapped.MappedAt};
  else
    All.Latest.erase({Mapped.Host.Begin, Way});
}

std::string spell(const Place &Where) {
  return Where.Line ? fmt::format("{}:{}", Where.File, Where.Line)
                    : std::string(Where.File);
}

std::string references(const Mapping &Mapped) {
  if (Mapped.Lives != Lifetime::Counted)
    return Mapped.Lives == Lifetime::Declared ? "held by 'declare'"
                                              : "held by acc_map_data";
  return fmt::format("references: {} structured, {} dynamic",
                     Mapped.StructuredCount, Mapped.DynamicCount);
}

void log(const Place &Where, const Request &Asked, const Mapping &Mapped,
         uint64_t Size, std::string_view Action) {
  if (!options().DataLog)
    return;
  std::string Name =
      Asked.Data.Spelling.Name.empty() && !Mapped.Storage->Spelling.Name.empty()
          ? Mapped.quote()
          : Asked.Data.quote();
  printNote(Where, fmt::format("datalog: {} {} ({} bytes; {})", Name, Action,
                               Size, references(Mapped)));
}

} // namespace

void logEntry(const Place &Where, const Request &Asked, const Mapping &Mapped,
              bool IsNew) {
  bool Sends = Asked.copiesIn() && (IsNew || Asked.Given.AlwaysIn);
  if (IsNew)
    setIdle(Where, Asked, Mapped, Towards::Host, false);
  if (IsNew || Asked.copiesIn())
    setIdle(Where, Asked, Mapped, Towards::Device, !IsNew && !Sends);
  log(Where, Asked, Mapped, Asked.Data.Host.size(),
      IsNew   ? (Sends ? "is mapped and sent" : "is mapped, and not sent")
      : Sends ? "is already present, and is sent"
      : Asked.copiesIn() ? "is already present, so nothing is sent"
                         : "is already present");
}

void logExit(const Place &Where, const Request &Asked, const Mapping &Mapped,
             bool IsLast) {
  bool Fetches = Asked.copiesOut() && (IsLast || Asked.Given.AlwaysOut);
  if (Asked.copiesOut())
    setIdle(Where, Asked, Mapped, Towards::Host, !Fetches);
  if (IsLast)
    setIdle(Where, Asked, Mapped, Towards::Device, false);
  log(Where, Asked, Mapped, Asked.Data.Host.size(),
      IsLast              ? (Fetches ? "is copied back and unmapped"
                                     : "is unmapped, and not copied back")
      : Fetches           ? "stays present, and is copied back"
      : Asked.copiesOut() ? "stays present, so nothing is copied back"
                          : "stays present");
}

void logUpdate(const Place &Where, const Request &Asked, const Mapping &Mapped,
               Range Part) {
  bool Sends = Asked.Kind == ClauseKind::ToDevice;
  setIdle(Where, Asked, Mapped, Sends ? Towards::Device : Towards::Host, false);
  log(Where, Asked, Mapped, Part.size(), Sends ? "is sent" : "is copied back");
}

void logAbsent(const Place &Where, const Request &Asked) {
  if (options().DataLog && !Asked.Data.Host.empty())
    printNote(Where, fmt::format("datalog: {} is not present, so nothing is "
                                 "done ({} bytes)",
                                 Asked.Data.quote(), Asked.Data.Host.size()));
}

void logRoutine(const Place &Where, const Block &Storage,
                std::string_view Action, uint64_t Size) {
  if (options().DataLog)
    printNote(Where, fmt::format("datalog: {} {} ({} bytes)",
                                 Storage.Spelling.quote(Storage.memory()),
                                 Action, Size));
}

void explainIdleClause(Address Begin, Towards Way, Finding &Found) {
  IdleClauses &All = IdleClauses::get();
  std::scoped_lock Lock(All.Mutex);
  auto Known = All.Latest.find({Begin, Way});
  if (Known == All.Latest.end())
    return;
  const IdleClause &Idle = Known->second;
  Found.Notes.push_back(
      {Idle.Where,
       fmt::format(Way == Towards::Device
                       ? fmt::runtime("this '{}' sent nothing, as the data was "
                                      "already present from {}")
                       : fmt::runtime("this '{}' copied nothing back, as the "
                                      "mapping from {} had other references"),
                   abi::spell(Idle.Kind), spell(Idle.MappedAt))});
}

} // namespace acctwin::runtime
