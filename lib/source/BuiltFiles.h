// The source files that the program was built from.
#pragma once

#include "lib/base/Finding.h"

#include <map>
#include <optional>

namespace acctwin {

struct BuiltFile {
  std::string Path; ///< Absolute.
  uint64_t Digest;  ///< Of its bytes, as the compiler read them.

  bool operator==(const BuiltFile &) const = default;
};

/// Not thread-safe.
class BuiltFiles {
public:
  /// \p Name is the one that findings have.
  void add(std::string_view Name, BuiltFile File);

  /// Null if the file of \p Where is not known. Under a recursive make several
  /// may have one name; then \p Source, the text of the line, must tell which.
  const BuiltFile *find(const Place &Where, std::string_view Source) const;

private:
  std::multimap<std::string, BuiltFile, std::less<>> ByName;
};

/// Nothing unless \p Path is a regular file that can be read.
std::optional<std::string> contentsOf(const std::string &Path);

/// Whether \p Recorded may be the compiler's record of the line \p OnDisk.
bool isSameLine(std::string OnDisk, std::string Recorded);

} // namespace acctwin
