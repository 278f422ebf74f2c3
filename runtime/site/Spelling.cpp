// Names the value at some byte of the program's data.
#include "runtime/site/Spelling.h"

#include <algorithm>

namespace acctwin::runtime {

/// The leaf that holds the byte \p Inside an element; null for padding.
static const Leaf *leafAt(const ElementType &Type, uint64_t Inside) {
  std::span<const Leaf> Leaves = Type.leaves();
  auto After = std::ranges::upper_bound(Leaves, Inside, {}, &Leaf::Offset);
  if (After == Leaves.begin())
    return nullptr;
  const Leaf &Found = After[-1];
  return Inside - Found.Offset < Found.Count * Found.Size ? &Found : nullptr;
}

static std::string withoutThis(const std::string &Name) {
  constexpr std::string_view This = "this.";
  return Name.starts_with(This) ? Name.substr(This.size()) : Name;
}

Spelling spellByte(const Label &Data, int64_t Offset, std::string_view Name) {
  auto Size = static_cast<int64_t>(Data.Type->size());
  int64_t Index = Offset / Size - (Offset % Size < 0);
  std::string Own(Data.Name.empty() ? Name : Data.Name);
  if (Own.empty())
    Own = "(unnamed)";
  // The data of `s.x` is not better called by the name of `s`.
  bool IsMemberOfNamed =
      Name == "this" ||
      (Own.starts_with(Name) && Own.find_first_of(".-%") == Name.size());
  Spelling Result{Name.empty() || IsMemberOfNamed ? Own : std::string(Name),
                  Own};

  Shape Indices = Data.describe({}, {}, 0).Indices;
  Indices.First += Index;
  if (!Data.Type->isUntyped())
    Result.Element += Indices.spell(0);
  uint64_t Inside = Offset - Index * Size;
  if (const Leaf *Field = leafAt(*Data.Type, Inside)) {
    const Member &Holder = Data.Type->members()[Field->Member];
    Result.Variable += Holder.Suffix;
    Result.Element +=
        Holder.spell(Field->First + (Inside - Field->Offset) / Field->Size);
  }
  return {withoutThis(Result.Variable), withoutThis(Result.Element)};
}

std::optional<uint64_t> firstValueByte(const ElementType &Type,
                                       const Runs &Bytes) {
  for (Range Run : Bytes)
    for (uint64_t At = Run.Begin;
         At < std::min(Run.End, Run.Begin + Type.size()); ++At)
      if (const Leaf *Field = leafAt(Type, At % Type.size());
          Field && Field->Kind != ScalarKind::Pointer)
        return At;
  return std::nullopt;
}

} // namespace acctwin::runtime
