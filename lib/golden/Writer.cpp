// Turns records into frames.
#include "lib/golden/Writer.h"

#include "lib/base/Error.h"
#include "lib/golden/Digest.h"
#include "lib/golden/Fields.h"

#include <algorithm>
#include <zstd.h>

namespace acctwin::golden {

/// Long writes let the kernel cache the file in large pieces, which are faster
/// to read. Still, the blocks should stay in the processor's cache between
/// their checksum and their write.
static constexpr size_t FramesPerWrite = 32;

static void markLeaf(const Leaf &Run, std::string &Mask) {
  char *Start = Mask.data() + Run.Offset;
  if (Run.BitWidth) {
    for (int Bit = Run.BitOffset; Bit < Run.BitOffset + Run.BitWidth; ++Bit)
      Start[Bit / 8] = static_cast<char>(Start[Bit / 8] | 1 << Bit % 8);
  } else if (traitsOf(Run.Kind).Part == ScalarKind::F80) {
    constexpr size_t Stored = 16, Used = 10;
    for (uint64_t Byte = 0; Byte < Run.Count * Run.Size; Byte += Stored)
      std::memset(Start + Byte, 0xff, Used);
  } else if (Run.Kind != ScalarKind::Pointer) {
    std::memset(Start, 0xff, Run.Count * Run.Size);
  }
}

/// Copies \p Values, which begin \p Phase bytes into an element, to \p Out.
static void applyMask(std::string_view Values, std::string_view Mask,
                      size_t Phase, std::string &Out) {
  Out = Values;
  for (size_t Done = 0; Done < Out.size(); Phase = 0) {
    size_t Length = std::min(Mask.size() - Phase, Out.size() - Done);
    std::transform(&Out[Done], &Out[Done] + Length, &Mask[Phase], &Out[Done],
                   [](char Byte, char Keep) { return Byte & Keep; });
    Done += Length;
  }
}

Writer::Writer(std::string Path, const Origin &From, int Compression)
    : File(std::move(Path)), Compression(Compression),
      Compressor(Compression ? ZSTD_createCCtx() : nullptr, ZSTD_freeCCtx),
      Offset(PreludeSize) {
  if (Compression && !Compressor)
    throw std::bad_alloc();
  File.write({encodePrelude(FormatVersion)});
  std::string Payload = From.encode();
  queueFrame(FrameTag::Origin, Payload);
  flush();
  Key = digestOf(Payload);
}

/// The bits that hold values, in a whole number of elements; empty if all do.
/// Padding and pointers change from run to run, and would change the checksum.
const std::string &Writer::maskOf(const ElementType &Type) {
  auto [Entry, IsNew] = Masks.try_emplace(&Type);
  std::string &Mask = Entry->second;
  if (IsNew) {
    Mask.resize(Type.size());
    for (const Leaf &Run : Type.leaves())
      markLeaf(Run, Mask);
    if (Mask.find_first_not_of('\xff') == std::string::npos)
      std::string().swap(Mask);
    // A longer mask lets the loop that applies it use vectors.
    while (!Mask.empty() && Mask.size() < 1024)
      Mask += Mask;
  }
  return Mask;
}

void Writer::add(const Record &Head, const ElementType &Type,
                 const void *Data) {
  std::string Payload = Head.encode();
  if (Payload.size() > MaxPayloadSize || !Record::decode(Payload))
    throw Error("cannot record '" + Head.Name.substr(0, 80) +
                "': its name, type or shape is too large for a golden file");
  queueFrame(FrameTag::Record, Payload);

  const std::string &Mask = maskOf(Type);
  std::string_view Values(static_cast<const char *>(Data), Head.bytes());
  for (size_t Done = 0; Done < Values.size(); Done += BlockSize) {
    std::string_view Block = Values.substr(Done, BlockSize);
    if (!Mask.empty()) {
      applyMask(Block, Mask, Done % Mask.size(), Masked);
      Block = Masked;
    }
    queueBlock(Block);
    // The next block reuses the buffers for masking and compression.
    if (!Mask.empty() || Compression || Queue.size() >= FramesPerWrite)
      flush();
  }
  flush();
  ++Records;
}

void Writer::queueBlock(std::string_view Values) {
  if (Compression) {
    Packed.resize(ZSTD_compressBound(Values.size()));
    size_t Size =
        ZSTD_compressCCtx(Compressor.get(), Packed.data(), Packed.size(),
                          Values.data(), Values.size(), Compression);
    if (!ZSTD_isError(Size) && Size < Values.size())
      return queueFrame(FrameTag::Compressed, {Packed.data(), Size});
  }
  queueFrame(FrameTag::Block, Values);
}

void Writer::finish() {
  std::string Payload;
  appendNumber(Payload, Records);
  queueFrame(FrameTag::End, Payload);
  flush();
  File.close();
}

void Writer::queueFrame(FrameTag Tag, std::string_view Payload) {
  FrameHeader Header{Tag, static_cast<uint32_t>(Payload.size()),
                     digestOf(Payload)};
  Queue.push_back({sealHeader(Header, Offset, Key), Payload});
  Offset += FrameHeaderSize + Payload.size();
}

void Writer::flush() {
  std::vector<std::string_view> Parts;
  Parts.reserve(2 * Queue.size());
  for (const QueuedFrame &Frame : Queue) {
    Parts.emplace_back(Frame.Header.data(), Frame.Header.size());
    Parts.push_back(Frame.Payload);
  }
  File.write(Parts);
  Queue.clear();
}

} // namespace acctwin::golden
