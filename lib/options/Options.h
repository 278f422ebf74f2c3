// The run-time options, and the questions that they answer.
#pragma once

#include "lib/base/Finding.h"
#include "lib/compare/SimdPath.h"
#include "lib/compare/Tolerance.h"

#include <limits>

namespace acctwin {

/// One tolerance option, such as `rel=5` or `rho*:exact`.
struct ToleranceRule {
  enum class Limit : uint8_t { Absolute, Relative, Norm, Ulps, Exact };

  std::string Pattern; ///< Empty for every variable.
  Limit Sets;
  double Value = 0;
  uint64_t Ulps = 0;
};
using ToleranceRules = std::vector<ToleranceRule>;

/// Inclusive.
struct LaunchRange {
  uint64_t First = 1;
  uint64_t Last = std::numeric_limits<uint64_t>::max();
};

struct Options {
  /// ReportLimit under `reportall`, and BreakAt under `break=all`.
  static constexpr uint64_t Unlimited = std::numeric_limits<uint64_t>::max();

#define ACCTWIN_OPTION(Type, Field, Default, ...) Type Field = Default;
#define ACCTWIN_SPELLING(...)
#include "lib/options/Options.def"

  /// The most values to print for one finding.
  uint64_t valuesPerFinding() const { return ReportLimit.value_or(50); }

  /// Whether `only`, `except` and `disable` let the region at \p Where be
  /// checked. It matches globs: keep the answer.
  bool selectsRegion(const Place &Where) const;
  /// Whether `launches`, `every` and `disable` let a region's launch number
  /// \p Launch, counted from 1, be checked.
  bool selectsLaunch(uint64_t Launch) const;
  bool selects(const Place &Where, uint64_t Launch) const {
    return selectsLaunch(Launch) && selectsRegion(Where);
  }
  /// Whether any option narrows the regions or launches.
  bool narrowsRegions() const;

  /// What the user gave for variable \p Name, or for its member \p Suffix
  /// (".x"). Empty if no option applies to it.
  std::optional<Tolerance> toleranceFor(std::string_view Name,
                                        std::string_view Suffix = {}) const;
};

/// Parses a comma-separated list. Throws Error, naming the item at fault.
Options parseOptions(std::string_view List);

/// Parses the first of ACCTWIN_COMPARE, PCAST_COMPARE and PGI_COMPARE that is
/// set and not empty. Throws Error.
Options optionsFromEnvironment();

struct OptionHelp {
  std::string Usage; ///< "abs=n"
  std::string_view Meaning;
};
std::vector<OptionHelp> describeOptions();

/// What `help` prints.
std::string optionsHelp();

} // namespace acctwin
