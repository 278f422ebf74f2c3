// Opens the process's golden file at the first call, and closes it at exit.
#include "lib/session/GoldenCheck.h"

#include "lib/base/Error.h"
#include "lib/golden/Writer.h"
#include "lib/report/Reporter.h"
#include "lib/report/TextFormat.h"
#include "lib/session/GoldenComparison.h"
#include "lib/session/GoldenPath.h"
#include "lib/session/GoldenRun.h"
#include "lib/session/Session.h"
#include "lib/session/ValueCheck.h"

#include <atomic>
#include <cerrno>
#include <fmt/core.h>
#include <mutex>

namespace acctwin {

using namespace golden;

namespace {

/// A thread. The system reuses the id of one that has ended, so the id alone
/// would make a refusal depend on timing.
struct Caller {
  std::thread::id Id;
  uint64_t Serial = 0;

  bool operator==(const Caller &) const = default;
};

class GoldenRun {
public:
  CheckOutcome check(const Record &Head, const Variable &What, void *Data,
                     Caller From);
  void noteBuild(std::string_view Compiler, std::string_view Flags);
  void watch();

private:
  bool isOpen() const { return Recording || Comparison; }
  void open();
  void openUnused();
  Origin thisRun() const;
  void requireOneCaller(const Record &Head, Caller From);
  void record(const Record &Head, const Variable &What, const void *Data);
  void commit(Ending How);
  void finish(Ending How);

