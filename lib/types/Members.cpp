// Prunes a type's description, and parses the result.
#include "lib/types/Members.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

namespace acctwin {

using nlohmann::json;

MemberSet membersOf(const ElementType &Type) {
  MemberSet All;
  for (const Member &Field : Type.members())
    if (Field.Kind != ScalarKind::Pointer)
      All.insert(Field.Suffix);
  return All;
}

void addChangedMembers(const ElementType &Type, const void *Before,
                       const void *After, uint64_t Count, MemberSet &Changed) {
  auto Differ = [&](uint64_t Offset, uint64_t Size) {
    return std::memcmp(static_cast<const char *>(Before) + Offset,
                       static_cast<const char *>(After) + Offset, Size) != 0;
  };
  if (Count == 0 || !Differ(0, Count * Type.size()))
    return;
  std::vector<bool> Found(Type.members().size());
  for (uint64_t Index = 0; Index < Count && std::ranges::count(Found, false);
       ++Index) {
    uint64_t Start = Index * Type.size();
    if (!Differ(Start, Type.size()))
      continue;
    for (const Leaf &Run : Type.leaves())
      if (!Found[Run.Member] &&
          Differ(Start + Run.Offset, Run.Count * Run.Size))
        Found[Run.Member] = true;
  }
  for (size_t Index = 0; Index < Found.size(); ++Index)
    if (const Member &Field = Type.members()[Index];
        Found[Index] && Field.Kind != ScalarKind::Pointer)
      Changed.insert(Field.Suffix);
}

/// Returns whether anything is left of \p Type, whose path is \p Suffix.
static bool prune(json &Type, const std::string &Suffix,
                  const MemberSet &Kept) {
  if (Type.is_string())
    return Kept.contains(Suffix);
  const char *Separator = Type.value("fortran", false) ? "%" : ".";
  json Fields = json::array();
  for (json &Field : Type.at("fields")) {
    std::string Path = Suffix;
    if (std::string Name = Field.at("name"); !Name.empty())
      Path.append(Separator).append(Name);
    if (prune(Field.at("type"), Path, Kept))
      Fields.push_back(std::move(Field));
  }
  Type["fields"] = Fields;
  return !Fields.empty();
}

const ElementType &withOnly(const ElementType &Type, const MemberSet &Kept) {
  if (Type.isScalar() || std::ranges::includes(Kept, membersOf(Type)))
    return Type; // NOLINT(bugprone-return-const-ref-from-parameter): interned
  // Never destroyed: the program's static destructors may run regions.
  static auto &Lock = *new std::mutex;
  static auto &Known = *new std::map<std::pair<const ElementType *, MemberSet>,
                                     const ElementType *>;
  std::lock_guard Guard(Lock);
  const ElementType *&Pruned = Known[{&Type, Kept}];
  if (!Pruned) {
    json Description = json::parse(Type.json());
    prune(Description, "", Kept);
    Pruned = internElementType(Description.dump());
  }
  return *Pruned;
}

} // namespace acctwin
