// The reporter words, limits and counts findings as the manual says.
#include "lib/compare/Sensitivity.h"
#include "lib/report/Reporter.h"
#include "lib/session/ValueCheck.h"

#include <cmath>
#include <cstdio>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

namespace acctwin {
namespace {

using testing::HasSubstr;
using testing::Not;

class Capture {
public:
  Output output() const { return Output(fileno(File.get())); }

  std::string text() const {
    std::string Text(lseek(fileno(File.get()), 0, SEEK_CUR), ' ');
    Text.resize(pread(fileno(File.get()), Text.data(), Text.size(), 0));
    return Text;
  }

private:
  std::unique_ptr<FILE, int (*)(FILE *)> File{std::tmpfile(), std::fclose};
};

class ReportTest : public testing::Test {
protected:
  void start(std::string_view List, const Rank &Own = {}) {
    Out.emplace(parseOptions(List), Text.output(), Json.output(), Own,
                [this] { ++Stops; });
  }

  CheckOutcome check(const std::vector<double> &Host,
                     std::vector<double> Device) {
    What.Count = Host.size();
    return checkValues(What, Host.data(), Device.data(), Between, {}, *Out);
  }

  size_t count(std::string_view Word) const {
    std::string All = Text.text();
    size_t Count = 0;
    for (size_t At = 0; (At = All.find(Word, At)) != std::string::npos; ++At)
      ++Count;
    return Count;
  }

  /// Leaves out the series for plots.
  std::vector<nlohmann::json> records() const {
    std::vector<nlohmann::json> Records;
    std::istringstream Lines(Json.text());
    for (std::string Line; std::getline(Lines, Line);)
      if (auto Record = nlohmann::json::parse(Line); Record["type"] != "errors")
        Records.push_back(Record);
    return Records;
  }

