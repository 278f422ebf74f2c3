// Matches the user's patterns against names and places.
#pragma once

#include "lib/base/Finding.h"

namespace acctwin {

/// As the shell does. A name such as `a[i]` also matches itself, though it
/// reads as a glob.
bool matchesGlob(const std::string &Glob, const std::string &Text);

/// Whether \p Glob matches the function, the file or "file:line", with or
/// without the file's leading folders.
bool matchesPlace(const std::string &Glob, const Place &Where);

/// A glob that matches \p Text, and has no blank and no '#'.
std::string globFor(std::string_view Text);

} // namespace acctwin
