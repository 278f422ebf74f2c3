// A file or stream that a report is written to.
#pragma once

#include "lib/base/Descriptor.h"

#include <string>
#include <string_view>

namespace acctwin {

/// Unbuffered, so that a crash loses nothing and ranks that share a stream do
/// not split each other's lines. Not thread-safe.
class Output {
public:
  /// Discards what is written.
  Output() = default;
  /// Writes to a descriptor that the process already has. Standard output and
  /// error are those that it started with.
  explicit Output(int Stream) : Stream(Stream) {}
  /// Creates or empties \p Path, but adds to it if a process that is still
  /// running has opened it in this way. Throws Error.
  explicit Output(const std::string &Path);

  bool isOpen() const { return Stream >= 0 || !OwnedPath.empty(); }
  bool isStandardError() const;
  /// Returns false if the system refused.
  bool write(std::string_view Text) { return write(Text, Style::Plain); }
  /// Writes lines of the text report, in colour if that is wanted here.
  bool writeLines(std::string_view Lines) { return write(Lines, Style::Lines); }

  /// Why a file that we created is incomplete; empty if it is whole.
  const std::string &problem() const { return Problem; }

private:
  enum class Style : uint8_t { Plain, Lines };
  bool write(std::string_view Text, Style As);

  int Stream = -1;
  Descriptor File;
  std::string OwnedPath;
  std::string Problem;
};

} // namespace acctwin
