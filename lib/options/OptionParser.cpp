// Parses the option list by the table in Options.def.
#include "lib/base/Error.h"
#include "lib/options/Options.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <fmt/core.h>
#include <numeric>

namespace acctwin {
namespace {

/// One item of the list: [Pattern:]Name[=Value].
struct Item {
  std::string_view Text;
  std::optional<std::string_view> Pattern;
  std::string Name; ///< In lower case.
  std::optional<std::string_view> Value;

  [[noreturn]] void reject(std::string_view Why) const {
    throw Error(fmt::format("bad option '{}': {}", Text, Why));
  }
};

std::string_view trim(std::string_view Text) {
  constexpr std::string_view Blanks = " \t\r\n";
  size_t Begin = Text.find_first_not_of(Blanks);
  if (Begin == std::string_view::npos)
    return {};
  return Text.substr(Begin, Text.find_last_not_of(Blanks) - Begin + 1);
}

/// std::tolower() would depend on the program's locale.
std::string lowerCase(std::string_view Text) {
  std::string Lower(Text);
  for (char &Letter : Lower)
    if (Letter >= 'A' && Letter <= 'Z')
      Letter += 'a' - 'A';
  return Lower;
}

Item splitItem(std::string_view Text) {
  Item Parts{Text};
  size_t Equals = Text.find('=');
  if (Equals != std::string_view::npos)
    Parts.Value = trim(Text.substr(Equals + 1));
  std::string_view Name = Text.substr(0, Equals);
  if (size_t Colon = Name.rfind(':'); Colon != std::string_view::npos) {
    Parts.Pattern = trim(Name.substr(0, Colon));
    Name.remove_prefix(Colon + 1);
  }
  Parts.Name = lowerCase(trim(Name));
  return Parts;
}

template <class Number> std::optional<Number> toNumber(std::string_view Text) {
  if (Text.starts_with('+'))
    Text.remove_prefix(1);
  Number Parsed{};
  const char *End = std::to_address(Text.end());
  auto [Stop, Problem] =
      std::from_chars(std::to_address(Text.begin()), End, Parsed);
  if (Problem != std::errc() || Stop != End)
    return std::nullopt;
  return Parsed;
}

uint64_t wholeNumber(const Item &Given, uint64_t Least,
                     uint64_t Most = UINT64_MAX) {
  std::optional<uint64_t> Number = toNumber<uint64_t>(*Given.Value);
  if (Number && *Number >= Least && *Number <= Most)
    return *Number;
  if (Most == UINT64_MAX)
    Given.reject(fmt::format("expected a whole number from {} up", Least));
  Given.reject(
      fmt::format("expected a whole number from {} to {}", Least, Most));
}

double toleranceValue(const Item &Given) {
  std::optional<double> Limit;
  if (Given.Value->find_first_of(".eE") != std::string_view::npos)
    Limit = toNumber<double>(*Given.Value);
  else if (std::optional<int> Digits = toNumber<int>(*Given.Value))
    Limit = toNumber<double>(fmt::format("1e{}", -int64_t(*Digits)));
  if (!Limit || !std::isfinite(*Limit) || std::signbit(*Limit))
    Given.reject(fmt::format("expected a number of digits, as in {0}=6, or a "
                             "tolerance, as in {0}=1e-6",
                             Given.Name));
  return *Limit;
}

void addRule(const Item &Given, ToleranceRules &Rules,
             ToleranceRule::Limit Sets, double Value, uint64_t Ulps = 0) {
  Rules.push_back({std::string(Given.Pattern.value_or("")), Sets, Value, Ulps});
}

void parseAbsolute(const Item &Given, ToleranceRules &Rules) {
  addRule(Given, Rules, ToleranceRule::Limit::Absolute, toleranceValue(Given));
}

void parseRelative(const Item &Given, ToleranceRules &Rules) {
  addRule(Given, Rules, ToleranceRule::Limit::Relative, toleranceValue(Given));
}

void parseNorm(const Item &Given, ToleranceRules &Rules) {
  addRule(Given, Rules, ToleranceRule::Limit::Norm, toleranceValue(Given));
}

void parseUlps(const Item &Given, ToleranceRules &Rules) {
  addRule(Given, Rules, ToleranceRule::Limit::Ulps, 0, wholeNumber(Given, 0));
}

void parseExact(const Item &Given, ToleranceRules &Rules) {
  addRule(Given, Rules, ToleranceRule::Limit::Exact, 0);
}

void parseFlag(const Item &, bool &Field) { Field = true; }

template <class Count> void parseCount(const Item &Given, Count &Field) {
  Field = wholeNumber(Given, 0);
}

void parsePositive(const Item &Given, uint64_t &Field) {
  Field = wholeNumber(Given, 1);
}

void parseUnlimited(const Item &, std::optional<uint64_t> &Field) {
  Field = Options::Unlimited;
}

void parseOrdinal(const Item &Given, uint64_t &Field) {
  if (!Given.Value)
    Field = 1;
  else if (lowerCase(*Given.Value) == "all")
    Field = Options::Unlimited;
  else
    Field = toNumber<uint64_t>(*Given.Value).value_or(0);
  if (!Field)
    Given.reject("expected a whole number from 1 up, or all");
}

void parseLevel(const Item &Given, int &Field) {
  Field = Given.Value ? wholeNumber(Given, 1, 19) : 3;
}

void parseStatus(const Item &Given, int &Field) {
  Field = wholeNumber(Given, 0, 255);
}

void parsePath(const Item &Given, std::string &Field) { Field = *Given.Value; }

void parseGlob(const Item &Given, std::vector<std::string> &Field) {
  Field.emplace_back(*Given.Value);
}

void parseRange(const Item &Given, LaunchRange &Field) {
  std::string_view Text = *Given.Value;
  size_t Colon = Text.find(':');
  auto Bound = [](std::string_view Digits, uint64_t Open) {
    return Digits.empty() ? Open : toNumber<uint64_t>(Digits).value_or(0);
  };
  LaunchRange All;
  Field.First = Bound(trim(Text.substr(0, Colon)), All.First);
  Field.Last = Colon == std::string_view::npos
                   ? Field.First
                   : Bound(trim(Text.substr(Colon + 1)), All.Last);
  if (Field.First == 0 || Field.Last < Field.First)
    Given.reject("expected A:B, A:, :B or A, where 1 <= A <= B");
}

void parseSimd(const Item &Given, SimdPath &Field) {
  std::optional<SimdPath> Path = simdPathNamed(lowerCase(*Given.Value));
  if (!Path)
    Given.reject("expected scalar, baseline, avx2 or avx512");
  if (*Path > widestSimdPath())
    Given.reject(fmt::format("the widest that this processor runs is {}",
                             nameOf(widestSimdPath())));
  Field = *Path;
}

struct Spelling {
  std::string_view Name;
  std::string_view Value;
  std::string_view Help;
  bool TakesPattern;
  void (*Parse)(const Item &, Options &);
};

constexpr Spelling Spellings[] = {
#define ACCTWIN_SPELLING(Field, Name, Value, Parser, Help)                     \
  {Name, Value, Help,                                                          \
   std::is_same_v<decltype(Options::Field), ToleranceRules>,                   \
   [](const Item &Given, Options &Into) { Parser(Given, Into.Field); }},
#define ACCTWIN_OPTION(Type, Field, Default, ...)                              \
  ACCTWIN_SPELLING(Field, __VA_ARGS__)
#include "lib/options/Options.def"
};

/// Twice the edits from one name to the other, but less if either begins with
/// the other, so that `absolute` is nearest to `abs`.
size_t remoteness(std::string_view Typed, std::string_view Valid) {
  if (Typed.size() > 2 &&
      (Typed.starts_with(Valid) || Valid.starts_with(Typed)))
    return std::min<size_t>(std::max(Typed.size(), Valid.size()) -
                                std::min(Typed.size(), Valid.size()),
                            3);
  std::vector<size_t> Row(Valid.size() + 1);
  std::iota(Row.begin(), Row.end(), 0);
  for (char Letter : Typed) {
    size_t Diagonal = Row[0]++;
    for (size_t Column = 1; Column < Row.size(); ++Column) {
      size_t Replace = Diagonal + (Letter != Valid[Column - 1]);
      Diagonal = Row[Column];
      Row[Column] = std::min({Replace, Row[Column] + 1, Row[Column - 1] + 1});
    }
  }
  return 2 * Row.back();
}

const Spelling &findSpelling(const Item &Given) {
  const Spelling *Found =
      std::ranges::find(Spellings, Given.Name, &Spelling::Name);
  if (Found != std::end(Spellings))
    return *Found;
  const Spelling *Nearest =
      std::ranges::min_element(Spellings, {}, [&](const Spelling &Valid) {
        return remoteness(Given.Name, Valid.Name);
      });
  throw Error(fmt::format("unknown option '{}'; did you mean '{}'? The option "
                          "'help' lists them all",
                          Given.Text, Nearest->Name));
}

void parseItem(const Item &Given, Options &Into) {
  const Spelling &Option = findSpelling(Given);
  if (Given.Pattern && !Option.TakesPattern)
    Given.reject("only a tolerance can follow a variable's name");
  if (Given.Pattern && Given.Pattern->empty())
    Given.reject("expected a variable's name before ':'");
  if (Given.Value && Option.Value.empty())
    Given.reject(fmt::format("'{}' takes no value", Option.Name));
  if (Given.Value ? Given.Value->empty() : Option.Value.starts_with('='))
    Given.reject(fmt::format("expected {}{}", Option.Name, Option.Value));
  Option.Parse(Given, Into);
}

void rejectConflicts(const Options &Chosen) {
  if (Chosen.Create && Chosen.Compare)
    throw Error("the options 'create' and 'compare' exclude each other");
  auto Distinct = [](const std::string &One, const std::string &Other,
                     const char *Names) {
    if (!One.empty() && One == Other && !One.starts_with("/dev/"))
      throw Error(fmt::format("the options {} both name '{}'", Names, One));
  };
  Distinct(Chosen.TextPath, Chosen.JsonPath, "'outputfile' and 'json'");
  Distinct(Chosen.TextPath, Chosen.GoldenPath, "'outputfile' and 'file'");
  Distinct(Chosen.JsonPath, Chosen.GoldenPath, "'json' and 'file'");
}

} // namespace

Options parseOptions(std::string_view List) {
  Options Chosen;
  for (size_t Begin = 0; Begin < List.size();) {
    size_t End = std::min(List.find(',', Begin), List.size());
    std::string_view Text = trim(List.substr(Begin, End - Begin));
    if (!Text.empty())
      parseItem(splitItem(Text), Chosen);
    Begin = End + 1;
  }
  rejectConflicts(Chosen);
  return Chosen;
}

Options optionsFromEnvironment() {
  for (const char *Name : {"ACCTWIN_COMPARE", "PCAST_COMPARE", "PGI_COMPARE"}) {
    const char *List = std::getenv(Name);
    if (!List || trim(List).empty())
      continue;
    try {
      return parseOptions(List);
    } catch (const Error &Failure) {
      throw Error(fmt::format("{}: {}", Name, Failure.what()));
    }
  }
  return {};
}

std::vector<OptionHelp> describeOptions() {
  std::vector<OptionHelp> Rows;
  for (const Spelling &Option : Spellings)
    Rows.push_back(
        {std::string(Option.Name).append(Option.Value), Option.Help});
  return Rows;
}

std::string optionsHelp() {
  std::string Text =
      "acctwin reads a comma-separated list of options from "
      "ACCTWIN_COMPARE,\nelse PCAST_COMPARE, else PGI_COMPARE:\n";
  for (const OptionHelp &Row : describeOptions())
    Text += fmt::format("  {:<20}{}\n", Row.Usage, Row.Meaning);
  return Text +
         "A value with a point or an exponent (rel=1e-7) is the tolerance "
         "itself.\nNAME:rel=n sets a tolerance for the variables that match "
         "the glob NAME.\nPaths expand %r (rank) and %p (process id).\n";
}

} // namespace acctwin
