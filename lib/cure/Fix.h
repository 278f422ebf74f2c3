// Turns what the runtime knows of a finding's cure into edits of the source.
#pragma once

#include "lib/source/BuiltFiles.h"

#include <functional>

namespace acctwin {

/// Replaces some bytes of a file.
struct Edit {
  /// From 1. A column counts characters.
  struct Position {
    uint32_t Line;
    uint32_t Column;
    bool operator==(const Position &) const = default;
  };

  BuiltFile File;
  size_t Offset;
  size_t Length;
  Position Begin;
  Position End;
  std::string Text; ///< UTF-8.

  bool operator==(const Edit &) const = default;
};

struct Fix {
  std::string Text; ///< What the edits do, or why there are none.
  std::vector<Edit> Edits;
  /// The source that it needs is gone, or is not what the compiler read.
  bool IsOutdated = false;
};

/// Gives null for a place whose file is not known.
using FileFinder = std::function<const BuiltFile *(const Place &)>;

/// Reads the source. Offers edits only where the run and the text together show
/// that they restore what the program does with no directives.
Fix planFix(const Finding &Found, const FileFinder &Finder);

} // namespace acctwin
