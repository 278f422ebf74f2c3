// Words the `not-present` findings of directives.
#include "runtime/data/NotPresent.h"
#include "lib/session/Session.h"

#include <fmt/core.h>

namespace acctwin::runtime {

static Finding notPresent(const Place &Where, std::string_view Name,
                          std::string Text) {
  return {Where, FindingKind::NotPresent, std::string(Name), std::move(Text)};
}

static void adviseWidening(const Mapping &Mapped, Finding &Found) {
  Found.Notes.push_back(
      {Mapped.MappedAt,
       Mapped.quote() + " was mapped here; widen this clause" +
           Mapped.Storage->Spelling.adviseOnLength(Mapped.Host)});
  Found.Cure = {Remedy::Kind::Widen, Found.Where, Mapped.MappedAt,
                std::string(Mapped.Storage->Spelling.Name)};
}

Finding absentFinding(const Span &Data, const Place &Where) {
  Finding Found = notPresent(Where, Data.Spelling.Name,
                             Data.quote() + " is not present on the device");
  Found.Notes.push_back(
      {Where, "map it first, with 'copyin' or 'create' on a 'data' or 'enter "
              "data' directive" +
                  Data.Spelling.adviseOnLength(Data.Host)});
  return Found;
}

void failAbsent(const Span &Data, const Place &Where) {
  reportFatal(absentFinding(Data, Where));
}

Finding partlyPresentFinding(const Span &Data, const Mapping &Present,
                             const Place &Where) {
  Finding Found =
      notPresent(Where, Data.Spelling.Name,
                 Data.quote() + " is only partly present on the device");
  adviseWidening(Present, Found);
  return Found;
}

void failBeyondHost(const Span &Data, Address Unreadable, const Place &Where) {
  Finding Found =
      notPresent(Where, Data.Spelling.Name,
                 Data.quote() + " reaches beyond the host's memory");
  Found.Notes.push_back(
      {Where, fmt::format("its byte {} cannot be read; check the bounds, and "
                          "that the memory is allocated",
                          Unreadable - Data.Host.Begin)});
  reportFatal(Found);
}

void failOverrun(std::string_view Name, const Block &Storage,
                 const Mapping *Mapped, const Place &Where, uint64_t Launch) {
  Label Spelling = Storage.Spelling;
  if (!Name.empty() && Spelling.Name.empty())
    Spelling.Name = Name;
  std::string Section = Spelling.quote(Storage.memory());
  Finding Found = notPresent(Where, Name.empty() ? Spelling.Name : Name,
                             Name.empty() || Name == Spelling.Name
                                 ? "a region went outside " + Section +
                                       ", the part that is present"
                                 : "'" + std::string(Name) + "' went outside " +
                                       Section + ", the part that is present");
  Found.Launch = Launch;
  if (Mapped)
    adviseWidening(*Mapped, Found);
  reportFatal(Found);
}

} // namespace acctwin::runtime
