// The rank is found under each launcher, and keeps ranks' files apart.
#include "lib/base/Rank.h"

#include <gtest/gtest.h>
#include <map>
#include <unistd.h>

namespace acctwin {
namespace {

using Environment = std::map<std::string, std::string>;

Rank rankUnder(const Environment &Variables) {
  std::vector<std::string> Entries;
  std::vector<char *> Block;
  Entries.reserve(Variables.size());
  Block.reserve(Variables.size() + 1);
  for (const auto &[Name, Value] : Variables)
    Block.push_back(Entries.emplace_back(Name).append("=" + Value).data());
  Block.push_back(nullptr);
  char **Saved = std::exchange(environ, Block.data());
  Rank Own = rankFromEnvironment();
  environ = Saved;
  return Own;
}

std::string pathUnder(const Environment &Variables) {
  return expandPath("g.dat", rankUnder(Variables));
}

TEST(Rank, IsAddedUnderEachLauncher) {
  EXPECT_EQ(
      pathUnder({{"OMPI_COMM_WORLD_RANK", "0"}, {"OMPI_COMM_WORLD_SIZE", "2"}}),
      "g.dat.0");
  EXPECT_EQ(pathUnder({{"PMI_RANK", "3"}, {"PMI_SIZE", "4"}}), "g.dat.3");
  EXPECT_EQ(pathUnder({{"SLURM_PROCID", "0"}, {"SLURM_STEP_NUM_TASKS", "4"}}),
            "g.dat.0");
  EXPECT_EQ(pathUnder({{"PMIX_RANK", "5"}}), "g.dat.5");
  EXPECT_EQ(pathUnder({{"PALS_RANKID", "0"}}), "g.dat.0");
}

TEST(Rank, IsNotAddedForASingleTask) {
  EXPECT_EQ(pathUnder({}), "g.dat");
  EXPECT_EQ(pathUnder({{"PMI_RANK", "x"}}), "g.dat");
  EXPECT_EQ(pathUnder({{"SLURM_PROCID", "0"},
                       {"SLURM_STEP_NUM_TASKS", "1"},
                       {"SLURM_NTASKS", "4"}}),
            "g.dat");
}

TEST(Rank, ABatchScriptIsNoRank) {
  Rank Own = rankUnder(
      {{"SLURM_JOB_ID", "7"}, {"SLURM_PROCID", "0"}, {"SLURM_NTASKS", "4"}});
  EXPECT_FALSE(Own.HasPeers);
  EXPECT_EQ(Own.Count, 1U);
}

TEST(Rank, TakesSlurmsCountOnlyFromAStepOfItsOwn) {
  Environment Step{{"SLURM_JOB_ID", "7"}, {"SLURM_STEP_ID", "2"},
                   {"SLURM_PROCID", "0"}, {"SLURM_STEP_NUM_TASKS", "2"},
                   {"PMIX_RANK", "0"},    {"PMIX_NAMESPACE", "slurm.pmix.7.2"}};
  EXPECT_EQ(rankUnder(Step).Count, 2U);
  Step["PMIX_NAMESPACE"] = "prterun-node-99@1";
  EXPECT_EQ(rankUnder(Step).Count, 0U);
  Step["ACCTWIN_RANKS"] = "16";
  EXPECT_EQ(rankUnder(Step).Count, 16U);
}

TEST(Rank, KnowsItsJob) {
  Environment Step{{"SLURM_JOB_ID", "7"},
                   {"SLURM_STEP_ID", "2"},
                   {"SLURM_PROCID", "0"},
                   {"SLURM_STEP_NUM_TASKS", "2"}};
  EXPECT_EQ(rankUnder(Step).Job, "7.2");
  Step.insert({{"PALS_RANKID", "0"}, {"PALS_APID", "a1"}});
  EXPECT_EQ(rankUnder(Step).Job, "a1");
  Step["ACCTWIN_JOB"] = "nightly";
  EXPECT_EQ(rankUnder(Step).Job, "nightly");
}

TEST(Rank, MpiOutranksSlurm) {
  EXPECT_EQ(pathUnder({{"SLURM_PROCID", "1"},
                       {"OMPI_COMM_WORLD_RANK", "6"},
                       {"OMPI_COMM_WORLD_SIZE", "8"}}),
            "g.dat.6");
}

TEST(Rank, PathsExpand) {
  Rank Third{3, true};
  EXPECT_EQ(expandPath("%r/a%r", Third), "3/a3");
  EXPECT_EQ(expandPath("a%r", {}), "a0");
  EXPECT_EQ(expandPath("%p", {}), std::to_string(getpid()));
  EXPECT_EQ(expandPath("%%r %x%", Third), "%r %x%.3");
  EXPECT_EQ(expandPath("/dev/stdout", Third), "/dev/stdout");
  EXPECT_EQ(expandPath("/dev/shm/a", Third), "/dev/shm/a.3");
}

} // namespace
} // namespace acctwin
