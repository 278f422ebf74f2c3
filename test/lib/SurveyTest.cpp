// Which images a GPU runs.
#include "lib/gpu/Survey.h"

#include <gtest/gtest.h>

namespace acctwin {
namespace {

TEST(Survey, ACubinRunsOnLaterGpusOfItsGeneration) {
  EXPECT_TRUE(runsImage({"", "sm_86"}, "sm_80"));
  EXPECT_FALSE(runsImage({"", "sm_80"}, "sm_86"));
  EXPECT_FALSE(runsImage({"", "sm_90"}, "sm_80"));
  EXPECT_FALSE(runsImage({"", "sm_120"}, "sm_100"));
  EXPECT_TRUE(runsImage({"", "sm_103"}, "sm_100f"));
  EXPECT_TRUE(runsImage({"", "sm_100"}, "sm_100a"));
  EXPECT_FALSE(runsImage({"", "sm_103"}, "sm_100a"));
}

TEST(Survey, AnAmdImageRunsOnItsOwnProcessor) {
  EXPECT_TRUE(runsImage({"", "gfx90a"}, "gfx90a"));
  EXPECT_TRUE(runsImage({"", "gfx90a"}, "gfx90a:sramecc+:xnack-"));
  EXPECT_FALSE(runsImage({"", "gfx90a"}, "fibers-gfx90a"));
  EXPECT_FALSE(runsImage({"", "gfx942"}, "gfx90a"));
}

} // namespace
} // namespace acctwin
