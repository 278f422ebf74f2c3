// The session ends the process with the right status, whichever way it ends.
#include "lib/session/Session.h"
#include "lib/session/DeviceCheck.h"

#include <csignal>
#include <fstream>
#include <gmock/gmock.h>
#include <sys/wait.h>

namespace acctwin {
namespace {

using testing::ExitedWithCode;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Each case runs in a new process, which has no session yet.
class SessionTest : public testing::Test {
protected:
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    // With any of these, the new process would start its session as it loads.
    for (const char *Name : {"ACCTWIN_COMPARE", "PCAST_COMPARE", "PGI_COMPARE"})
      unsetenv(Name);
  }
};

/// Returns the device's value after it is checked against a host value of 1.
int check(int Device) {
  int Host = 1;
  checkDevice({{"a.c", 3}, "n", &scalarType(ScalarKind::I32), 1}, &Host,
              &Device);
  return Device;
}

void mismatch() { check(2); }

/// Stands for a program with a twin, whose main() returns \p Status.
[[noreturn]] void run(const std::string &List, void (*Body)(), int Status = 0) {
  setenv("ACCTWIN_COMPARE", List.c_str(), 1);
  announceAutoCompare();
  Body();
  std::exit(Status);
}

TEST_F(SessionTest, ACleanRunExitsWithZero) {
  EXPECT_EXIT(run("", [] { setDeviceName("cpu"), check(1); }),
              ExitedWithCode(0), "^acctwin: no findings on cpu[^\n]*\n$");
}

TEST_F(SessionTest, AFindingSetsTheStatusUnlessTheProgramDid) {
  EXPECT_EXIT(run("", mismatch), ExitedWithCode(1), "1 finding");
  EXPECT_EXIT(run("", mismatch, 5), ExitedWithCode(5), "1 finding");
  EXPECT_EXIT(run("", mismatch, 256), ExitedWithCode(1), "1 finding");
  EXPECT_EXIT(run("exitcode=0", mismatch), ExitedWithCode(0), "1 finding");
  EXPECT_EXIT(run("silent", mismatch), ExitedWithCode(1), IsEmpty());
}

TEST_F(SessionTest, AFindingInAnEarlierExitHandlerCounts) {
  EXPECT_EXIT((std::atexit(mismatch), run("", [] {})), ExitedWithCode(1),
              "mismatch.*1 finding");
}

TEST_F(SessionTest, ABadOptionEndsTheRunAtOnce) {
  EXPECT_EXIT(run("silent,sumary", std::abort), ExitedWithCode(2),
              "ACCTWIN_COMPARE: unknown option 'sumary'.*'summary'");
}

TEST_F(SessionTest, HelpPrintsTheTableAndRuns) {
  EXPECT_EXIT(run("help", mismatch), ExitedWithCode(1),
              "launches=A:B .*1 finding");
}

TEST_F(SessionTest, DisableChecksNothing) {
  EXPECT_EXIT(run("disable", mismatch), ExitedWithCode(0),
              "nothing was checked");
}

TEST_F(SessionTest, PatchGivesTheDeviceTheHostsValue) {
  auto Body = [] { std::exit(10 + check(2)); };
  EXPECT_EXIT(run("patch", Body), ExitedWithCode(11), "1 finding");
  EXPECT_EXIT(run("", Body), ExitedWithCode(12), "1 finding");
}

TEST_F(SessionTest, StopEndsTheRunWithASummary) {
  EXPECT_EXIT(run("stop", [] { mismatch(), std::abort(); }), ExitedWithCode(1),
              "1 finding");
}

TEST_F(SessionTest, BreakTrapsAfterPrinting) {
  EXPECT_EXIT(run("break", mismatch), testing::KilledBySignal(SIGTRAP),
              "mismatch");
}

TEST_F(SessionTest, AFatalFindingNeverExitsWithZero) {
  auto Body = [] {
    std::signal(SIGUSR1, [](int) {
      // NOLINTNEXTLINE(bugprone-signal-handler): this use is what is tested.
      reportFatal({.Kind = FindingKind::NotPresent, .Text = "gone"});
    });
    std::raise(SIGUSR1);
  };
  EXPECT_EXIT(run("exitcode=0", Body), ExitedWithCode(1),
              "gone .not-present.*1 finding");
}

TEST_F(SessionTest, AToolFailureIsNeverSilentNorCalledClean) {
  auto Body = [] { check(1), failTool("no device"); };
  EXPECT_EXIT(run("silent", Body), ExitedWithCode(2), "error: no device");
  EXPECT_EXIT(run("summary", Body), ExitedWithCode(2),
              Not(HasSubstr("no findings")));
}

TEST_F(SessionTest, AReportThatCannotBeWrittenIsAToolFailure) {
  EXPECT_EXIT(run("json=/dev/null/a", [] {}), ExitedWithCode(2),
              "cannot write the report '/dev/null/a'");
  EXPECT_EXIT(run("outputfile=/dev/full", mismatch), ExitedWithCode(2),
              "cannot write the report '/dev/full'");
}

TEST_F(SessionTest, OutputfileTakesTheReportAndGetsTheRank) {
  // The child inherits the name, which must not be the same for two test runs.
  std::string Own = testing::TempDir() + "acctwin-" + std::to_string(getpid());
  setenv("ACCTWIN_TEST_REPORT", Own.c_str(), 0);
  std::string Path = std::getenv("ACCTWIN_TEST_REPORT");
  setenv("OMPI_COMM_WORLD_RANK", "2", 1);
  EXPECT_EXIT(run("outputfile=" + Path, mismatch), ExitedWithCode(1),
              IsEmpty());
  unsetenv("OMPI_COMM_WORLD_RANK");
  std::string Report;
  std::getline(std::ifstream(Path + ".2"), Report);
  EXPECT_THAT(Report, HasSubstr("(rank 2) [mismatch]"));
  std::remove((Path + ".2").c_str());
}

TEST_F(SessionTest, AHookRunsBeforeTheSummaryAndMayAddToIt) {
  auto Body = [] {
    atSessionEnd([](Ending How) {
      setSummaryLine("ending", How == Ending::Success ? "good" : "bad");
      report({.Kind = FindingKind::GoldenStructure, .Text = "short"});
    });
  };
  EXPECT_EXIT(run("", Body), ExitedWithCode(1), "1 finding.*ending: good");
  EXPECT_EXIT(run("stop", Body, 7), ExitedWithCode(7), "ending: bad");
}

TEST_F(SessionTest, AHookMayFailTheTool) {
  auto Body = [] { atSessionEnd([](Ending) { failTool("disk full"); }); };
  EXPECT_EXIT(run("", Body), ExitedWithCode(2), "disk full");
}

/// Prints the status of a child that runs \p Body and exits with 0.
void forkInto(void (*Body)()) {
  if (fork() == 0) {
    Body();
    std::exit(0);
  }
  int Status = 0;
  wait(&Status);
  std::fprintf(stderr, "child %d\n", WEXITSTATUS(Status));
}

TEST_F(SessionTest, AForkedChildAnswersForItsOwnFindingsOnly) {
  EXPECT_EXIT(run("", [] { mismatch(), forkInto([] {}); }), ExitedWithCode(1),
              "difference 1\nchild 0\nacctwin: 1 finding");
}

TEST_F(SessionTest, AForkedChildsFaultFailsTheRun) {
  EXPECT_EXIT(run("", [] { forkInto(mismatch); }), ExitedWithCode(1),
              "1 finding.*child 1\nacctwin: 1 finding, 1 in forked processes");
  EXPECT_EXIT(run("", [] { forkInto([] { mismatch(), _exit(0); }); }),
              ExitedWithCode(1), "child 0\nacctwin: 1 finding");
  EXPECT_EXIT(run("", [] { forkInto([] { failTool("no device"); }); }),
              ExitedWithCode(2), "not be done in a forked process");
}

TEST_F(SessionTest, AProcessWithNoSessionAnswersForItsChildren) {
  EXPECT_EXIT((forkInto([] { mismatch(), _exit(0); }), std::exit(0)),
              ExitedWithCode(1), "1 in forked processes");
}

TEST_F(SessionTest, ProvenanceIsWhatTheRuntimeSaid) {
  auto Body = [] {
    for (const char *Name : {"cpu", "gpu", "cpu"})
      setDeviceName(Name);
    setBuildDescription("cc", "-O2");
    Provenance Known = provenance();
    warn(Known.Device + "|" + Known.Compiler + "|" + Known.Flags);
  };
  EXPECT_EXIT(run("", Body), ExitedWithCode(0),
              HasSubstr("warning: cpu, gpu|cc|-O2\n"));
}

} // namespace
} // namespace acctwin
