// Names element types and their members, and keeps one object for each type.
#include "lib/types/ElementType.h"
#include "lib/base/Error.h"
#include "lib/types/Shape.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>

namespace acctwin {

std::string Member::spell(uint64_t Position) const {
  std::string Text;
  for (auto Field = Path.rbegin(); Field != Path.rend(); ++Field) {
    std::vector<int64_t> Extents(Field->Extents.begin(), Field->Extents.end());
    uint64_t Count = 1;
    for (int64_t Extent : Extents)
      Count *= Extent;
    if (!Extents.empty()) {
      Extents.erase(Extents.begin());
      if (Field->IsFortran)
        std::ranges::reverse(Extents);
      Shape Indices{Field->IsFortran ? IndexOrder::ColumnMajor
                                     : IndexOrder::RowMajor,
                    Extents, Field->LowerBounds};
      Text.insert(0, Indices.spell(Position % Count));
    }
    Position /= Count;
    if (!Field->Name.empty())
      Text.insert(0, (Field->IsFortran ? "%" : ".") + Field->Name);
  }
  return Text;
}

std::string ElementType::name() const {
  if (Scalar)
    return std::string(traitsOf(Leaves[0].Kind).Name);
  return "struct(" + std::to_string(Size) + ")";
}

const ElementType *internElementType(std::string_view Json,
                                     std::string *Problem) {
  // Never destroyed: the program's static destructors may run regions.
  static auto &Lock = *new std::mutex;
  static auto &Types = *new std::unordered_map<std::string, ElementType *>;

  std::string Text(Json);
  std::lock_guard Guard(Lock);
  if (auto Known = Types.find(Text); Known != Types.end())
    return Known->second;
  try {
    std::unique_ptr<ElementType> Parsed = ElementType::parse(Json);
    ElementType *&Canonical = Types[Parsed->json()];
    if (!Canonical)
      Canonical = Parsed.release();
    return Types[Text] = Canonical;
  } catch (const Error &Failure) {
    if (Problem)
      *Problem = Failure.what();
    return nullptr;
  }
}

const ElementType &scalarType(ScalarKind Kind) {
  static const auto Types = [] {
    std::array<const ElementType *, ScalarKindCount> All;
    for (unsigned Index = 0; Index < ScalarKindCount; ++Index) {
      std::string Name(traitsOf(static_cast<ScalarKind>(Index)).Name);
      All[Index] = internElementType('"' + Name + '"');
    }
    return All;
  }();
  return *Types[static_cast<unsigned>(Kind)];
}

} // namespace acctwin
