// Wraps fnmatch().
#include "lib/options/Glob.h"

#include <fnmatch.h>

namespace acctwin {

bool matchesGlob(const std::string &Glob, const std::string &Text) {
  return Glob == Text || fnmatch(Glob.c_str(), Text.c_str(), 0) == 0;
}

bool matchesPlace(const std::string &Glob, const Place &Where) {
  if (matchesGlob(Glob, std::string(Where.Function)))
    return true;
  // The user need not know which folders the compiler was given.
  std::string Line = ":" + std::to_string(Where.Line);
  for (std::string File(Where.File);;) {
    if (matchesGlob(Glob, File) || matchesGlob(Glob, File + Line))
      return true;
    size_t Slash = File.find('/');
    if (Slash == std::string::npos)
      return false;
    File.erase(0, Slash + 1);
  }
}

std::string globFor(std::string_view Text) {
  std::string Glob;
  for (unsigned char Letter : Text) {
    if (std::string_view("*?[\\").find(static_cast<char>(Letter)) != Glob.npos)
      Glob += '\\';
    Glob += Letter <= ' ' || Letter == '#' ? '?' : static_cast<char>(Letter);
  }
  return Glob.empty() ? "*" : Glob;
}

} // namespace acctwin
