// The last rank to end gives every rank's file its name, or none.
#include "lib/session/GoldenRecording.h"

#include "lib/base/Error.h"
#include "lib/golden/InputFile.h"
#include "lib/golden/Reader.h"
#include "lib/report/Reporter.h"
#include "lib/report/TextFormat.h"
#include "lib/session/GoldenPath.h"
#include "lib/session/ValueCheck.h"

#include <fmt/core.h>
#include <unistd.h>

namespace acctwin {

using namespace golden;

/// 0 unless \p Path is a whole golden file.
static uint64_t recordsIn(const std::string &Path) {
  try {
    return Reader(Path).requireWhole();
  } catch (const Error &) {
    return 0;
  }
}

/// Why this process's own records cannot be trusted; empty if they can.
static std::string_view ownFault(Ending How) {
  if (How != Ending::Success)
    return "the program's exit status is not 0";
  return sessionReporter().hasFailed() ? "the run did not pass its checks" : "";
}

GoldenRecording::GoldenRecording() { joinJob(); }

bool GoldenRecording::joinJob() {
  if (!ranksShareNames())
    return false;
  // The program may yet make the files' folder, or move to it.
  if (!Job || Job->token().empty()) {
    std::error_code Ignored;
    std::filesystem::path First =
        std::filesystem::absolute(goldenPathOf(0), Ignored);
    Job.emplace(First.parent_path() /
                    ("." + First.filename().string() + ".jobs"),
                ownRank(), options().Create ? "create" : "first run");
  }
  return HasJoined = Job->join();
}

void GoldenRecording::open(Origin ThisRun) {
  joinJob();
  std::string Name = ownRank().Job;
  if (Name.empty() && Job)
    Name = Job->token();
  if (!options().Create)
    requireNoEarlierSet(Name);
  ThisRun.add("job", Name);
  Path = goldenPath();
  File.emplace(Path, ThisRun, options().Compression);
}

void GoldenRecording::add(const Record &Head, const Variable &What,
                          const void *Data) {
  File->add(Head, *What.Type, Data);
  if (options().Verbose)
    sessionReporter().printNote(
        What.Where,
        fmt::format("recorded '{}': {} of {}", What.Name,
                    text::counted(What.Count, "element"), What.Type->name()),
        What.Launch);
}

void GoldenRecording::add(Record Head, Variable What, const void *Data,
                          const MemberSet &Members) {
  if (Members.empty())
    Head.Count = What.Count = 0;
  else
    What.Type = &withOnly(*What.Type, Members);
  Head.TypeJson = What.Type->json();
  add(Head, What, Data);
}

bool GoldenRecording::needsEmptyFile(Ending How) const {
  // Often only some ranks record, and the others' empty files say so.
  return Job ? !Job->isTakenByAnother()
             : How == Ending::Success || isTaken(goldenPath());
}

void GoldenRecording::abandon(std::string_view Why) const {
  const PendingFile &Written = File->file();
  if (Written.partialPath().empty())
    return;
  std::string Text =
      fmt::format("{}, so '{}' is {}", Why, Path,
                  isTaken(Written.targetPath()) ? "unchanged" : "not written");
  if (File->records())
    Text += "; this run's records are in '" + Written.partialPath() + "'";
  warnAloud(Text);
}

std::string GoldenRecording::whyUntrusted(const JobResults &Results) const {
  uint64_t Records = 0;
  for (const auto &[Rank, Result] : Results) {
    if (Result.Ended != RankResult::State::Good)
      return fmt::format("rank {} {}", Rank,
                         Result.Ended == RankResult::State::Failed
                             ? "failed"
                             : "did not finish");
    Records += Result.Records;
  }
  if (Records == 0 && std::ranges::any_of(Results, [](const auto &Each) {
        return !isGoldenFile(Each.second.Target)
                   ? isTaken(Each.second.Target)
                   : recordsIn(Each.second.Target) > 0;
      }))
    return "nothing was recorded";
  // A rank that is not in the roster and has no file here may well be writing
  // to another node's disk.
  uint64_t Known = std::max(ownRank().Count, Results.rbegin()->first + 1);
  for (uint64_t Rank = 0;
       Job &&
       (Rank < Known || (!ownRank().Count && isTaken(goldenPathOf(Rank))));
       ++Rank)
    if (!Results.contains(Rank) && isTaken(goldenPathOf(Rank)))
      return fmt::format("rank {} has not started, and '{}' is from an earlier "
                         "job",
                         Rank, goldenPathOf(Rank));
  return {};
}

void GoldenRecording::place(const JobResults &Results) const {
  uint64_t Records = 0, Files = 0, Shorter = 0;
  std::string Name;
  // Two ranks may both be last, and a rank that starts late is last again.
  for (const auto &[Rank, Result] : Results) {
    if (Result.Partial.empty() || (HasJoined && !Job->claim(Rank)))
      continue;
    std::string Kept = placeFile(Result.Partial, Result.Target);
    Records += Result.Records;
    if (Files++ == 0)
      Name = Result.Name;
    if (!Kept.empty() && !isGoldenFile(Kept))
      warnAloud(fmt::format("'{}' was not a golden file, and is kept as '{}'",
                            Result.Name, Kept));
    else if (uint64_t Earlier = Kept.empty() ? 0 : recordsIn(Kept);
             Earlier > Result.Records && Shorter++ == 0)
      warnAloud(fmt::format(
          "'{}' now has {}, where it had {}; the earlier file is kept as '{}'",
          Result.Name, text::counted(Result.Records, "record"), Earlier, Kept));
  }
  if (Shorter > 1)
    warnAloud(fmt::format("{} ranks have fewer records than before", Shorter));
  if (Files == 0)
    return;
  std::string Done =
      fmt::format("wrote {} to '{}'", text::counted(Records, "record"), Name);
  if (Files > 1)
    Done += " and " + text::counted(Files - 1, "other file");
  setSummaryLine("golden file", Done);
  // A mistyped path must not pass for a check that went well.
  if (!options().Create)
    warnAloud("there was no golden file to check against, so this run " + Done);
  else if (Records == 0 && Files == ownRank().Count)
    warnAloud("nothing was recorded, so this run " + Done);
}

void GoldenRecording::finish(Ending How) {
  File->finish();
  const PendingFile &Written = File->file();
  std::string_view Fault = ownFault(How);
  RankResult Own{
      Fault.empty() ? RankResult::State::Good : RankResult::State::Failed,
      File->records(), Path, Written.partialPath(), Written.targetPath()};
  if (HasJoined && !Job->leave(Own))
    throw Error(fmt::format("cannot tell the job's other ranks that this one "
                            "has ended; its records are in '{}'",
                            Own.Partial));
  std::optional<JobResults> Results =
      HasJoined ? Job->results() : JobResults{{ownRank().Index, Own}};
  if (!Fault.empty())
    abandon(Fault);
  if (!Results)
    return;

  std::string Why = whyUntrusted(*Results);
  if (Why.empty()) {
    place(*Results);
  } else {
    if (Fault.empty())
      abandon(Why);
    if (!Job || Results->size() == ownRank().Count)
      for (const auto &[Rank, Result] : *Results)
        if (Result.Records == 0)
          unlink(Result.Partial.c_str());
  }
  if (HasJoined)
    Job->tidy(*Results);
}

} // namespace acctwin
