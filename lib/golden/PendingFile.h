// A file that takes its name only once it is whole.
#pragma once

#include "lib/base/Descriptor.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace acctwin::golden {

/// Gives the whole file \p Partial the name \p Target. An earlier golden file
/// is kept as TARGET.previous, and a file of another kind as TARGET.old; the
/// result is that name, or empty if there was no such file. Throws Error.
std::string placeFile(const std::string &Partial, const std::string &Target);

/// Writes to PATH.partial, or to PATH.partial.2 and so on if that exists. The
/// partial file stays until placeFile(), as it holds what the run recorded. A
/// device or pipe at PATH is written to directly.
///
/// Every call throws Error if the system refuses.
class PendingFile {
public:
  explicit PendingFile(std::string Path);

  /// Hands \p Parts to the system, so that they outlive a crash of the process.
  /// There may be at most IOV_MAX.
  void write(const std::vector<std::string_view> &Parts);

  /// Ends the writing, and waits for the disk if there is a file to replace.
  void close();

  /// Both are absolute, with symbolic links followed. The first is empty when
  /// writing directly.
  const std::string &partialPath() const { return Partial; }
  const std::string &targetPath() const { return Target; }

private:
  [[noreturn]] void fail() const;

  std::string Path;
  std::string Target;
  std::string Partial;
  Descriptor File;
  bool Replaces = false;
  uint64_t Written = 0;
  uint64_t Flushed = 0;
};

} // namespace acctwin::golden
