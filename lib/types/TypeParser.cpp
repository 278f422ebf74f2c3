// Flattens a type's JSON description, which may come from an untrusted file.
#include "lib/base/Error.h"
#include "lib/types/ElementType.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace acctwin {
namespace {

using nlohmann::json;

/// With MaxLeaves, this keeps every count and offset within 64 bits.
constexpr uint64_t MaxSize = uint64_t(1) << 40;
constexpr size_t MaxNameLength = 1024;
constexpr size_t MaxRank = 32;

void require(bool Holds, const char *Problem) {
  if (!Holds)
    throw Error(std::string("bad type description: ") + Problem);
}

uint64_t sizeFrom(const json &Number) {
  require(Number.is_number_unsigned() && Number.get<uint64_t>() <= MaxSize,
          "a size, offset or extent is out of range");
  return Number.get<uint64_t>();
}

uint64_t product(uint64_t Left, uint64_t Right) {
  require(Right == 0 || Left <= MaxSize / Right, "a field is too large");
  return Left * Right;
}

const json &arrayAt(const json &Object, const char *Key) {
  const json &Array = Object.at(Key);
  require(Array.is_array(), "a list is expected");
  return Array;
}

/// A field, less its type.
struct Placement {
  Member::Step Step;
  uint64_t Offset = 0;
  uint64_t Count = 1;
};

Placement placementOf(const json &Field) {
  Placement Where;
  Where.Step.Name = Field.at("name").get<std::string>();
  require(Where.Step.Name.size() <= MaxNameLength, "a name is too long");
  Where.Offset = sizeFrom(Field.at("offset"));
  if (Field.contains("extents")) {
    for (const json &Extent : arrayAt(Field, "extents")) {
      Where.Step.Extents.push_back(sizeFrom(Extent));
      Where.Count = product(Where.Count, Where.Step.Extents.back());
    }
    require(Where.Step.Extents.size() <= MaxRank, "too many extents");
  }
  if (Field.contains("first"))
    arrayAt(Field, "first").get_to(Where.Step.LowerBounds);
  return Where;
}

} // namespace

class TypeParser {
public:
  static ElementType parse(const json &Description) {
    ElementType Type = parseType(Description, 0);
    auto Order = [](const Leaf &Run) {
      return std::tuple(Run.Offset, Run.Member, Run.First);
    };
    if (!std::ranges::is_sorted(Type.Leaves, {}, Order))
      std::ranges::sort(Type.Leaves, {}, Order);
    for (const Member &Field : Type.Members) {
      if (Field.Kind == ScalarKind::Pointer)
        Type.Pointers = true;
      else
        Type.Values += Field.Count;
    }
    return Type;
  }

private:
  static ElementType parseType(const json &Description, unsigned Depth) {
    if (Description.is_string())
      return parseScalar(Description.get<std::string>());
    require(Depth < ElementType::MaxDepth, "it is nested too deeply");

    ElementType Struct;
    Struct.Size = sizeFrom(Description.at("size"));
    bool IsFortran = Description.value("fortran", false);
    std::string Fields;
    for (const json &Field : arrayAt(Description, "fields")) {
      if (!Fields.empty())
        Fields += ',';
      Fields += addField(Struct, Field, Depth, IsFortran);
    }
    Struct.Json = "{\"size\":" + std::to_string(Struct.Size) + ",\"fields\":[" +
                  Fields + (IsFortran ? "],\"fortran\":true}" : "]}");
    return Struct;
  }

  static ElementType parseScalar(const std::string &Name) {
    std::optional<ScalarKind> Kind = scalarKindNamed(Name);
    if (!Kind)
      throw Error("bad type description: unknown scalar '" + Name + "'");
    ElementType Type;
    Type.Size = traitsOf(*Kind).Size;
    Type.Scalar = true;
    Type.Leaves.push_back({0, 1, 0, 0, *Kind, traitsOf(*Kind).Size, 0, 0});
    Type.Members.push_back({{}, "", *Kind, 1});
    Type.Json = '"' + Name + '"';
    return Type;
  }

