// Owns the process's reporter, from the first call until the process ends.
#include "lib/session/Session.h"
#include "lib/base/Error.h"
#include "lib/report/ForkedFaults.h"
#include "lib/report/Reporter.h"
#include "lib/report/TextFormat.h"
#include "lib/session/ProcessEnd.h"
#include "lib/session/ValueCheck.h"

#include <cstdio>
#include <deque>
#include <pthread.h>
#include <thread>
#include <unistd.h>

namespace acctwin {
namespace {

class Session {
public:
  /// Throws Error.
  Session(const Options &Chosen, int TextStream);

  /// Runs the hooks, prints the summary and returns the exit status, which is
  /// \p OwnStatus unless that is 0. Only one thread ever gets to do so.
  int end(Ending How, int OwnStatus);
  [[noreturn]] void cutShort(int Status);
  void resumeChild();

  Reporter Out;
  std::mutex Lock; ///< Guards the next two.
  Provenance Build;
  std::deque<std::function<void(Ending)>> Hooks;

private:
  std::function<void(Ending)> takeHook();

  std::atomic<std::thread::id> Ender;
  std::atomic<int> ProgramStatus = 0;
  std::atomic<bool> Ended = false;
};

Session &session(const Options *ForTool = nullptr);

Output openReport(const Options &Chosen, const std::string &Pattern,
                  Output Otherwise) {
  if (Pattern.empty())
    return Otherwise;
  std::string Path = expandPath(Pattern);
  if (isSameFile(Path, Chosen.SuppressionsPath))
    throw Error("cannot write the report '" + Path +
                "': it is the file of suppressions");
  return Output(Path);
}

Session::Session(const Options &Chosen, int TextStream)
    : Out(Chosen, openReport(Chosen, Chosen.TextPath, Output(TextStream)),
          openReport(Chosen, Chosen.JsonPath, Output()), ownRank(),
          [this] { cutShort(Out.options().ExitCode); }) {
  if (isSameFile(expandPath(Chosen.TextPath), expandPath(Chosen.JsonPath)) &&
      !Chosen.TextPath.starts_with("/dev/"))
    throw Error("the options 'outputfile' and 'json' name the same file");
  if (Chosen.Help)
    Output(TextStream).write(optionsHelp());
}

std::function<void(Ending)> Session::takeHook() {
  std::lock_guard Guard(Lock);
  if (Hooks.empty())
    return {};
  std::function<void(Ending)> Hook = std::move(Hooks.front());
  Hooks.pop_front();
  return Hook;
}

int Session::end(Ending How, int OwnStatus) {
  // A hook that cuts the run short comes back here on the same thread.
  std::thread::id Holder, Self = std::this_thread::get_id();
  if (!Ender.compare_exchange_strong(Holder, Self) && Holder != Self)
    while (true)
      pause();
  if (How == Ending::Failure)
    ProgramStatus = OwnStatus;

  while (std::function<void(Ending)> Hook = takeHook())
    Hook(How);
  // The summary belongs after the program's own output.
  if (ftrylockfile(stdout) == 0) {
    std::fflush(stdout);
    funlockfile(stdout);
  }
  int Status = Out.finish(ProgramStatus ? ProgramStatus.load() : OwnStatus);
  Ended = true;
  return Status;
}

void Session::cutShort(int Status) {
  if (ProgramStatus)
    Status = ProgramStatus;
  setExitDeadline(Status);
  flushAndExit(Ended ? Status : end(Ending::CutShort, Status));
}

void Session::resumeChild() {
  Out.resumeChild();
  Hooks.clear();
  Ender = std::thread::id();
  Lock.unlock();
}

std::atomic<bool> HasStarted;

/// A process that checks nothing itself still answers for those that it forks.
[[gnu::constructor(101)]] void awaitExit() {
  runLastAtExit([](int Status) {
    if (!HasStarted && !hasForkedFaults())
      return Status;
    return session().end(Status ? Ending::Failure : Ending::Success, Status);
  });
}

void joinProcess() {
  HasStarted = true;
  pthread_atfork(
      [] {
        session().Lock.lock();
        session().Out.prepareFork();
      },
      [] {
        session().Out.resumeParent();
        session().Lock.unlock();
      },
      [] { session().resumeChild(); });
}

/// Never destroyed, since it outlives static destructors.
Session &session(const Options *ForTool) {
  static Session *const Only = [&] {
    try {
      auto *Started =
          ForTool ? new Session(*ForTool, STDOUT_FILENO)
                  : new Session(optionsFromEnvironment(), STDERR_FILENO);
      joinProcess();
      return Started;
    } catch (const Error &Failure) {
      Output(STDERR_FILENO)
          .writeLines(
              text::message(Severity::Error, Failure.what(), ownRank()));
      flushAndExit(ToolFailureStatus);
    }
  }();
  return *Only;
}

} // namespace

void startSession() { session(); }

void startToolSession(const Options &Chosen) { session(&Chosen); }

Reporter &sessionReporter() { return session().Out; }

const Options &options() { return session().Out.options(); }

void announceAutoCompare() { session().Out.announceAutoCompare(); }

void setDeviceName(std::string_view Name) { session().Out.addDevice(Name); }

void setBuildDescription(std::string_view Compiler, std::string_view Flags) {
  Session &Own = session();
  std::lock_guard Guard(Own.Lock);
  Own.Build.Compiler = Compiler;
  Own.Build.Flags = Flags;
}

Provenance provenance() {
  Session &Own = session();
  std::lock_guard Guard(Own.Lock);
  Provenance Known = Own.Build;
  for (const std::string &Name : Own.Out.devices())
    Known.Device += (Known.Device.empty() ? "" : ", ") + Name;
  return Known;
}

void setSummaryLine(std::string_view Label, std::string_view Text) {
  session().Out.setSummaryLine(Label, Text);
}

void atSessionEnd(std::function<void(Ending)> Hook) {
  Session &Own = session();
  std::lock_guard Guard(Own.Lock);
  Own.Hooks.push_back(std::move(Hook));
}

void countRegionChecked(const Place &Where, uint64_t Launch) {
  session().Out.countRegionChecked(Where, Launch);
}

void countRegionSkipped(const Place &Where, uint64_t Launch,
                        std::string_view Reason) {
  session().Out.countRegionSkipped(Where, Launch, Reason);
}

void countVariableSkipped(const Place &Where, std::string_view Name,
                          std::string_view Reason) {
  session().Out.countVariableSkipped(Where, Name, Reason);
}

void setCoverageCaveat(std::string_view Text) {
  session().Out.setSummaryLine(CaveatLabel, Text);
}

void rememberSource(const Place &Where, std::string_view Text) {
  if (!Text.empty())
    session().Out.rememberSource(Where, Text);
}

void rememberFile(std::string_view Name, std::string_view Path,
                  uint64_t Digest) {
  session().Out.rememberFile(Name, {std::string(Path), Digest});
}

void printNote(const Place &Where, std::string_view Text) {
  session().Out.printNote(Where, Text, 0);
}

void report(const Finding &Found) { session().Out.report(Found); }

bool isSuppressed(const Finding &Found) {
  return session().Out.isSuppressed(Found);
}

void warn(std::string_view Text) { session().Out.warn(Text); }

void warnAloud(std::string_view Text) { session().Out.warnAloud(Text); }

void leaveUndone(std::string_view Message) {
  session().Out.leaveUndone(Message);
}

void reportFatal(const Finding &Found) {
  int Status = options().ExitCode ? options().ExitCode : 1;
  setExitDeadline(Status);
  session().Out.reportLast(Found);
  session().cutShort(Status);
}

void failTool(std::string_view Message) {
  session().Out.fail(Message);
  session().cutShort(ToolFailureStatus);
}

} // namespace acctwin
