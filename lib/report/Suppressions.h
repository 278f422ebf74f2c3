// The findings that the user knows of, and has chosen to let pass.
#pragma once

#include "lib/report/CallStack.h"
#include "lib/report/Summary.h"

namespace acctwin {

/// Not thread-safe.
class Suppressions {
public:
  /// Reads the file at \p Path, unless that is empty. Throws Error, naming the
  /// line at fault.
  explicit Suppressions(const std::string &Path);

  /// Whether a line matches \p Found, which this thread has just made. Counts
  /// it for each line that does.
  bool suppress(const Finding &Found);
  /// The same, with nothing counted.
  bool match(const Finding &Found);

  std::vector<SuppressionUse> uses() const;
  CallStack &callers() { return Callers; }

private:
  struct Rule {
    std::string Kind;
    std::string Variable;
    std::string Where;
    SuppressionUse Use;
  };
  bool matches(const Rule &Line, const Finding &Found);

  std::vector<Rule> Rules;
  CallStack Callers;
};

/// A line that matches such a finding and outlives edits: it names the function
/// or, where that is not known, the file.
std::string suppressionFor(FindingKind Kind, std::string_view Variable,
                           const Place &Where);

} // namespace acctwin
