// Writes a golden file, one record at a time.
#pragma once

#include "lib/golden/Frame.h"
#include "lib/golden/Origin.h"
#include "lib/golden/PendingFile.h"
#include "lib/golden/Record.h"

#include <unordered_map>

struct ZSTD_CCtx_s;

namespace acctwin::golden {

/// Not thread-safe. Every call throws Error if the file cannot be written,
/// after which the writer must not be used.
class Writer {
public:
  /// \p Compression is a zstd level, or 0 for none.
  Writer(std::string Path, const Origin &From, int Compression = 0);

  /// Adds \p Head and its elements at \p Data, with zeros for padding and
  /// pointers. On return the record would outlive a crash of the process.
  /// \p Type must outlive the writer.
  void add(const Record &Head, const ElementType &Type, const void *Data);

  /// Ends and closes the file, which then needs only placeFile().
  void finish();

  const PendingFile &file() const { return File; }
  uint64_t records() const { return Records; }

private:
  struct QueuedFrame {
    std::array<char, FrameHeaderSize> Header;
    std::string_view Payload;
  };

  /// \p Payload must last until the next flush().
  void queueFrame(FrameTag Tag, std::string_view Payload);
  void queueBlock(std::string_view Values);
  void flush();
  const std::string &maskOf(const ElementType &Type);

  PendingFile File;
  int Compression;
  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s *)> Compressor;
  uint64_t Offset = 0;
  uint64_t Key = 0;
  uint64_t Records = 0;
  std::vector<QueuedFrame> Queue;
  std::string Masked;
  std::string Packed;
  std::unordered_map<const ElementType *, std::string> Masks;
};

} // namespace acctwin::golden
