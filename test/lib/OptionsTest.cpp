// The option list is parsed strictly, and the manual lists every option.
#include "lib/options/Options.h"
#include "lib/base/Error.h"

#include <gmock/gmock.h>

namespace acctwin {
namespace {

using testing::HasSubstr;

std::string rejection(std::string_view List) {
  try {
    parseOptions(List);
  } catch (const Error &Failure) {
    return Failure.what();
  }
  return "accepted";
}

Tolerance toleranceOf(std::string_view List, std::string_view Name = "a",
                      std::string_view Suffix = {}) {
  return parseOptions(List).toleranceFor(Name, Suffix).value();
}

TEST(Options, IgnoreCaseSpacesAndEmptyItems) {
  Options Chosen = parseOptions(" ,SUMMARY,, File = My Run=1.dat ,\tRel=3\r\n");
  EXPECT_TRUE(Chosen.Summary);
  EXPECT_EQ(Chosen.GoldenPath, "My Run=1.dat");
  EXPECT_EQ(Chosen.toleranceFor("a"), Tolerance{.Relative = 1e-3});
}

TEST(Options, ValuesReachTheirFields) {
  Options Chosen = parseOptions("report=7,skip=8,exitcode=0,compress,"
                                "datafile=g,json=j,outputfile=t,simd=Scalar");
  EXPECT_EQ(Chosen.valuesPerFinding(), 7U);
  EXPECT_EQ(Chosen.Skip, 8U);
  EXPECT_EQ(Chosen.ExitCode, 0);
  EXPECT_EQ(Chosen.Compression, 3);
  EXPECT_EQ(Chosen.GoldenPath + Chosen.JsonPath + Chosen.TextPath, "gjt");
  EXPECT_EQ(Chosen.Simd, SimdPath::Scalar);
  EXPECT_EQ(parseOptions("compress=19").Compression, 19);
  EXPECT_EQ(parseOptions("reportall").valuesPerFinding(), Options::Unlimited);
}

TEST(Options, AToleranceIsDigitsOrItself) {
  EXPECT_EQ(toleranceOf("abs=6").Absolute, 1e-6);
  EXPECT_EQ(toleranceOf("abs=-2").Absolute, 100);
  EXPECT_EQ(toleranceOf("rel=6.0").Relative, 6);
  EXPECT_EQ(toleranceOf("norm=1E-7").Norm, 1e-7);
  EXPECT_EQ(toleranceOf("ulp=6").Ulps, 6U);
  EXPECT_EQ(toleranceOf("rel=3,exact"), Tolerance());
  EXPECT_FALSE(parseOptions("summary").toleranceFor("a"));
}

TEST(Options, NamedTolerancesOverrideGeneralOnes) {
  const char *List = "rho*:rel=9,p.x:exact,ns::v[i]:ulp=2,rel=3,abs=5";
  EXPECT_EQ(toleranceOf(List, "rho_u"), (Tolerance{1e-5, 1e-9}));
  EXPECT_EQ(toleranceOf(List, "RHO"), (Tolerance{1e-5, 1e-3}));
  EXPECT_EQ(toleranceOf(List, "rho", ".x").Relative, 1e-9);
  EXPECT_EQ(toleranceOf(List, "p", ".x"), Tolerance());
  EXPECT_EQ(toleranceOf(List, "p", ".y").Relative, 1e-3);
  EXPECT_EQ(toleranceOf(List, "ns::v[i]").Ulps, 2U);
  EXPECT_FALSE(parseOptions("b:rel=3").toleranceFor("a"));
}

TEST(Options, AnUnknownNameDrawsTheNearestValidOne) {
  for (auto [Typed, Nearest] : {std::pair("sumary", "summary"),
                                {"absolute=3", "abs"},
                                {"a:rle=3", "rel"},
                                {"Patch-All", "patchall"},
                                {"output=x", "outputfile"},
                                {"verbos", "verbose"}})
    EXPECT_THAT(rejection(std::string("ieee,") + Typed),
                HasSubstr(std::string("'") + Typed + "'; did you mean '" +
                          Nearest + "'"));
}

TEST(Options, ABadValueIsNamed) {
  for (std::string Item : {"rel",
                           "rel=",
                           "rel=x",
                           "rel=3x",
                           "rel=-1e-3",
                           "rel=nan",
                           "rel=inf",
                           "abs=1e999",
                           "abs=-2147483648",
                           "ulp=1.5",
                           "ulp=-1",
                           "stop=1",
                           "report=99999999999999999999",
                           "every=0",
                           "exitcode=256",
                           "compress=0",
                           "compress=",
                           "file=",
                           "launches=0:3",
                           "launches=5:4",
                           "launches=1:x",
                           "a:summary",
                           ":rel=3",
                           "simd=mmx",
                           "rel=3 abs=4"})
    EXPECT_THAT(rejection(Item), HasSubstr("bad option '" + Item + "'"));
}

TEST(Options, ConflictsAreRefused) {
  EXPECT_THAT(rejection("create,compare"), HasSubstr("exclude each other"));
  EXPECT_THAT(rejection("file=a,outputfile=a"), HasSubstr("both name 'a'"));
  EXPECT_EQ(rejection("json=/dev/stdout,outputfile=/dev/stdout"), "accepted");
}

TEST(Options, ChooseRegionsByFileLineOrFunction) {
  Place Where{"src/heat.c", 41, "relax"};
  for (const char *List : {"", "only=heat.c:41", "only=src/*", "only=rel*",
                           "only=x,only=*.c:4?", "except=heat.c:4"})
    EXPECT_TRUE(parseOptions(List).selectsRegion(Where)) << List;
  for (const char *List :
       {"only=eat.c", "only=heat.c:4", "disable", "only=heat.c,except=relax"})
    EXPECT_FALSE(parseOptions(List).selectsRegion(Where)) << List;
}

TEST(Options, ChooseLaunches) {
  for (auto [List, Wanted] : {std::pair("", "123456789"),
                              {"launches=3:8,every=2", "357"},
                              {"every=4", "159"},
                              {"launches=8:", "89"},
                              {"launches=:2", "12"},
                              {"launches=4", "4"}}) {
    Options Chosen = parseOptions(List);
    std::string Picked;
    for (uint64_t Launch = 1; Launch <= 9; ++Launch)
      if (Chosen.selectsLaunch(Launch))
        Picked += std::to_string(Launch);
    EXPECT_EQ(Picked, Wanted);
    EXPECT_EQ(Chosen.narrowsRegions(), Picked.size() < 9);
  }
}

TEST(Options, ComeFromTheFirstVariableThatIsNotEmpty) {
  setenv("PGI_COMPARE", "skip=3", 1);
  setenv("PCAST_COMPARE", "skip=2", 1);
  setenv("ACCTWIN_COMPARE", "skip=1", 1);
  EXPECT_EQ(optionsFromEnvironment().Skip, 1U);
  setenv("ACCTWIN_COMPARE", "", 1);
  EXPECT_EQ(optionsFromEnvironment().Skip, 2U);
  unsetenv("PCAST_COMPARE");
  EXPECT_EQ(optionsFromEnvironment().Skip, 3U);
  unsetenv("PGI_COMPARE");
  unsetenv("ACCTWIN_COMPARE");
}

} // namespace
} // namespace acctwin
