// Reads arbitrary bytes as a golden file, and uses whatever the reader accepts.
#include "lib/base/Error.h"
#include "lib/compare/Comparison.h"
#include "lib/golden/Digest.h"
#include "lib/golden/Fields.h"
#include "lib/golden/Matcher.h"

#include <cassert>
#include <sys/mman.h>

using namespace acctwin;
using namespace acctwin::golden;

/// Makes the checksums pass, or no mutation would get beyond them.
static void reseal(std::string &Bytes) {
  uint64_t Key = 0;
  for (size_t At = PreludeSize; At + FrameHeaderSize <= Bytes.size();) {
    auto Header = load<FrameHeader>(std::string_view(Bytes).substr(At));
    Header.Digest = digestOf(
        std::string_view(Bytes).substr(At + FrameHeaderSize, Header.Length));
    std::ranges::copy(sealHeader(Header, At, Key), &Bytes[At]);
    if (At == PreludeSize)
      Key = Header.Digest;
    At += FrameHeaderSize + Header.Length;
  }
}

static void useRecord(Reader &Source, const Record &Head) {
  Head.extents();
  Source.checksum(Head);
  // Reader::typeOf() would keep every type that the fuzzer ever makes.
  std::unique_ptr<ElementType> Type = ElementType::parse(Head.TypeJson);
  if (Type->size() != Head.ElementSize || Head.bytes() > 4 * BlockSize)
    return;
  Head.variable(*Type).Indices.spell(Head.Count - 1);
  Comparison Engine(*Type,
                    {.Tolerances = std::vector(Type->members().size(),
                                               Tolerance{.Relative = 1e-6}),
                     .Patch = PatchMode::Differing});
  Reader::ValueStream Values(Source, Head);
  uint64_t Bytes = 0;
  for (auto Piece = Values.next(); !Piece.empty(); Piece = Values.next()) {
    assert(Piece.size() % Head.ElementSize == 0);
    std::vector<char> Element(Head.ElementSize);
    Engine.compare(Piece.data(), Element.data(), 1);
    Bytes += Piece.size();
  }
  assert(Bytes == Head.bytes());
}

static void useFile(const std::string &Bytes) {
  Descriptor File(memfd_create("golden", 0));
  ssize_t Written = write(File.get(), Bytes.data(), Bytes.size());
  assert(Written == std::ssize(Bytes));
  try {
    Reader Source("/proc/self/fd/" + std::to_string(File.get()));
    Source.origin().inOneLine();
    Reader::Cursor At;
    while (std::optional<Record> Head = Source.next(At))
      useRecord(Source, *Head);
    uint64_t Left = Source.requireWhole();
    Matcher Records(Source);
    Left -= Records.take(Record{.Name = "counts"}.key()).has_value();
    Records.takeRest([&](const Record &) { --Left; });
    assert(Left == 0);
  } catch (const Error &Refusal) {
    assert(*Refusal.what());
  }
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::string Bytes(Data, Data + Size);
  useFile(Bytes);
  reseal(Bytes);
  useFile(Bytes);
  return 0;
}
