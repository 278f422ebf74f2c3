// Reads lines of KIND VARIABLE PLACE, as docs/suppressions.md describes them.
#include "lib/report/Suppressions.h"

#include "lib/base/Error.h"
#include "lib/options/Glob.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fmt/core.h>
#include <fstream>
#include <sstream>

namespace acctwin {

static std::vector<std::string> wordsOf(const std::string &Line) {
  std::vector<std::string> Words;
  std::istringstream In(Line.substr(0, Line.find('#')));
  for (std::string Word; In >> Word;)
    Words.push_back(Word);
  return Words;
}

static bool matchesSomeKind(const std::string &Glob) {
  for (int Kind = 0; Kind <= static_cast<int>(FindingKind::GoldenStructure);
       ++Kind)
    if (matchesGlob(Glob, std::string(nameOf(static_cast<FindingKind>(Kind)))))
      return true;
  return false;
}

static std::string lowerCase(std::string Text) {
  for (char &Letter : Text)
    if (Letter >= 'A' && Letter <= 'Z')
      Letter += 'a' - 'A';
  return Text;
}

Suppressions::Suppressions(const std::string &Path) {
  if (Path.empty())
    return;
  constexpr std::string_view ByteOrderMark = "\xef\xbb\xbf";
  std::ifstream In(Path, std::ios::binary);
  std::string Line;
  for (uint64_t Number = 1; std::getline(In, Line); ++Number) {
    if (Line.starts_with(ByteOrderMark))
      Line.erase(0, ByteOrderMark.size());
    std::vector<std::string> Words = wordsOf(Line);
    if (Words.empty())
      continue;
    std::string Here = fmt::format("{}:{}", Path, Number);
    if (Words.size() != 3)
      throw Error(Here + ": a suppression is three words: KIND VARIABLE PLACE");
    if (!matchesSomeKind(lowerCase(Words[0])))
      throw Error(fmt::format("{}: '{}' is no kind of finding; use the word "
                              "that a finding has in brackets",
                              Here, Words[0]));
    Rules.push_back(
        {lowerCase(Words[0]),
         Words[1],
         Words[2],
         {Here, fmt::format("{} {} {}", Words[0], Words[1], Words[2])}});
  }
  if (!In.eof())
    throw Error("cannot read the suppressions '" + Path +
                "': " + std::strerror(errno));
}

/// Fortran ignores letter case, and its names reach us in lower case.
static bool isFortran(std::string_view File) {
  size_t Dot = File.rfind('.');
  return Dot != File.npos &&
         lowerCase(std::string(File.substr(Dot, 2))) == ".f";
}

bool Suppressions::matches(const Rule &Line, const Finding &Found) {
  bool IgnoresCase = isFortran(Found.Where.File);
  auto MatchesName = [&](const std::string &Glob, const std::string &Name) {
    return matchesGlob(Glob, Name) ||
           (IgnoresCase && matchesGlob(lowerCase(Glob), lowerCase(Name)));
  };
  // An external procedure's symbol ends in an underscore.
  auto IsCaller = [&](const StackFrame &Each) {
    return MatchesName(Line.Where, Each.Function) ||
           MatchesName(Line.Where + "_", Each.Function);
  };
  if (!matchesGlob(Line.Kind, std::string(nameOf(Found.Kind))) ||
      !MatchesName(Line.Variable, Found.Variable))
    return false;
  return matchesPlace(Line.Where, Found.Where) ||
         MatchesName(Line.Where, std::string(Found.Where.Function)) ||
         std::ranges::any_of(Callers.frames(), IsCaller);
}

bool Suppressions::suppress(const Finding &Found) {
  bool IsMatched = false;
  for (Rule &Line : Rules)
    if (matches(Line, Found)) {
      ++Line.Use.Times;
      IsMatched = true;
    }
  return IsMatched;
}

bool Suppressions::match(const Finding &Found) {
  return std::ranges::any_of(
      Rules, [&](const Rule &Line) { return matches(Line, Found); });
}

std::vector<SuppressionUse> Suppressions::uses() const {
  std::vector<SuppressionUse> All(Rules.size());
  std::ranges::transform(Rules, All.begin(), &Rule::Use);
  return All;
}

std::string suppressionFor(FindingKind Kind, std::string_view Variable,
                           const Place &Where) {
  std::string_view File = Where.File.substr(Where.File.rfind('/') + 1);
  return fmt::format("{} {} {}", nameOf(Kind), globFor(Variable),
                     globFor(Where.Function.empty() ? File : Where.Function));
}

} // namespace acctwin
