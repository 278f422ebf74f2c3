// Writes a record as a NumPy file. A struct becomes a packed structured type
// with a field for each member, since NumPy has no unions or bit-fields.
#include "tools/acctwin/Export.h"

#include "lib/base/Error.h"
#include "lib/compare/Value.h"
#include "lib/golden/Fields.h"

#include <algorithm>
#include <cfloat>
#include <fmt/core.h>
#include <unordered_map>

namespace acctwin::tool {

using namespace golden;

namespace {

/// How NumPy holds a kind of scalar, with no loss.
struct NumpyScalar {
  char Class;         ///< 'i', 'u', 'b', 'f' or 'c'.
  unsigned PartSize;  ///< Bytes in the scalar, or in each part if complex.
  unsigned Shift = 0; ///< Bits to the left, which widens a bfloat16.
};

} // namespace

static NumpyScalar numpyScalar(ScalarKind Kind) {
  using enum ScalarKind;
  const ScalarTraits &Traits = traitsOf(Kind);
  // NumPy's only wide type is this machine's long double.
  constexpr ScalarKind LongDouble = LDBL_MANT_DIG == 64 ? F80 : F128;
  unsigned Size = traitsOf(Traits.Part).Size;
  if (Size > 8 && Traits.Part != LongDouble)
    throw Error(
        fmt::format("NumPy has no type for {}; use --format=csv", Traits.Name));
  if (Kind == Bool || Traits.Class == ScalarClass::Logical)
    return {'b', 1};
  if (!Traits.isFloating())
    return {Traits.Class == ScalarClass::Signed ? 'i' : 'u', Size};
  char Class = Traits.Class == ScalarClass::Complex ? 'c' : 'f';
  if (Traits.Part == BF16)
    return {Class, 4, 16};
  if (Kind == CF16)
    throw Error("NumPy has no type for cf16; use --format=csv");
  return {Class, Size};
}

static std::string typeCode(ScalarKind Kind) {
  NumpyScalar Held = numpyScalar(Kind);
  return fmt::format("'<{}{}'", Held.Class,
                     Held.PartSize * (Held.Class == 'c' ? 2 : 1));
}

static std::string pythonString(std::string_view Text) {
  std::string Quoted = "'";
  for (unsigned char Letter : Text) {
    if (Letter < ' ' || Letter == '\'' || Letter == '\\')
      Quoted += fmt::format("\\x{:02x}", Letter);
    else
      Quoted += static_cast<char>(Letter);
  }
  return Quoted + "'";
}

static std::string tuple(const std::vector<uint64_t> &Extents) {
  std::string Text = "(";
  for (uint64_t Extent : Extents)
    Text += fmt::format("{},", Extent);
  return Text + ")";
}

static std::string describeType(const ElementType &Type) {
  if (Type.isScalar() && !Type.hasPointers())
    return typeCode(Type.leaves()[0].Kind);
  std::string Fields;
  std::unordered_map<std::string, unsigned> Uses;
  for (const Member &Field : Type.members()) {
    if (Field.Kind == ScalarKind::Pointer)
      continue;
    // A member may hide one of a base class, and NumPy's names are unique.
    std::string Name = Field.Suffix.substr(Field.Suffix.starts_with('.'));
    if (unsigned Use = ++Uses[Name]; Use > 1)
      Name += fmt::format("#{}", Use);
    std::vector<uint64_t> Extents;
    for (const Member::Step &Step : Field.Path)
      Extents.insert(Extents.end(), Step.Extents.begin(), Step.Extents.end());
    Fields += fmt::format("({},{},{}),", pythonString(Name),
                          typeCode(Field.Kind), tuple(Extents));
  }
  return "[" + Fields + "]";
}

std::string npyHeader(const Record &Head, const ElementType &Type) {
  std::string Text = fmt::format(
      "{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}", describeType(Type),
      Head.Order == IndexOrder::ColumnMajor ? "True" : "False",
      tuple(Head.extents()));
  // Version 1 is what every reader knows; version 3 has UTF-8 and more room.
  bool IsPlain =
      Text.size() < 65000 &&
      std::ranges::none_of(Text, [](char Byte) { return Byte & 0x80; });
  std::string Header = "\x93NUMPY";
  appendNumber<uint16_t>(Header, IsPlain ? 1 : 3);
  size_t Start = Header.size() + (IsPlain ? 2 : 4);
  Text.append(63 - (Start + Text.size()) % 64, ' ') += '\n';
  if (IsPlain)
    appendNumber<uint16_t>(Header, Text.size());
  else
    appendNumber<uint32_t>(Header, Text.size());
  return Header + Text;
}

static void appendLeaf(const Leaf &Run, const std::byte *Element,
                       std::string &Out) {
  NumpyScalar Held = numpyScalar(Run.Kind);
  auto AppendPart = [&](Bits Part) {
    Part = Held.Class == 'b' ? Part != 0 : Part << Held.Shift;
    Out.append(reinterpret_cast<const char *>(&Part), Held.PartSize);
  };
  for (uint64_t Index = 0; Index < Run.Count; ++Index) {
    Value Scalar = loadValue(Run, Element + Run.Offset + Index * Run.Size);
    AppendPart(Scalar.Real);
    if (Held.Class == 'c')
      AppendPart(Scalar.Imaginary);
  }
}

void writeNpy(Reader &Source, const Record &Head, std::FILE *Out) {
  const ElementType &Type = Source.typeOf(Head);
  std::vector<Leaf> Runs(Type.leaves().begin(), Type.leaves().end());
  std::erase_if(
      Runs, [](const Leaf &Run) { return Run.Kind == ScalarKind::Pointer; });
  std::ranges::sort(Runs, {}, [](const Leaf &Run) {
    return std::pair(Run.Member, Run.First);
  });

  std::string Bytes = npyHeader(Head, Type);
  auto Flush = [&] {
    std::fwrite(Bytes.data(), 1, Bytes.size(), Out);
    Bytes.clear();
  };
  forEachElement(Source, Head, [&](uint64_t, const std::byte *Element) {
    for (const Leaf &Run : Runs)
      appendLeaf(Run, Element, Bytes);
    if (Bytes.size() >= BlockSize)
      Flush();
  });
  Flush();
}

} // namespace acctwin::tool
