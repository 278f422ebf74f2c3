// The edits of one file, applied or shown.
#pragma once

#include "lib/cure/Fix.h"

#include <span>

namespace acctwin::tool {

class Patch {
public:
  explicit Patch(std::string Text) : Text(std::move(Text)) {}

  /// Throws Error if \p Added lies outside the file or overlaps another.
  void add(const Edit &Added);
  /// Whether \p Other would change a line that an edit changes, or insert
  /// within it. Two edits of one directive may not make sense together.
  bool touches(const Edit &Other) const;
  bool empty() const { return Edits.empty(); }

  const std::string &before() const { return Text; }
  std::string after() const { return apply(Edits, 0, Text.size()); }
  /// As `diff -u` would print it, for `patch -p0`.
  std::string unifiedDiff(const std::string &Name) const;

private:
  std::string apply(std::span<const Edit> Some, size_t Begin, size_t End) const;

  std::string Text;
  std::vector<Edit> Edits; ///< In order.
};

} // namespace acctwin::tool
