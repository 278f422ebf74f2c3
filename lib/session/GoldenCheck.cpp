// Opens the process's golden file at the first call, and closes it at exit.
#include "lib/session/GoldenCheck.h"

#include "lib/base/Error.h"
#include "lib/report/Reporter.h"
#include "lib/session/GoldenComparison.h"
#include "lib/session/GoldenPath.h"
#include "lib/session/GoldenRecording.h"
#include "lib/session/GoldenRun.h"
#include "lib/session/ProcessEnd.h"
#include "lib/session/Session.h"

#include <atomic>
#include <cerrno>
#include <fmt/core.h>
#include <mutex>
#include <pthread.h>
#include <utility>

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
  GoldenRun();
  CheckOutcome check(const Record &Head, const Variable &What, void *Data,
                     Caller From, const Changes *Made);
  void noteBuild(std::string_view Compiler, std::string_view Flags);
  void watch();

private:
  bool isRecording() const { return Recording && Recording->isOpen(); }
  bool isOpen() const { return isRecording() || Comparison; }
  void open();
  void openUnused(Ending How);
  Origin thisRun() const;
  void requireOneCaller(const Record &Head, Caller From);
  void finish(Ending How);
  void resumeChild();

  /// Recursive, as a signal's handler may call exit() during a check.
  std::recursive_mutex Lock;
  std::atomic<bool> WasOpened = false; ///< By this process or its parent.
  std::atomic<bool> IsWatched = false; ///< Whether the session has our hook.
  bool IsParents = false;
  bool Busy = false;
  bool Finished = false;
  std::string CallerCompiler;
  std::string CallerFlags;
  std::optional<GoldenRecording> Recording;
  std::optional<GoldenComparison> Comparison;
  std::unordered_map<std::string, Caller> CallerOfSeries;
};

} // namespace

/// Never destroyed: static destructors may still record.
static GoldenRun &goldenRun() {
  static auto *Run = new GoldenRun;
  return *Run;
}

GoldenRun::GoldenRun() {
  pthread_atfork(nullptr, nullptr, [] { goldenRun().resumeChild(); });
}

void GoldenRun::resumeChild() {
  IsParents = WasOpened;
  IsWatched = false; // A child has none of its parent's hooks.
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
  if (WasOpened)
    return;
  std::lock_guard Guard(Lock);
  if (CallerCompiler.empty()) {
    CallerCompiler = Compiler;
    CallerFlags = Flags;
  }
}

void GoldenRun::open() {
  WasOpened = true;
  watch();
  std::string Path = recordedPath();
  bool Exists = isTaken(Path);
  if (!options().Create && !Exists)
    firstRankHasFile();
  if (options().Create || (!options().Compare && !Exists)) {
    if (!Recording)
      Recording.emplace();
    return Recording->open(thisRun());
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
  requireOneSet(Path, Comparison->origin());
  setSummaryLine("golden file", fmt::format("checked against '{}'", Path));
}

/// A run that made no call must still not pass for one that matched the file.
void GoldenRun::openUnused(Ending How) {
  const Options &Given = options();
  bool Exists = isTaken(recordedPath());
  if (Given.Create) {
    if (Recording->needsEmptyFile(How))
      open();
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
                              void *Data, Caller From, const Changes *Made) {
  if (IsParents)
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
  if (!isRecording())
    Outcome = Comparison->check(Head, What, Data, Made);
  else if (!Made)
    Recording->add(Head, What, Data);
  else if (!Made->Members.empty() || Made->PrecedesNamesake)
    Recording->add(Head, What, Data, Made->Members);
  Busy = false;
  return Outcome;
}

void GoldenRun::finish(Ending How) {
  // Another thread may be in a call, and never return from it.
  std::unique_lock Guard(Lock, std::defer_lock);
  if (How == Ending::CutShort) {
    if (Guard.try_lock() && !Busy && !Finished && isRecording())
      Recording->abandon("the run was cut short");
    return;
  }
  Guard.lock();
  Finished = true;
  // A signal's handler has called exit(), perhaps from within malloc().
  if (Busy) {
    setExitDeadline(ToolFailureStatus);
    if (!isRecording())
      throw Error("the program ended during a call that uses '" + goldenPath() +
                  "'");
    return Recording->abandon("the program ended during a call");
  }
  if (!isOpen())
    openUnused(How);
  if (isRecording())
    Recording->finish(How);
  else if (Comparison)
    Comparison->finish();
}

void GoldenRun::watch() {
  if (IsWatched.exchange(true))
    return;
  if (options().Create && !Recording)
    Recording.emplace();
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
                                void *Data, Caller From,
                                const Changes *Made = nullptr) {
  if (options().Disable)
    return {};
  try {
    int ProgramErrno = errno;
    CheckOutcome Outcome = goldenRun().check(Head, What, Data, From, Made);
    errno = ProgramErrno;
    return Outcome;
  } catch (const std::bad_alloc &) {
    failTool("out of memory in a call that uses the golden file");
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
                         void *Data, const Changes *Made) {
  Record Head = Record::of(RecordKind::Region, What);
  Head.RegionFunction = Region.Function;
  Head.RegionOrdinal = Region.Ordinal;
  return checkRecord(Head, What, Data, {Region.Launcher}, Made);
}

void noteCallerBuild(std::string_view Compiler, std::string_view Flags) {
  goldenRun().noteBuild(Compiler, Flags);
}

void watchGoldenFile() {
  if (!options().Disable)
    goldenRun().watch();
}

} // namespace acctwin
