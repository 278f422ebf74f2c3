// Reads a golden file's bytes at any offset, and never writes to it.
#pragma once

#include "lib/base/Descriptor.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace acctwin::golden {

/// Every call throws Error if the system refuses.
class InputFile {
public:
  explicit InputFile(std::string Path);

  const std::string &path() const { return Path; }
  uint64_t size() const { return Size; }

  /// The \p Length bytes at \p Offset, or fewer at the file's end, valid until
  /// the next call. It reads ahead, so that small records share a system call.
  std::string_view read(uint64_t Offset, size_t Length);

  /// The same with no reading ahead, for stepping over large blocks.
  std::string_view peek(uint64_t Offset, size_t Length);

private:
  std::string_view fetch(uint64_t Offset, size_t Length, size_t AtLeast);

  std::string Path;
  Descriptor File;
  uint64_t Size = 0;
  std::vector<char> Buffer;
  std::string_view Window; ///< Within Buffer.
  uint64_t WindowOffset = 0;
};

/// Whether \p Path is a readable file that starts as a golden file does.
bool isGoldenFile(const std::string &Path);

} // namespace acctwin::golden