  /// Returns the field's canonical description.
  static std::string addField(ElementType &Struct, const json &Field,
                              unsigned Depth, bool IsFortran) {
    Placement Where = placementOf(Field);
    Where.Step.IsFortran = IsFortran;
    ElementType Inner = parseType(Field.at("type"), Depth + 1);
    std::string Text = "{\"name\":" + json(Where.Step.Name).dump() +
                       ",\"offset\":" + std::to_string(Where.Offset) +
                       ",\"type\":" + Inner.Json;
    if (!Where.Step.Extents.empty())
      Text += ",\"extents\":" + Field.at("extents").dump();
    if (!Where.Step.LowerBounds.empty())
      Text += ",\"first\":" + json(Where.Step.LowerBounds).dump();
    if (Field.contains("bits")) {
      narrowToBits(Inner, Where, arrayAt(Field, "bits"));
      Text += ",\"bits\":" + Field.at("bits").dump();
    }
    require(Where.Offset + product(Inner.Size, Where.Count) <= Struct.Size,
            "a field lies outside its struct");
    if (Where.Count && !Inner.Leaves.empty()) {
      addLeaves(Struct, Inner, Where);
      addMembers(Struct, std::move(Inner.Members), Where);
    }
    return Text + "}";
  }

  static void narrowToBits(ElementType &Inner, Placement &Where,
                           const json &Bits) {
    require(Bits.size() == 2 && Inner.Scalar && Where.Step.Extents.empty(),
            "a bit-field is malformed");
    Leaf &Only = Inner.Leaves[0];
    ScalarClass Class = traitsOf(Only.Kind).Class;
    require(Class == ScalarClass::Signed || Class == ScalarClass::Unsigned,
            "a bit-field is not an integer");
    uint64_t Start = sizeFrom(Bits[0]);
    // In C++, bits beyond the type's own width are padding.
    uint64_t Width = std::min(sizeFrom(Bits[1]), Inner.Size * 8);
    Inner.Size = (Start % 8 + Width + 7) / 8;
    require(Inner.Size <= 16, "a bit-field is too wide");
    Only.Size = Inner.Size;
    Only.BitOffset = Start % 8;
    Only.BitWidth = Width;
    Where.Offset += Start / 8;
    Where.Count = Width ? 1 : 0;
  }

  static void addLeaves(ElementType &Struct, const ElementType &Inner,
                        const Placement &Where) {
    // An array of scalars is one leaf, however long.
    uint64_t Copies = Inner.Scalar ? 1 : Where.Count;
    if (Struct.Leaves.size() + Copies * Inner.Leaves.size() >
        ElementType::MaxLeaves)
      throw Error("a struct may hold at most " +
                  std::to_string(ElementType::MaxLeaves) +
                  " fields, counting those of its arrays of structs");
    for (uint64_t Copy = 0; Copy < Copies; ++Copy) {
      for (Leaf Run : Inner.Leaves) {
        if (Inner.Scalar)
          Run.Count = Where.Count;
        Run.Offset += Where.Offset + Copy * Inner.Size;
        Run.First += Copy * Inner.Members[Run.Member].Count;
        Run.Member += Struct.Members.size();
        Struct.Leaves.push_back(Run);
      }
    }
  }

  static void addMembers(ElementType &Struct, std::vector<Member> Members,
                         const Placement &Where) {
    for (Member &Field : Members) {
      Field.Path.insert(Field.Path.begin(), Where.Step);
      if (!Where.Step.Name.empty())
        Field.Suffix.insert(0, (Where.Step.IsFortran ? "%" : ".") +
                                   Where.Step.Name);
      Field.Count *= Where.Count;
      Struct.Members.push_back(std::move(Field));
    }
  }
};

std::unique_ptr<ElementType> ElementType::parse(std::string_view Json) {
  try {
    return std::make_unique<ElementType>(TypeParser::parse(json::parse(Json)));
  } catch (const json::exception &Failure) {
    throw Error(std::string("bad type description: ") + Failure.what());
  }
}

} // namespace acctwin
