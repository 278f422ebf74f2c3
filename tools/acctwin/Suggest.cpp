// `acctwin diff --suggest`: the tolerances that trusted runs need.
#include "lib/compare/Comparison.h"
#include "lib/report/TextFormat.h"
#include "tools/acctwin/Commands.h"
#include "tools/acctwin/Pairing.h"
#include "tools/acctwin/Progress.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>
#include <map>
#include <set>

namespace acctwin::tool {

using namespace golden;

namespace {

/// The least of each tolerance that passes a variable, in all its records.
struct Need {
  long double Absolute = 0;
  long double Relative = 0;
  long double Norm = 0;
  Bits Ulps = 0;
  bool Differs = false;
  const char *Obstacle = nullptr; ///< Why no tolerance would do.
};

/// An exact comparison that also finds each member's largest magnitude.
class Survey {
public:
  explicit Survey(const ElementType &Type)
      : Type(Type),
        Engine(Type, {std::vector<Tolerance>(Type.members().size())}),
        Scales(Type.members().size()) {}

  void compare(const void *Expected, void *Actual, uint64_t Count);
  void widen(const std::string &Name, std::map<std::string, Need> &Needs) const;

private:
  const ElementType &Type;
  Comparison Engine;
  std::vector<Scale> Scales;
};

} // namespace

void Survey::compare(const void *Expected, void *Actual, uint64_t Count) {
  Engine.compare(Expected, Actual, Count);
  const auto *Element = static_cast<const std::byte *>(Expected);
  uint64_t Stride = Type.isScalar() ? Count : 1;
  for (uint64_t Done = 0; Done < Count; Done += Stride)
    for (const Leaf &Run : Type.leaves())
      if (traitsOf(Run.Kind).isFloating())
        Scales[Run.Member].add(widestSimdPath(), Run,
                               Element + Done * Type.size() + Run.Offset,
                               Run.Count * Stride);
}

void Survey::widen(const std::string &Name,
                   std::map<std::string, Need> &Needs) const {
  for (size_t Index = 0; Index < Scales.size(); ++Index) {
    const Member &Field = Type.members()[Index];
    const MemberResult &Result = Engine.results()[Index];
    if (Field.Kind == ScalarKind::Pointer)
      continue;
    Need &Least = Needs[Name + Field.Suffix];
    if (Result.Failed.Count == 0)
      continue;
    Least.Differs = true;
    if (!traitsOf(Field.Kind).isFloating())
      Least.Obstacle = "integers differ";
    else if (Result.Unbounded)
      Least.Obstacle = "only some runs have a NaN or infinity";
    Least.Absolute = std::max(Least.Absolute, Result.LargestDifference);
    Least.Relative = std::max(Least.Relative, Result.LargestRelative);
    Least.Norm = std::max(Least.Norm,
                          Result.LargestDifference / Scales[Index].largest());
    Least.Ulps = std::max(Least.Ulps, Result.LargestUlps);
  }
}

/// "NAME=3e-07", rounded up to one digit; empty if a double cannot say it.
static std::string spellOption(std::string_view Name, long double Least) {
  if (!(Least < 1e307L))
    return {};
  // The margin covers the rounding of the check itself.
  Least = std::max(Least * (1 + 1e-9L), 1e-307L);
  int Exponent = static_cast<int>(std::floor(std::log10(Least)));
  int Digit = static_cast<int>(std::ceil(Least / std::pow(10.0L, Exponent)));
  if (Digit >= 10)
    return fmt::format("{}=1e{}", Name, Exponent + 1);
  return fmt::format("{}={}e{}", Name, Digit, Exponent);
}

/// The options that would each pass, the one to prefer first.
static Words choices(const Need &Least) {
  Words All = {spellOption("rel", Least.Relative),
               spellOption("norm", Least.Norm),
               spellOption("abs", Least.Absolute)};
  // Values near zero make `rel` so wide that it would excuse the large ones.
  if (Least.Relative > 100 * Least.Norm)
    std::swap(All[0], All[1]);
  if (Least.Ulps <= UINT64_MAX)
    All.push_back(fmt::format("ulp={}", static_cast<uint64_t>(Least.Ulps)));
  std::erase(All, "");
  return All;
}

/// A glob for \p Name that an option list and a shell's quotes can hold.
static std::string globFor(std::string_view Name) {
  std::string Glob;
  for (unsigned char Letter : Name) {
    if (Letter <= ' ' || Letter == ',' || Letter == '=' || Letter == '\'') {
      Glob += '?';
      continue;
    }
    if (Letter == '*' || Letter == '?' || Letter == '[' || Letter == '\\')
      Glob += '\\';
    Glob += static_cast<char>(Letter);
  }
  return Glob.empty() ? "*" : Glob;
}

/// Returns whether every variable has a tolerance that passes.
static bool printNeeds(const std::map<std::string, Need> &Needs) {
  std::string List;
  bool AllPass = true;
  for (const auto &[Name, Least] : Needs) {
    Words Options = choices(Least);
    std::string Text;
    if (!Least.Differs) {
      Text = "exact";
    } else if (Least.Obstacle || Options.empty()) {
      Text = fmt::format("no tolerance passes: {}",
                         Least.Obstacle ? Least.Obstacle : "too far apart");
      AllPass = false;
    } else {
      for (const std::string &Option : Options)
        Text += (Text.empty() ? "" : " or ") + Option;
      List += (List.empty() ? "" : ",") + globFor(Name) + ":" + Options[0];
    }
    fmt::print("{:16}  {}\n", text::escaped(Name), Text);
  }
  if (AllPass || !List.empty())
    fmt::print("\nACCTWIN_COMPARE='{}'\n", List.empty() ? "exact" : List);
  return AllPass;
}

int suggest(const Words &Paths, Progress &Meter) {
  std::vector<Reader> Files;
  Files.reserve(Paths.size());
  for (const std::string &Path : Paths) {
    Meter.follow(Files.emplace_back(Path), "verifying");
    Files.back().verify();
  }

  // Any of the runs may become the golden one, and `rel` is not symmetric.
  std::map<std::string, Need> Needs;
  std::set<std::string> Unmatched;
  for (Reader &Expected : Files)
    for (Reader &Actual : Files) {
      if (&Expected == &Actual)
        continue;
      FilePair Pair{Expected, Actual};
      Meter.follow(Actual, "comparing");
      Pair.forEachRecord(
          [&](const Record &Left, const Record &Right) {
            Survey Check(Actual.typeOf(Right));
            Pair.compare(Left, Right, Check);
            Check.widen(Right.Name, Needs);
          },
          [&](const Finding &Found) {
            Meter.erase();
            if (Unmatched.insert(Found.Variable).second)
              fmt::print("{}", text::finding(Found, nullptr, {}, {}));
          });
    }
  Meter.erase();
  for (const std::string &Name : Unmatched)
    Needs[Name] = {.Differs = true,
                   .Obstacle = "the records do not correspond"};
  return printNeeds(Needs) ? 0 : 1;
}

} // namespace acctwin::tool