  Variable What{{"heat.c", 41, "relax"}, "next", &scalarType(ScalarKind::F64)};
  Sides Between{"host", "device", true};
  Capture Text, Json;
  std::optional<Reporter> Out;
  int Stops = 0;
};

TEST_F(ReportTest, AMismatchIsShownInTheArraysShape) {
  start("");
  Out->addDevice("cpu");
  Out->countRegionChecked(What.Where, 12);
  Out->countRegionSkipped(What.Where, 13, "not chosen by options");
  const int64_t Inner[] = {2};
  What.Indices.InnerExtents = Inner;
  What.Launch = 12;
  EXPECT_TRUE(check({1, 1, 1.25, 1}, {1, 1, 1.3125, 1}).Failed);
  check({1, 1, 1.25, 1}, {1, 1, 1.3125, 1});
  EXPECT_EQ(Out->finish(0), 1);
  EXPECT_EQ(
      Text.text(),
      "heat.c:41: error: 'next' differs between host and device in 1 of "
      "4 values (launch 12) [mismatch]\n"
      "  next[1][0]  FAIL REL  host 1.25  device 1.3125  difference 0.05\n"
      "  largest relative difference 0.05; rel=0.051 would pass\n"
      "acctwin: 1 finding on cpu\n"
      "  device: cpu\n"
      "  regions: 1 checked, 1 skipped (not chosen by options: 1)\n"
      "  arrays: 2 compared, 0 skipped\n"
      "  values: 8 compared, 0 tolerated, 2 failed\n"
      "  recurred: mismatch of next at heat.c:41, 2 times\n");
}

TEST_F(ReportTest, AValueLineNamesTheLimitThatItFailed) {
  for (auto [List, Line] :
       {std::pair("exact", "FAIL ABS  host 2  device 3  difference 1\n"),
        {"abs=3", "FAIL ABS"},
        {"rel=3", "FAIL REL"},
        {"norm=3", "FAIL NORM"},
        {"ulp=3", "FAIL ULP  host 2  device 3  difference 2251799813685248"}}) {
    size_t Before = Text.text().size();
    start(List);
    check({2}, {3});
    EXPECT_THAT(Text.text().substr(Before), HasSubstr(Line));
  }
}

TEST_F(ReportTest, TheSuggestedOptionsDoPass) {
  for (const char *List : {"", "exact", "abs=9", "ulp=2", "norm=9", "rel=9"}) {
    for (double Wrong : {0.0, 1.1, 2.0, 11.0, 1e9, 1 + 1e-8}) {
      std::vector<double> Host = {1, 0, 5}, Device = {Wrong, 1e-17, 5};
      start(List);
      ASSERT_TRUE(check(Host, Device).Failed);
      std::string All = Text.text();
      size_t End = All.rfind(" would pass"), Begin = All.rfind("; ") + 2;
      ASSERT_EQ(All.substr(End), " would pass\n");
      start(All.substr(Begin, End - Begin));
      EXPECT_FALSE(check(Host, Device).Failed) << List << ' ' << Wrong;
    }
  }
}

TEST_F(ReportTest, NoToleranceIsSuggestedForANaN) {
  start("");
  check({1, 1}, {NAN, 2});
  EXPECT_EQ(count("next[0]  FAIL NAN  host 1  device nan\n"), 1U);
  EXPECT_EQ(count("would pass"), 0U);
}

TEST_F(ReportTest, AUsersToleranceIsFinalThoughRoundingCouldExplainMore) {
  int Trials = 0;
  Reruns Source{[&](unsigned, const auto &) { return ++Trials < 0; }};
  Between.Source = &Source;
  start("other:exact");
  EXPECT_TRUE(check({1}, {1.5}).Failed);
  EXPECT_EQ(std::exchange(Trials, 0), 1);
  start("next:rel=3");
  EXPECT_TRUE(check({1}, {1.5}).Failed);
  EXPECT_EQ(Trials, 0);
}

TEST_F(ReportTest, WithoutRoundingTheDefaultIsExact) {
  start("");
  Between = {};
  EXPECT_TRUE(check({1}, {1 + 3e-16}).Failed);
}

TEST_F(ReportTest, IeeeFindsANaNThatBothSidesHave) {
  start("");
  EXPECT_FALSE(check({NAN}, {NAN}).Failed);
  start("ieee");
  EXPECT_TRUE(check({NAN}, {NAN}).Failed);
  EXPECT_EQ(count("[non-finite]\n  next[0]  FAIL IEEE"), 1U);
}

TEST_F(ReportTest, AMemberIsNamedAndCanBeExplained) {
  start("");
  What.Type = internElementType(R"({"size":8,"fields":[
    {"name":"n","offset":0,"type":"i32"},{"name":"m","offset":4,"type":"i32"}]})");
  What.Count = 2;
  int Host[] = {1, 2, 3, 4}, Device[] = {1, 2, 3, -4};
  auto Explain = [](Finding &Found) {
    Found.Kind = FindingKind::Race;
    Found.Notes.push_back({{"heat.c", 7}, "add private(m)"});
  };
  checkValues(What, Host, Device, Between, Explain, *Out);
  EXPECT_EQ(Text.text(),
            "heat.c:41: error: 'next.m' differs between host and device in 1 "
            "of 2 values [race]\n"
            "heat.c:7: note: add private(m)\n"
            "  next[1].m  FAIL ABS  host 4  device -4  difference 8\n");
}

TEST_F(ReportTest, FiftyValuesArePrintedByDefault) {
  start("");
  check(std::vector(60, 1.0), std::vector(60, 2.0));
  EXPECT_EQ(count("FAIL"), 50U);
  EXPECT_EQ(count("and 10 more"), 1U);
}

TEST_F(ReportTest, SkipAndReportSpanRecurrences) {
  start("skip=4,report=3");
  for (What.Launch = 1; What.Launch <= 4; ++What.Launch)
    check({1, 1, 1}, {2, 2, 2});
  EXPECT_EQ(count("error:"), 1U);
  EXPECT_EQ(count("FAIL"), 3U);
  EXPECT_EQ(count("(launch 2)\n  next[1]  FAIL"), 1U);
  Out->finish(0);
  EXPECT_EQ(count("12 failed"), 1U);
}

