// Matches each call with its record, and streams the record past the data.
#include "lib/session/GoldenComparison.h"

#include "lib/session/Session.h"
#include "lib/session/ValueCheck.h"

#include <fmt/core.h>
#include <utility>

namespace acctwin {

using namespace golden;

GoldenComparison::GoldenComparison(std::string Path, Origin ThisRun)
    : Source(std::move(Path)), Records(Source), ThisRun(std::move(ThisRun)) {
  Source.requireWhole();
  // Each block is checked before use anyway. This pass keeps a file that is
  // damaged further on from changing the program at all.
  if (options().Patch || options().PatchAll)
    Source.verify();
}

void GoldenComparison::explain(Finding &Found, RecordKind Kind) {
  Found.IsGolden = true;
  // The notes belong to the first finding that the user sees.
  if (isSuppressed(Found))
    return;
  if (Kind == RecordKind::Region && !std::exchange(RegionDiffered, true))
    Found.Notes.push_back(
        {Found.Where, "this is the first region that differs; later regions "
                      "may only inherit the difference"});
  if (std::exchange(ShowedOrigin, true))
    return;
  // Damage anywhere in the file outranks a finding, which `stop` would make
  // the last word.
  Source.verify();
  Found.Notes.push_back(
      {Found.Where, fmt::format("golden file '{}' came from {}", Source.path(),
                                Source.origin().inOneLine())});
  Found.Notes.push_back({Found.Where, "this run has " + ThisRun.inOneLine()});
}

void GoldenComparison::reportStructure(Finding Found, RecordKind Kind) {
  explain(Found, Kind);
  report(Found);
}

/// Release 0.1 recorded a struct of over a million fields as plain bytes.
static void restoreType(Record &Expected, const Record &Actual,
                        const ElementType &Type) {
  if (Type.leaves().size() > size_t{1} << 20 &&
      Expected.TypeJson == scalarType(ScalarKind::Byte).json() &&
      Expected.bytes() == Actual.bytes()) {
    Expected.TypeJson = Actual.TypeJson;
    Expected.ElementSize = Actual.ElementSize;
    Expected.Count = Actual.Count;
  }
}

static Record withType(Record Head, const ElementType &Type) {
  Head.TypeJson = Type.json();
  return Head;
}

CheckOutcome GoldenComparison::check(const Record &Actual, const Variable &What,
                                     void *Data, const Changes *Made) {
  CheckedAny = true;
  if (Actual.Kind == RecordKind::Region)
    RegionSeries.insert(Actual.series());
  std::optional<Record> Expected = Records.take(Actual.key());
  if (Expected && Expected->Count == 0 && Made && Made->Before)
    Expected.reset();
  const ElementType *Type = What.Type;
  CheckOutcome Outcome;
  std::optional<Finding> Found;
  if (Expected) {
    restoreType(*Expected, Actual, *Type);
    // The file may have only some members.
    if (Made && Expected->TypeJson != Actual.TypeJson)
      Type = &withOnly(*Type, membersOf(Source.typeOf(*Expected)));
    Found = Type == What.Type
                ? checkStructure(*Expected, Actual, Names)
                : checkStructure(*Expected, withType(Actual, *Type), Names);
  } else if (!Made || !Made->Before) {
    Found = surplusRecord(Actual, Names);
  }
  if (Found) {
    reportStructure(std::move(*Found), Actual.Kind);
    return {.BytesDiffer = true, .Failed = true};
  }
  if (Expected)
    Outcome = compareValues(*Expected, Actual, *Type, Data);
  if (!Made || !Made->Before)
    return Outcome;

  MemberSet Unrecorded = Made->Members;
  if (Expected)
    for (const std::string &Recorded : membersOf(*Type))
      Unrecorded.erase(Recorded);
  if (Unrecorded.empty())
    return Outcome;
  Variable Rest = What;
  Rest.Type = &withOnly(*What.Type, Unrecorded);
  CheckOutcome More = requireUnchanged(Rest, Made->Before, Data);
  return {Outcome.BytesDiffer || More.BytesDiffer,
          Outcome.Failed || More.Failed, Outcome.Patched || More.Patched};
}

CheckOutcome GoldenComparison::requireUnchanged(const Variable &What,
                                                const void *Before,
                                                void *Data) {
  return checkValues(
      What, Before, Data, {"before", "after"}, [&](Finding &Found) {
        if (Found.Kind == FindingKind::Mismatch) {
          Found.Kind = FindingKind::GoldenStructure;
          Found.Text =
              fmt::format("the region changed '{}', but the golden file "
                          "has no record that it did",
                          Found.Variable);
        }
        explain(Found, RecordKind::Region);
      });
}

CheckOutcome GoldenComparison::compareValues(const Record &Expected,
                                             const Record &Actual,
                                             const ElementType &Type,
                                             void *Data) {
  auto Explain = [&](Finding &Found) {
    if (Expected.File != Actual.File || Expected.Line != Actual.Line)
      Found.Notes.push_back(
          {Expected.place(),
           fmt::format("record {} was made here", Expected.Number)});
    explain(Found, Actual.Kind);
  };
  ValueCheck Check(Actual.variable(Type));
  if (Check.needsScale()) {
    Reader::ValueStream Values(Source, Expected);
    for (auto Piece = Values.next(); !Piece.empty(); Piece = Values.next())
      Check.measure(Piece.data(), Piece.size() / Expected.ElementSize);
  }
  Reader::ValueStream Values(Source, Expected);
  char *Next = static_cast<char *>(Data);
  for (auto Piece = Values.next(); !Piece.empty(); Piece = Values.next()) {
    Check.compare(Piece.data(), Next, Piece.size() / Expected.ElementSize);
    Next += Piece.size();
  }
  return Check.finish(Explain);
}

/// Whether this run's options ask for \p Expected to be checked.
bool GoldenComparison::isWanted(const Record &Expected) const {
  if (Expected.Kind != RecordKind::Region)
    return true;
  // A region that has moved may no longer match `only` by its recorded place.
  return options().Regions && options().selectsLaunch(Expected.Launch) &&
         (RegionSeries.contains(Expected.series()) ||
          options().selectsRegion(Expected.place()));
}

void GoldenComparison::finish() {
  MissingRecords Missing;
  uint64_t Unwanted = 0;
  Records.takeRest([&](const Record &Expected) {
    if (isWanted(Expected))
      Missing.add(Expected);
    else
      ++Unwanted;
  });
  // No run may pass against a damaged file, whatever it left unread.
  if (Unwanted > 0 && !ShowedOrigin)
    Source.verify();

  std::vector<Finding> Findings = Missing.findings(Names);
  for (Finding &Found : Findings)
    reportStructure(std::move(Found), RecordKind::Named);
  if (Unwanted > 0 && !options().Regions)
    warn(fmt::format("'{}' has {} records of regions, which were not checked; "
                     "add the option 'regions'",
                     Source.path(), Unwanted));
  else if (!CheckedAny && Findings.empty() && ThisRun.Ranks == 1)
    warn(fmt::format("nothing was checked against '{}'", Source.path()));
}

} // namespace acctwin