  /// Recursive, as a signal's handler may call exit() during a check.
  std::recursive_mutex Lock;
  std::atomic<pid_t> Owner = 0;   ///< The process that opened the file.
  std::atomic<pid_t> Watcher = 0; ///< The process that has our hook.
  bool Busy = false;
  bool Finished = false;
  std::string Path;
  std::string CallerCompiler;
  std::string CallerFlags;
  std::optional<Writer> Recording;
  std::optional<GoldenComparison> Comparison;
  std::unordered_map<std::string, Caller> CallerOfSeries;
};

} // namespace

/// Never destroyed: static destructors may still record.
static GoldenRun &goldenRun() {
  static auto *Run = new GoldenRun;
  return *Run;
}

static Caller thisThread() {
  static std::atomic<uint64_t> Threads;
  thread_local uint64_t Serial = ++Threads;
  return {std::this_thread::get_id(), Serial};
}

Origin GoldenRun::thisRun() const {
  Origin Result = originOfRank();
  Provenance Known = provenance();
  bool ByOurCompiler = !Known.Compiler.empty();
  Result.add("compiler", ByOurCompiler ? Known.Compiler : CallerCompiler);
  Result.add("flags", ByOurCompiler ? Known.Flags : CallerFlags);
  Result.add("device", Known.Device);
  Result.addThisProcess();
  Result.add("acctwin", ACCTWIN_VERSION);
  return Result;
}

void GoldenRun::noteBuild(std::string_view Compiler, std::string_view Flags) {
  if (Owner != 0)
    return;
  std::lock_guard Guard(Lock);
  if (CallerCompiler.empty()) {
    CallerCompiler = Compiler;
    CallerFlags = Flags;
  }
}

void GoldenRun::open() {
  Owner = getpid();
  watch();
  Path = goldenPath();
  bool Exists = isTaken(Path);
  if (!options().Create && !Exists)
    firstRankHasFile();
  if (options().Create || (!options().Compare && !Exists)) {
    Recording.emplace(Path, thisRun(), options().Compression);
    return;
  }
  if (!Exists)
    throw Error(fmt::format(
        "golden file '{}' does not exist; record it with the option 'create'{}",
        Path,
        isTaken(Path + ".partial")
            ? fmt::format(" ('{}.partial' is from a run that did not succeed)",
                          Path)
            : ""));
  Comparison.emplace(Path, thisRun());
  requireSameRanks(Path, Comparison->origin());
  setSummaryLine("golden file", fmt::format("checked against '{}'", Path));
}

/// A run that made no call must still not pass for one that matched the file.
void GoldenRun::openUnused() {
  const Options &Given = options();
  bool Exists = isTaken(goldenPath());
  bool IsAlone = !rankFromEnvironment().HasPeers;
  if (Given.Create) {
    // Often only some ranks record, and the others' empty files say so.
    if (!Exists || !IsAlone)
      return open();
    warn(fmt::format("nothing was recorded, so '{}' is unchanged",
                     goldenPath()));
  } else if (Given.Compare) {
    if (Exists || !firstRankHasFile())
      open();
  } else if (Exists && (Given.Regions || !Given.GoldenPath.empty())) {
    open();
  }
}

void GoldenRun::requireOneCaller(const Record &Head, Caller From) {
  if (CallerOfSeries.try_emplace(Head.series(), From).first->second == From)
    return;
  const char *Remedy =
      Head.Kind == RecordKind::Region
          ? "leave the region out with the option 'except'"
          : "give each thread's data a name of its own, or make the calls from "
            "one thread";
  throw Error(fmt::format("{}:{}: '{}' comes from more than one thread, so its "
                          "records have no fixed order; {}",
                          Head.File, Head.Line, Head.Name, Remedy));
}

CheckOutcome GoldenRun::check(const Record &Head, const Variable &What,
                              void *Data, Caller From) {
  if (pid_t Opener = Owner; Opener != 0 && Opener != getpid())
    throw Error(fmt::format("{}:{}: a forked process cannot use the golden "
                            "file that its parent has open",
                            Head.File, Head.Line));
  std::lock_guard Guard(Lock);
  // After an exception Busy stays set: the file may end within a record.
  if (Finished || std::exchange(Busy, true))
    return {};
  if (!isOpen())
    open();
  requireOneCaller(Head, From);
  CheckOutcome Outcome;
  if (Recording)
    record(Head, What, Data);
  else
    Outcome = Comparison->check(Head, What, Data);
  Busy = false;
  return Outcome;
}

void GoldenRun::record(const Record &Head, const Variable &What,
                       const void *Data) {
  Recording->add(Head, *What.Type, Data);
  if (options().Verbose)
    sessionReporter().printNote(
        What.Where,
        fmt::format("recorded '{}': {} of {}", What.Name,
                    text::counted(What.Count, "element"), What.Type->name()),
        What.Launch);
}

void GoldenRun::commit(Ending How) {
  Recording->finish();
  PendingFile &File = Recording->file();
  if (How != Ending::Success && File.replacesFile())
    return warn(fmt::format("the program's exit status is not 0, so '{}' is "
                            "unchanged; this run's records are in '{}'",
                            Path, File.partialPath()));
  if (std::string Kept = File.commit(); !Kept.empty())
    warn(fmt::format("'{}' was not a golden file, and is kept as '{}'", Path,
                     Kept));
  std::string Done = fmt::format(
      "wrote {} to '{}'", text::counted(Recording->records(), "record"), Path);
  setSummaryLine("golden file", Done);
  // A mistyped path must not pass for a check that went well.
  if (!options().Create)
    warn("there was no golden file to check against, so this run " + Done);
}

void GoldenRun::finish(Ending How) {
  if (How == Ending::CutShort)
    return;
  std::lock_guard Guard(Lock);
  Finished = true;
  if (Busy)
    throw Error("the program ended during a call that uses '" + Path + "'");
  if (!isOpen())
    openUnused();
  if (Recording)
    commit(How);
  else if (Comparison)
    Comparison->finish();
}

void GoldenRun::watch() {
  // A forked child has none of its parent's hooks.
  if (Watcher.exchange(getpid()) == getpid())
    return;
  // The second hook follows all others, which may still record regions.
  atSessionEnd([this](Ending) {
    atSessionEnd([this](Ending How) {
      try {
        finish(How);
      } catch (const std::exception &Failure) {
        failTool(Failure.what());
      }
    });
  });
}

static CheckOutcome checkRecord(const Record &Head, const Variable &What,
                                void *Data, Caller From) {
  if (options().Disable)
    return {};
  try {
    int ProgramErrno = errno;
    CheckOutcome Outcome = goldenRun().check(Head, What, Data, From);
    errno = ProgramErrno;
    return Outcome;
  } catch (const std::exception &Failure) {
    failTool(Failure.what());
  }
}

CheckOutcome checkGolden(const Variable &What, void *Data) {
  return checkRecord(Record::of(RecordKind::Named, What), What, Data,
                     thisThread());
}

CheckOutcome checkUnnamedGolden(const Variable &What, void *Data) {
  return checkRecord(Record::of(RecordKind::Unnamed, What), What, Data,
                     thisThread());
}

CheckOutcome checkGolden(const RegionIdentity &Region, const Variable &What,
                         void *Data) {
  Record Head = Record::of(RecordKind::Region, What);
  Head.RegionFunction = Region.Function;
  Head.RegionOrdinal = Region.Ordinal;
  return checkRecord(Head, What, Data, {Region.Launcher});
}

void noteCallerBuild(std::string_view Compiler, std::string_view Flags) {
  goldenRun().noteBuild(Compiler, Flags);
}

void watchGoldenFile() {
  if (!options().Disable)
    goldenRun().watch();
}

} // namespace acctwin
