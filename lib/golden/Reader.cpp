// Checks and decodes the frames of a golden file.
#include "lib/golden/Reader.h"

#include "lib/base/Error.h"
#include "lib/golden/Digest.h"
#include "lib/golden/Fields.h"

#include <algorithm>
#include <zstd.h>

namespace acctwin::golden {

Reader::Reader(std::string Path)
    : File(std::move(Path)), Decompressor(nullptr, ZSTD_freeDCtx) {
  checkPrelude();
  FrameHeader Header =
      headerIn(File.read(PreludeSize, FrameHeaderSize), PreludeSize);
  std::optional<Origin> Decoded =
      Origin::decode(payloadOf(Header, PreludeSize));
  if (Header.Tag != FrameTag::Origin || !Decoded)
    damaged("its origin is malformed", PreludeSize);
  From = std::move(*Decoded);
  Key = Header.Digest;
  FirstRecord = PreludeSize + FrameHeaderSize + Header.Length;
}

void Reader::refuse(std::string_view Cause) const {
  throw Error("golden file '" + path() + "' " + std::string(Cause));
}

void Reader::damaged(std::string_view What, uint64_t Offset) const {
  refuse("is damaged: " + std::string(What) + " at byte " +
         std::to_string(Offset));
}

void Reader::truncated() const {
  refuse("is truncated after " + std::to_string(File.size()) +
         " bytes: the run that wrote it did not finish, or a copy was cut "
         "short");
}

void Reader::checkPrelude() {
  std::string_view Bytes = File.read(0, PreludeSize);
  if (Bytes.empty())
    refuse("is empty: it was truncated, or never written");
  if (Bytes.starts_with("version https://git-lfs"))
    refuse("is only a Git LFS pointer; run `git lfs pull`");
  if (!Magic.starts_with(Bytes.substr(0, Magic.size()))) {
    if (Bytes.starts_with(Magic.substr(0, Magic.find('\r'))))
      refuse("is damaged: its line endings were changed; copy it as binary");
    refuse("is not an acctwin golden file. Other formats, NVIDIA's among them, "
           "cannot be read; record it again with the option 'create'");
  }
  if (Bytes.size() < PreludeSize)
    truncated();
  Version = load<uint32_t>(Bytes.substr(Magic.size()));
  // A later release might change all but the magic and the version.
  bool Intact = Bytes == encodePrelude(Version);
  if (Version > FormatVersion)
    refuse("has format version " + std::to_string(Version) +
           ", newer than this release reads (" + std::to_string(FormatVersion) +
           (Intact ? "); use a newer acctwin" : "), or is damaged"));
  if (!Intact || Version == 0)
    damaged("the prelude fails its checksum", 0);
}

/// Decodes a header whose payload lies within the file.
FrameHeader Reader::headerIn(std::string_view Bytes, uint64_t Offset) {
  if (Bytes.size() < FrameHeaderSize)
    truncated();
  std::optional<FrameHeader> Header = unsealHeader(Bytes, Offset, Key);
  if (!Header)
    damaged("a frame's header fails its checksum", Offset);
  if (Header->Length > MaxPayloadSize)
    damaged("a frame is too long", Offset);
  if (Header->Length > File.size() - Offset - FrameHeaderSize)
    truncated();
  return *Header;
}

std::string_view Reader::payloadOf(const FrameHeader &Header, uint64_t Offset) {
  std::string_view Payload = File.read(Offset + FrameHeaderSize, Header.Length);
  if (digestOf(Payload) != Header.Digest)
    damaged("a frame's contents fail their checksum", Offset);
  return Payload;
}

FrameHeader Reader::blockHeader(uint64_t Offset, size_t ValueBytes) {
  FrameHeader Header = headerIn(File.peek(Offset, FrameHeaderSize), Offset);
  if (!(Header.Tag == FrameTag::Block && Header.Length == ValueBytes) &&
      !(Header.Tag == FrameTag::Compressed && Header.Length < ValueBytes))
    damaged("a record's values do not have its length", Offset);
  return Header;
}

std::string_view Reader::decompress(std::string_view Packed, size_t ValueBytes,
                                    uint64_t Offset) {
  if (!Decompressor)
    Decompressor.reset(ZSTD_createDCtx());
  if (!Decompressor)
    throw std::bad_alloc();
  Unpacked.resize(BlockSize);
  if (ZSTD_decompressDCtx(Decompressor.get(), Unpacked.data(), ValueBytes,
                          Packed.data(), Packed.size()) != ValueBytes)
    damaged("a block does not decompress", Offset);
  return {Unpacked.data(), ValueBytes};
}

uint64_t Reader::requireWhole() {
  if (File.size() >= FirstRecord + EndFrameSize) {
    uint64_t Offset = File.size() - EndFrameSize;
    std::optional<FrameHeader> Header =
        unsealHeader(File.peek(Offset, FrameHeaderSize), Offset, Key);
    if (Header && Header->Tag == FrameTag::End &&
        Header->Length == sizeof(uint64_t))
      return load<uint64_t>(payloadOf(*Header, Offset));
  }
  // Walking the records finds the cause, and throws.
  Cursor At;
  while (next(At)) {
  }
  damaged("its end is malformed", At.Offset);
}

void Reader::verify() {
  Cursor At;
  while (std::optional<Record> Head = next(At))
    checksum(*Head);
}

std::optional<Record> Reader::next(Cursor &At) {
  uint64_t Offset = std::max(At.Offset, FirstRecord);
  // Stepping over a record's blocks only now, when they have usually been read,
  // spares the disk a seek for each.
  for (uint64_t Left = At.ValueBytes; Left > 0;) {
    size_t ValueBytes = std::min<uint64_t>(Left, BlockSize);
    Offset += FrameHeaderSize + blockHeader(Offset, ValueBytes).Length;
    Left -= ValueBytes;
  }
  FrameHeader Header = headerIn(File.read(Offset, FrameHeaderSize), Offset);
  std::string_view Payload = payloadOf(Header, Offset);
  uint64_t End = Offset + FrameHeaderSize + Header.Length;
  if (Header.Tag == FrameTag::End) {
    FieldReader Fields(Payload);
    if (Fields.number<uint64_t>() != At.Passed || !Fields.isExact())
      damaged("its count of records is wrong", Offset);
    if (End != File.size())
      damaged("other bytes follow its end", End);
    return std::nullopt;
  }

  std::optional<Record> Head = Record::decode(Payload);
  if (Header.Tag != FrameTag::Record || !Head)
    damaged("a record is malformed", Offset);
  Head->Number = At.Passed + 1;
  Head->Offset = Offset;
  Head->ValuesOffset = End;
  At = {End, Head->Number, Head->bytes()};
  return Head;
}

uint64_t Reader::checksum(const Record &Head) {
  std::string Digests;
  ValueStream Values(*this, Head);
  while (Values.Left > 0)
    appendNumber(Digests, digestOf(Values.nextBlock()));
  return digestOf(Digests);
}

const ElementType &Reader::typeOf(const Record &Head) {
  std::string Problem = "its size is not the record's";
  const ElementType *Type = internElementType(Head.TypeJson, &Problem);
  if (!Type || Type->size() != Head.ElementSize)
    damaged("a record's type is malformed (" + Problem + ")", Head.Offset);
  // A few bytes can describe a type of many megabytes, which is never freed.
  if (!Type->isScalar() && !std::ranges::count(StructTypes, Type)) {
    StructLeaves += Type->leaves().size();
    if (StructLeaves > 2 * ElementType::MaxLeaves)
      refuse("has struct types too large to hold in memory");
    StructTypes.push_back(Type);
  }
  return *Type;
}

Reader::ValueStream::ValueStream(Reader &Source, const Record &Head)
    : Source(Source), Head(Head), Offset(Head.ValuesOffset),
      Left(Head.bytes()) {}

std::string_view Reader::ValueStream::nextBlock() {
  size_t ValueBytes = std::min<uint64_t>(Left, BlockSize);
  FrameHeader Header = Source.blockHeader(Offset, ValueBytes);
  std::string_view Block = Source.payloadOf(Header, Offset);
  if (Header.Tag == FrameTag::Compressed)
    Block = Source.decompress(Block, ValueBytes, Offset);
  Offset += FrameHeaderSize + Header.Length;
  Left -= ValueBytes;
  if (Source.OnProgress)
    Source.OnProgress(static_cast<double>(Offset) /
                      static_cast<double>(Source.File.size()));
  return Block;
}

std::string_view Reader::ValueStream::next() {
  if (Left == 0)
    return {};
  if (BlockSize % Head.ElementSize == 0 || Head.bytes() <= BlockSize)
    return nextBlock();
  Joined.erase(0, Given);
  do
    Joined += nextBlock();
  while (Joined.size() < Head.ElementSize);
  Given = Joined.size() - Joined.size() % Head.ElementSize;
  return {Joined.data(), Given};
}

} // namespace acctwin::golden
