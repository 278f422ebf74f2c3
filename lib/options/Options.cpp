// Answers questions from the parsed options.
#include "lib/options/Options.h"
#include "lib/options/Glob.h"

#include <algorithm>

namespace acctwin {
namespace {

void apply(const ToleranceRule &Rule, std::optional<Tolerance> &Limit) {
  if (!Limit)
    Limit.emplace();
  switch (Rule.Sets) {
  case ToleranceRule::Limit::Absolute:
    Limit->Absolute = Rule.Value;
    break;
  case ToleranceRule::Limit::Relative:
    Limit->Relative = Rule.Value;
    break;
  case ToleranceRule::Limit::Norm:
    Limit->Norm = Rule.Value;
    break;
  case ToleranceRule::Limit::Ulps:
    Limit->Ulps = Rule.Ulps;
    break;
  case ToleranceRule::Limit::Exact:
    Limit.emplace();
    break;
  }
}

} // namespace

bool Options::selectsRegion(const Place &Where) const {
  auto Matches = [&](const std::string &Glob) {
    return matchesPlace(Glob, Where);
  };
  return !Disable && (Only.empty() || std::ranges::any_of(Only, Matches)) &&
         std::ranges::none_of(Except, Matches);
}

bool Options::selectsLaunch(uint64_t Launch) const {
  return !Disable && Launch >= Launches.First && Launch <= Launches.Last &&
         (Launch - Launches.First) % Every == 0;
}

bool Options::narrowsRegions() const {
  LaunchRange All;
  return !Only.empty() || !Except.empty() || Every != 1 ||
         Launches.First != All.First || Launches.Last != All.Last;
}

std::optional<Tolerance> Options::toleranceFor(std::string_view Name,
                                               std::string_view Suffix) const {
  std::optional<Tolerance> Limit;
  for (const ToleranceRule &Rule : Tolerances)
    if (Rule.Pattern.empty())
      apply(Rule, Limit);
  // Rules that name the variable come second, wherever they were written.
  for (const ToleranceRule &Rule : Tolerances)
    if (!Rule.Pattern.empty() &&
        (matchesGlob(Rule.Pattern, std::string(Name)) ||
         matchesGlob(Rule.Pattern, std::string(Name).append(Suffix))))
      apply(Rule, Limit);
  return Limit;
}

} // namespace acctwin
