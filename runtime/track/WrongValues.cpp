// Words the findings that come from the ledger.
#include "runtime/track/WrongValues.h"
#include "lib/source/ArrayName.h"
#include "runtime/data/DataLog.h"
#include "runtime/site/Step.h"

#include <algorithm>
#include <fmt/core.h>

namespace acctwin::runtime {
namespace {

using Kind = Origin::Kind;

bool isKnown(const Place &Where) { return !Where.File.empty(); }
bool isSame(const Place &Left, const Place &Right) {
  return Left.File == Right.File && Left.Line == Right.Line;
}

std::string unquoted(std::string Text) {
  std::erase(Text, '\'');
  return Text;
}

std::optional<Spelling> firstValue(const Record &Marked, Range Part) {
  const Mark &Why = *Marked.Why;
  const Label &Data = Why.From->Spelling;
  std::optional<uint64_t> First = firstValueByte(
      *Data.Type, Runs(Marked.Bytes.intersect(Part).shifted(-Why.Base)));
  if (!First)
    return std::nullopt;
  return spellByte(Data, static_cast<int64_t>(*First));
}

void addHistory(const std::string &Section, const Place &MappedAt,
                const Place &LastMove, Finding &Found) {
  if (isKnown(MappedAt))
    Found.Notes.push_back({MappedAt, Section + " was mapped here"});
  if (isKnown(LastMove) && !isSame(LastMove, MappedAt))
    Found.Notes.push_back({LastMove, "it was last moved here"});
}

/// Builds the finding for one wrong value.
class Wording {
public:
  Wording(const Record &Marked, Spelling Value, const ValueUse &Use)
      : Now(Marked.Now), Why(*Marked.Why), From(*Why.From),
        Value(std::move(Value)), Use(Use),
        Section(From.Spelling.quote(From.Section)) {}

  Finding finding() &&;

private:
  void start(const Place &Where, FindingKind Kind, std::string Text) {
    Found = {Where, Kind, Value.Variable, std::move(Text)};
  }
  void note(const Place &Where, std::string Text) {
    if (isKnown(Where))
      Found.Notes.push_back({Where, std::move(Text)});
  }
  std::string_view reader() const {
    return Use.Reader == ValueUse::By::Host     ? "the host"
           : Use.Reader == ValueUse::By::Region ? "the region"
                                                : "a library";
  }
  void cure(Remedy::Kind What, const Place &Other = {}) {
    Found.Cure = {What, isKnown(Why.CopiedAt) ? Why.CopiedAt : Use.Where,
                  From.MappedAt, std::string(From.Spelling.Name), Other};
  }
  void noteUse() {
    note(Use.Where,
         fmt::format("{} reads {}: {}", reader(), Value.Element, Use.Source));
  }

  void neverSet();
  void lostWrite();
  void notFetchedOnHost();
  void notFetchedOnDevice();
  void notSent();

