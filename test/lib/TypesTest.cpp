// Type descriptions flatten correctly, bad ones are refused, and positions are
// spelt as the user would write them.
#include "lib/base/Error.h"
#include "lib/types/ElementType.h"
#include "lib/types/Shape.h"

#include <gtest/gtest.h>

namespace acctwin {
namespace {

TEST(ElementType, EveryScalarIsInternedUnderItsName) {
  for (unsigned Index = 0; Index < ScalarKindCount; ++Index) {
    auto Kind = static_cast<ScalarKind>(Index);
    const ScalarTraits &Traits = traitsOf(Kind);
    const ElementType &Type = scalarType(Kind);
    EXPECT_EQ(scalarKindNamed(Traits.Name), Kind);
    EXPECT_EQ(Type.name(), Traits.Name);
    EXPECT_EQ(internElementType(Type.json()), &Type);
    EXPECT_EQ(Type.size(), traitsOf(Traits.Part).Size *
                               (Traits.Class == ScalarClass::Complex ? 2 : 1));
  }
}

TEST(ElementType, NestedArraysKeepTheirPaths) {
  auto Type = ElementType::parse(R"({"size":104,"fields":[
    {"name":"next","offset":96,"type":"ptr"},
    {"name":"cell","offset":0,"extents":[2,2],"type":{"size":24,"fields":[
      {"name":"","offset":0,"type":{"size":4,"fields":[
        {"name":"id","offset":0,"type":"i32"}]}},
      {"name":"x","offset":8,"type":"f64","extents":[2]}]}}]})");
  EXPECT_EQ(Type->name(), "struct(104)");
  EXPECT_EQ(Type->valuesPerElement(), 12U);
  EXPECT_TRUE(Type->hasPointers());
  ASSERT_EQ(Type->leaves().size(), 9U);

  const Leaf &Run = Type->leaves()[5];
  const Member &Field = Type->members()[Run.Member];
  EXPECT_EQ(Run.Offset, 56U);
  EXPECT_EQ(Field.Suffix, ".cell.x");
  EXPECT_EQ(Field.spell(Run.First + 1), ".cell[1][0].x[1]");
  EXPECT_EQ(Type->members()[Type->leaves()[0].Member].spell(3),
            ".cell[1][1].id");
}

TEST(ElementType, EqualTypesAreOneObject) {
  const ElementType *Type = internElementType(
      R"({"size":4,"fields":[{"name":"a\"b","offset":0,"type":"f32"}]})");
  ASSERT_NE(Type, nullptr);
  EXPECT_EQ(Type, internElementType(R"({"other":1, "fields":[
    {"type":"f32","extents":[],"offset":0,"name":"a\"b"}], "size":4})"));
  EXPECT_EQ(Type, internElementType(Type->json()));
}

TEST(ElementType, EmptyFieldsHaveNoValues) {
  auto Type = ElementType::parse(R"({"size":4,"fields":[
    {"name":"tail","offset":4,"type":"f32","extents":[0]},
    {"name":"","offset":0,"type":"i32","bits":[0,0]},
    {"name":"e","offset":0,"type":{"size":0,"fields":[]},
     "extents":[1000000000000]}]})");
  EXPECT_TRUE(Type->leaves().empty());
  EXPECT_EQ(Type->valuesPerElement(), 0U);
}

std::string withField(const std::string &Keys) {
  return R"({"size":8000000,"fields":[{"name":"a",)" + Keys + "}]}";
}

TEST(ElementType, BadDescriptionsAreRefusedWithACause) {
  std::string Deep = "\"i8\"";
  for (unsigned Depth = 0; Depth <= ElementType::MaxDepth; ++Depth)
    Deep = withField(Deep.insert(0, R"("offset":0,"type":)"));
  for (const std::string &Json : std::initializer_list<std::string>{
           "", "f64", "\"f65\"", "7", "{}", R"({"size":-1,"fields":[]})",
           R"({"size":1,"fields":{}})", Deep,
           withField(R"("offset":7999999,"type":"i16")"),
           withField(R"("offset":0,"type":"f32","bits":[0,3])"),
           withField(R"("offset":0,"type":"i8","bits":[0])"),
           withField(R"("offset":0,"type":"i8",
                        "extents":[4294967296,4294967296])")}) {
    std::string Problem;
    EXPECT_EQ(internElementType(Json, &Problem), nullptr) << Json;
    EXPECT_TRUE(Problem.starts_with("bad type description: ")) << Problem;
  }
}

TEST(ElementType, AStructPastTheLimitIsRefusedWithTheLimit) {
  std::string Problem;
  EXPECT_EQ(internElementType(R"({"size":40000000,"fields":[{"name":"a",
    "offset":0,"extents":[20000000],"type":{"size":2,
    "fields":[{"name":"b","offset":0,"type":"i8"}]}}]})",
                              &Problem),
            nullptr);
  EXPECT_TRUE(Problem.starts_with("a struct may hold at most 16777216 fields"))
      << Problem;
}

TEST(Shape, SpellsEachLanguagesIndices) {
  const int64_t Inner[] = {4, 5}, Lower[] = {-1, 0, 10};
  EXPECT_EQ(Shape().spell(7), "[7]");
  EXPECT_EQ(Shape{IndexOrder::Scalar}.spell(0), "");
  EXPECT_EQ((Shape{IndexOrder::RowMajor, Inner}.spell(47)), "[2][1][2]");
  EXPECT_EQ((Shape{IndexOrder::ColumnMajor, Inner}.spell(47)), "(4,2,3)");
  EXPECT_EQ((Shape{IndexOrder::ColumnMajor, Inner, Lower}.spell(47)),
            "(2,1,12)");
}

TEST(Shape, CountsFromTheSectionsStart) {
  const int64_t Inner[] = {10};
  EXPECT_EQ((Shape{IndexOrder::RowMajor, Inner, {}, 25}.spell(7)), "[3][2]");
  EXPECT_EQ((Shape{IndexOrder::RowMajor, Inner, {}, -3}.spell(0)), "[-1][7]");
}

TEST(Shape, IsFlatWhenAnExtentIsUnknown) {
  const int64_t Inner[] = {4, 0};
  EXPECT_EQ((Shape{IndexOrder::RowMajor, Inner}.spell(47)), "[47]");
}

} // namespace
} // namespace acctwin