TEST_F(ReportTest, StopWaitsForTheValuesThatReportAsksFor) {
  start("stop,report=3");
  check({1, 1}, {2, 2});
  EXPECT_EQ(Stops, 0);
  What.Name = "other";
  check({1, 1}, {2, 2});
  EXPECT_EQ(Stops, 1);
  EXPECT_EQ(count("FAIL"), 3U);
}

TEST_F(ReportTest, AWarningNeitherStopsNorFails) {
  start("stop,break");
  Out->report({.Text = "odd", .Level = Severity::Warning});
  Out->warn("moved");
  Out->warn("moved");
  EXPECT_EQ(Stops, 0);
  EXPECT_EQ(Out->finish(0), 0);
  EXPECT_EQ(count("warning: "), 2U);
}

TEST_F(ReportTest, ACleanRunIsQuietUnlessItIsAutoCompare) {
  start("");
  check({1}, {1});
  Out->finish(0);
  EXPECT_EQ(Text.text(), "");

  start("");
  Out->announceAutoCompare();
  Out->addDevice("cpu");
  Out->countRegionChecked(What.Where, 1);
  check({1}, {1});
  Out->finish(0);
  EXPECT_EQ(Text.text(), "acctwin: no findings on cpu: 1 value compared, 1 "
                         "region launch checked\n");
}

TEST_F(ReportTest, ARunThatComparedNothingSaysSo) {
  start("");
  Out->announceAutoCompare();
  Out->countVariableSkipped(What.Where, "slot", "atomic capture");
  Out->finish(0);
  EXPECT_THAT(Text.text(), testing::AllOf(HasSubstr("nothing was checked"),
                                          HasSubstr("(atomic capture: 1)"),
                                          Not(HasSubstr("no findings"))));
}

TEST_F(ReportTest, VerboseNamesEachComparisonAndRegion) {
  start("verbose,verboseautocompare", {3, true});
  Out->countRegionChecked(What.Where, 2);
  check({1, 1}, {1, 1 + 3e-16});
  EXPECT_EQ(Text.text(),
            "heat.c:41: note: checked the region in relax (rank 3) (launch 2)\n"
            "heat.c:41: note: compared 'next': 2 values of f64, 1 tolerated, 0 "
            "failed (rank 3)\n");
}

TEST_F(ReportTest, SilentKeepsTheJsonAndTheStatus) {
  start("silent,exitcode=9");
  check({1, 4}, {1, INFINITY});
  EXPECT_EQ(Out->finish(0), 9);
  EXPECT_EQ(Text.text(), "");

  std::vector<nlohmann::json> Records = records();
  ASSERT_EQ(Records.size(), 3U);
  EXPECT_EQ(Records[0]["type"], "run");
  EXPECT_EQ(Records[1]["kind"], "mismatch");
  EXPECT_EQ(Records[1]["line"], 41);
  EXPECT_EQ(Records[1]["values"][0]["element"], "next[1]");
  EXPECT_EQ(Records[1]["values"][0]["actual"], "inf");
  EXPECT_EQ(Records[2]["status"], 9);
  EXPECT_EQ(Records[2]["values_failed"], 1);
}

TEST_F(ReportTest, AnyNameStaysTextAndOnOneLine) {
  start("");
  What.Name = "größe\"\n\xff";
  What.Where.Function = "007";
  check({1}, {2});
  EXPECT_EQ(count("'größe\"\\x0a\xff'"), 1U);
  EXPECT_EQ(records().at(1)["variable"], "größe\"\n\uFFFD");
  EXPECT_EQ(records().at(1)["function"], "007");
}

TEST_F(ReportTest, ThreadsShareOneFinding) {
  start("");
  What.Count = 1;
  std::vector<std::jthread> Threads(4);
  for (std::jthread &Thread : Threads)
    Thread = std::jthread([this] {
      double Host = 1, Device = 2;
      for (int Round = 0; Round < 100; ++Round)
        checkValues(What, &Host, &Device, Between, {}, *Out);
    });
  Threads.clear();
  Out->finish(0);
  EXPECT_EQ(count("error:"), 1U);
  EXPECT_EQ(count("400 times"), 1U);
}

} // namespace
} // namespace acctwin