  State Now;
  const Mark &Why;
  const Origin &From;
  Spelling Value;
  const ValueUse &Use;
  std::string Section;
  Finding Found;
};

void Wording::neverSet() {
  start(Use.Directive, FindingKind::Uninitialized,
        fmt::format("{} reads '{}' where nothing wrote it on the device",
                    reader(), Value.Variable));
  cure(Remedy::Kind::CopyIn);
  bool OnHost = Use.Reader == ValueUse::By::Host;
  if (!OnHost)
    noteUse();
  note(Why.MovedAt,
       Value.Element + (OnHost ? " was copied back here"
                               : " was copied here, with no value"));
  note(From.MappedAt,
       isKnown(Why.MovedAt)
           ? "to keep the host's values there, use 'copy' here"
           : Section + " was mapped here with no values; to give it the "
                       "host's, use 'copyin' or 'copy'");
}

void Wording::lostWrite() {
  start(From.Writer, FindingKind::LostWrite,
        fmt::format("the region sets only its own copy of '{}', which {} "
                    "goes on to read",
                    Value.Variable,
                    Use.Reader == ValueUse::By::Region ? "another region"
                                                       : reader()));
  cure(Remedy::Kind::KeepResult);
  note(Use.Where, fmt::format("the old value is read here: {}", Use.Source));
  if (From.Spelling.Order != IndexOrder::Scalar)
    return note(From.Writer,
                fmt::format("take '{}' out of 'private'", Value.Variable));
  note(From.Writer,
       fmt::format(
           "add 'copy({})', or a 'reduction' if several iterations set it",
           Value.Variable));
}

void Wording::notFetchedOnHost() {
  std::string Here =
      From.Spelling.Order == IndexOrder::Scalar || isKnown(Why.CopiedAt)
          ? ""
          : source::otherNameOf(Value.Variable,
                                From.Spelling.InnerExtents.size() + 1,
                                Use.Where.File, Use.Source);
  start(Use.Directive, FindingKind::StaleOnHost,
        fmt::format(
            "the host reads '{}', which the device wrote{} and never sent back",
            Here.empty() ? Value.Variable : Here,
            Here.empty() ? "" : " as '" + Value.Variable + "'"));
  if (!Here.empty())
    Found.Variable = Here;
  note(From.Writer,
       fmt::format(
           "{} is newer on the device; this line was the last to write '{}'",
           Value.Element, Value.Variable));
  note(Why.CopiedAt, "the old value was copied here");
  explainIdleClause(From.Section.Begin, Towards::Host, Found);
  cure(Why.Newer == Fate::Dropped       ? Remedy::Kind::CopyBack
       : Why.Newer == Fate::Overwritten ? Remedy::Kind::SendLess
                                        : Remedy::Kind::Fetch,
       Why.LostAt);
  if (Why.Newer == Fate::Dropped)
    return note(From.MappedAt,
                "it was mapped here, and left the device with no copy back; "
                "use 'copy' or 'copyout' where its last reference ends");
  if (Why.Newer == Fate::Overwritten)
    return note(Why.LostAt,
                fmt::format("this sent the host's older values over the "
                            "results; to fetch them, use 'update self({})'",
                            unquoted(Section)));
  addHistory(Section, From.MappedAt, From.LastMove, Found);
  note(isKnown(Why.CopiedAt) ? Why.CopiedAt : Use.Where,
       fmt::format("add 'update self({})' before this line",
                   Here.empty() ? unquoted(Section) : Here));
}

void Wording::notFetchedOnDevice() {
  if (Why.Newer == Fate::Overwritten) {
    start(Use.Directive, FindingKind::StaleOnDevice,
          fmt::format("{} reads '{}', whose results a send overwrote with the "
                      "host's older values",
                      reader(), Value.Variable));
    noteUse();
    note(From.Writer, "the results were written here");
    note(Why.LostAt,
         fmt::format("they were overwritten here; {}send only what the host "
                     "changed, or add 'update self({})' before it changes any",
                     Why.Level == Severity::Warning
                         ? "unless that is meant as a restart, "
                         : "",
                     unquoted(Section)));
    cure(Remedy::Kind::SendLess, Why.LostAt);
    Found.Level = Why.Level;
    return;
  }
  bool IsRestart =
      Why.Newer == Fate::Dropped && isSame(Why.MovedAt, From.MappedAt);
  start(Why.MovedAt, FindingKind::StaleOnHost,
        fmt::format("the host sends '{}'{}, though the device wrote it and "
                    "never sent it back",
                    Value.Variable, IsRestart ? " afresh each time" : ""));
  Found.Level = IsRestart ? Severity::Warning : Why.Level;
  if (Why.Newer == Fate::Dropped)
    cure(Remedy::Kind::CopyBack, Why.LostAt);
  note(From.Writer, "this region wrote it");
  note(Why.CopiedAt, "the old value was copied here");
  if (Why.Newer == Fate::Dropped)
    note(From.MappedAt,
         fmt::format("its values were dropped here; {}use 'copy' or 'copyout', "
                     "or keep the data on the device",
                     IsRestart ? "unless that is meant as a restart, " : ""));
  else
    note(isKnown(Why.CopiedAt) ? Why.CopiedAt : Why.MovedAt,
         fmt::format("add 'update self({})' before this line",
                     unquoted(Section)));
  noteUse();
}

void Wording::notSent() {
  if (Why.Newer == Fate::Overwritten) {
    bool OnHost = Use.Reader == ValueUse::By::Host;
    start(OnHost ? Why.LostAt : Use.Directive, FindingKind::StaleOnDevice,
          fmt::format("'{}' is copied back over values that the host changed "
                      "and never sent",
                      Value.Variable));
    Found.Level = OnHost ? Why.Level : Severity::Error;
    cure(Remedy::Kind::SendFirst, Why.LostAt);
    Found.Cure.IsMixed = true;
    noteUse();
    note(Why.LostAt,
         fmt::format("add 'update device({})' after the host's change, or copy "
                     "back only what the device wrote",
                     unquoted(Section)));
    return;
  }
  bool IsCopy = isKnown(Why.MovedAt);
  start(
      IsCopy ? Why.MovedAt : Use.Directive, FindingKind::StaleOnDevice,
      fmt::format(
          "{} reads '{}' on the device, which the host changed and never sent",
          IsCopy ? "this copy" : reader(), Value.Variable));
  noteUse();
  addHistory(Section, From.MappedAt, {}, Found);
  note(Found.Where, fmt::format("add 'update device({})' before this line",
                                unquoted(Section)));
}

Finding Wording::finding() && {
  if (Now == State::Unset)
    neverSet();
  else if (From.What == Kind::OwnCopy)
    lostWrite();
  else if (From.What != Kind::NotFetched)
    notSent();
  else if (Use.Reader == ValueUse::By::Host)
    notFetchedOnHost();
  else
    notFetchedOnDevice();
  return std::move(Found);
}

std::string nameOf(const Block &Storage) {
  return spellByte({Storage.Spelling.Name}, 0).Variable;
}

} // namespace

std::optional<std::pair<Finding, const Record *>>
findWrongUse(std::span<const Record> Wrong, Range Part, const ValueUse &Use) {
  auto Next = std::ranges::upper_bound(
      Wrong, Part.Begin, {}, [](const Record &Each) { return Each.Bytes.End; });
  std::optional<std::pair<Finding, const Record *>> Result;
  for (; Next != Wrong.end() && Next->Bytes.Begin < Part.End; ++Next) {
    if (!isWrong(Next->Now) || Next->Why->From->IsReported ||
        (Use.OnlyMoves && Next->Now == State::Unset) ||
        (Result && Next->Why == Result->second->Why))
      continue;
    std::optional<Spelling> Value = firstValue(*Next, Part);
    if (!Value)
      continue;
    // A warning must not hide an error among the same bytes.
    Finding Found = Wording(*Next, std::move(*Value), Use).finding();
    if (Found.Level == Severity::Error)
      return std::pair(std::move(Found), &*Next);
    if (!Result)
      Result.emplace(std::move(Found), &*Next);
  }
  return Result;
}

std::optional<Finding> copyOfUnset(const Mapping &Mapped,
                                   std::span<const Record> Records) {
  for (const Record &Each : Records) {
    if (!isUnset(Each.Now) || isKnown(Each.Why->MovedAt))
      continue;
    const Label &Data = Mapped.Storage->Spelling;
    std::optional<uint64_t> First = firstValueByte(
        *Data.Type, Runs(Each.Bytes.shifted(-Mapped.Storage->begin())));
    if (!First)
      continue;
    Spelling Value = spellByte(Data, static_cast<int64_t>(*First));
    Finding Found{Step::current().Where, FindingKind::Uninitialized,
                  Value.Variable,
                  fmt::format("'{}' is copied back with values that nothing "
                              "wrote on the device, from {} on",
                              Value.Variable, Value.Element)};
    Found.Level = Severity::Warning;
    Found.Notes.push_back(
        {Mapped.MappedAt, "to keep the host's values there, use 'copy' here"});
    return Found;
  }
  return std::nullopt;
}

void adviseOnSending(const Mapping &Mapped, std::string_view Section,
                     Finding &Found) {
  const HostCopy &Host = trackedOf(*Mapped.Storage).hostCopyOf(Mapped);
  if (Host.Outlived) {
    Found.Text = fmt::format("the region reads '{}' from a mapping that an "
                             "earlier variable at its address left behind",
                             Found.Variable);
    for (Note &Each : endedHostNotes(Mapped, *Host.Outlived))
      Found.Notes.push_back(std::move(Each));
    return;
  }
  addHistory(Mapped.quote(), Mapped.MappedAt, Host.LastMove, Found);
  explainIdleClause(Mapped.Host.Begin, Towards::Device, Found);
  Found.Cure = {Remedy::Kind::Send, Found.Where, Mapped.MappedAt,
                std::string(Mapped.Storage->Spelling.Name)};
  Found.Cure.IsMixed = Host.MayBeBehind && !trackedOf(*Mapped.Storage)
                                                .bytesThat(isBehind, Host.Part)
                                                .contains(Host.Part);
  Found.Notes.push_back(
      {Found.Where, fmt::format("add 'update device({})' before this region",
                                Section.empty() ? unquoted(Mapped.quote())
                                                : std::string(Section))});
}

std::vector<Note> endedHostNotes(const Mapping &Mapped, const HostEnd &Ended) {
  std::string Cure =
      fmt::format("'exit data delete({})' before", unquoted(Mapped.quote()));
  if (!isKnown(Ended.Where))
    return {
        {Mapped.MappedAt, fmt::format("{} was mapped here, and freed while it "
                                      "was still mapped; add {} it is freed",
                                      Mapped.quote(), Cure)}};
  return {{Mapped.MappedAt, Mapped.quote() + " was mapped here"},
          {Ended.Where,
           fmt::format("its host memory {} here while it was still mapped; add "
                       "{} this line",
                       Ended.IsStack ? "left the stack" : "was freed", Cure)}};
}

Finding transferWithEndedHost(const Mapping &Mapped, const HostEnd &Ended,
                              std::string_view Action) {
  std::string Name = nameOf(*Mapped.Storage);
  Finding Found{
      Step::current().Where, FindingKind::NotPresent, Name,
      fmt::format("'{}' is {} host memory that {}", Name, Action,
                  Ended.IsStack ? "has left the stack" : "has been freed")};
  Found.Notes = endedHostNotes(Mapped, Ended);
  return Found;
}

Finding useOfRetired(const RetiredBlock &Gone, const Place &Where) {
  std::string Name = nameOf(*Gone.Storage);
  bool WasMapped = isKnown(Gone.MappedAt);
  Finding Found{Where.Line || !WasMapped ? Where : Gone.MappedAt,
                FindingKind::NotPresent, Name,
                fmt::format("the device address of '{}' is used after {}", Name,
                            WasMapped ? "its mapping ended" : "it was freed")};
  if (WasMapped)
    Found.Notes.push_back({Gone.MappedAt,
                           "it was mapped here; keep it mapped until its last "
                           "use, and wait for any request that uses it"});
  if (!isSame(Gone.EndedAt, Gone.MappedAt))
    Found.Notes.push_back({Gone.EndedAt, "its device memory was freed here"});
  return Found;
}

Finding hostUseOfDeviceAddress(const Block &Storage, Address At,
                               const Place &Where) {
  Spelling Value =
      spellByte(Storage.Spelling, static_cast<int64_t>(At - Storage.begin()));
  Finding Found{Where, FindingKind::NotPresent, Value.Variable,
                fmt::format("host code uses the device address of '{}', which "
                            "would crash on a GPU",
                            Value.Variable)};
  Found.Notes.push_back(
      {Where, fmt::format("reach {} in a compute region, or through 'update' "
                          "or 'acc_memcpy_from_device' and its kin",
                          Value.Element)});
  return Found;
}

} // namespace acctwin::runtime
