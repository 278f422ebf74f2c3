// Converts between the marked IR's type descriptions and LLVM's types.
#include "compiler-pass/passes/Types.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {

static constexpr std::pair<StringLiteral, Type::TypeID> FloatingTypes[] = {
    {"f16", Type::HalfTyID},     {"bf16", Type::BFloatTyID},
    {"f32", Type::FloatTyID},    {"f64", Type::DoubleTyID},
    {"f80", Type::X86_FP80TyID}, {"f128", Type::FP128TyID}};

std::optional<Scalar> asScalar(const json::Value &Description,
                               LLVMContext &Context) {
  StringRef Name = Description.getAsString().value_or("");
  if (Name == "ptr")
    return Scalar{PointerType::getUnqual(Context)};
  if (Name == "bool" || Name == "byte")
    return Scalar{Type::getInt8Ty(Context), false, Name == "bool"};
  bool IsComplex = Name.consume_front("c");
  for (auto [Spelling, Kind] : FloatingTypes)
    if (Name == Spelling)
      return Scalar{Type::getPrimitiveType(Context, Kind), true, false,
                    IsComplex};
  unsigned Bits = 0;
  if (Name.substr(1).getAsInteger(10, Bits))
    return std::nullopt;
  return Scalar{Type::getIntNTy(Context, Bits), Name[0] == 'i', Name[0] == 'l'};
}

std::optional<Scalar> variableType(const Clause &Reference) {
  LLVMContext &Context = Reference.Call->getContext();
  if (Reference.is(abi::Category::Pointer))
    return Scalar{PointerType::getUnqual(Context)};
  const json::Value *Description = Reference.Keys.get(key::Type);
  if (!Description || !Reference.is(abi::Category::Scalar))
    return std::nullopt;
  return asScalar(*Description, Context);
}

static const json::Array &fieldsOf(const json::Value &Description) {
  return *Description.getAsObject()->getArray("fields");
}

bool anyScalar(const json::Value &Description, LLVMContext &Context,
               function_ref<bool(Scalar)> Test, bool BitFields) {
  if (std::optional<Scalar> Found = asScalar(Description, Context))
    return Test(*Found);
  return any_of(fieldsOf(Description), [&](const json::Value &Field) {
    const json::Object &Keys = *Field.getAsObject();
    return Keys.get("bits")
               ? BitFields
               : anyScalar(*Keys.get("type"), Context, Test, BitFields);
  });
}

static uint64_t sizeOf(const json::Value &Description, IRBuilder<> &Build) {
  if (std::optional<Scalar> Found = asScalar(Description, Build.getContext()))
    return Found->parts() *
           Build.GetInsertBlock()->getDataLayout().getTypeAllocSize(
               Found->Part);
  return *Description.getAsObject()->getInteger("size");
}

static void forEachInElement(IRBuilder<> &Build, const json::Value &Description,
                             Value *Start,
                             function_ref<void(Scalar, Value *)> Emit) {
  if (std::optional<Scalar> Found = asScalar(Description, Build.getContext()))
    return Emit(*Found, Start);
  for (const json::Value &Field : fieldsOf(Description)) {
    const json::Object &Keys = *Field.getAsObject();
    uint64_t Count = 1;
    if (const json::Array *Extents = Keys.getArray("extents"))
      for (const json::Value &Extent : *Extents)
        Count *= *Extent.getAsInteger();
    Value *First =
        Build.CreateAdd(Start, Build.getInt64(*Keys.getInteger("offset")));
    const json::Value &Element = *Keys.get("type");
    forEachScalar(Build, Element, sizeOf(Element, Build), Build.getInt64(Count),
                  [&](Scalar Kind, Value *Offset) {
                    Emit(Kind, Build.CreateAdd(First, Offset));
                  });
  }
}

void forEachScalar(IRBuilder<> &Build, const json::Value &Description,
                   uint64_t Size, Value *Count,
                   function_ref<void(Scalar, Value *Offset)> Emit) {
  if (Count == Build.getInt64(1))
    return forEachInElement(Build, Description, Build.getInt64(0), Emit);
  Instruction *After = &*Build.GetInsertPoint();
  Instruction *Guarded =
      SplitBlockAndInsertIfThen(Build.CreateICmpSGT(Count, Build.getInt64(0)),
                                After->getIterator(), false);
  auto [Inside, Index] =
      SplitBlockAndInsertSimpleForLoop(Count, Guarded->getIterator());
  Build.SetInsertPoint(Inside);
  forEachInElement(Build, Description,
                   Build.CreateMul(Index, Build.getInt64(Size)), Emit);
  Build.SetInsertPoint(After);
}

static json::Object describeField(StringRef Name, uint64_t Offset, Type *Stored,
                                  const DataLayout &Layout) {
  json::Object Field{{"name", Name.str()}, {"offset", Offset}};
  json::Array Extents;
  for (; Stored->isArrayTy(); Stored = Stored->getArrayElementType())
    Extents.push_back(Stored->getArrayNumElements());
  if (!Extents.empty())
    Field["extents"] = std::move(Extents);
  Field["type"] = describeType(Stored, Layout);
  return Field;
}

json::Value describeType(Type *Stored, const DataLayout &Layout) {
  if (Stored->isPointerTy())
    return "ptr";
  for (auto [Spelling, Kind] : FloatingTypes)
    if (Stored->getTypeID() == Kind)
      return Spelling;
  if (!Stored->isSized() || Layout.getTypeAllocSize(Stored) == 0)
    return "byte";
  uint64_t Size = Layout.getTypeAllocSize(Stored);
  if (Stored->isIntegerTy() && isPowerOf2_64(Size) && Size <= 16)
    return "i" + std::to_string(8 * Size);

  json::Array Fields;
  if (auto *Struct = dyn_cast<StructType>(Stored)) {
    for (auto [Index, Member] : enumerate(Struct->elements()))
      if (Layout.getTypeAllocSize(Member) != 0)
        Fields.push_back(describeField(
            "field" + std::to_string(Index),
            Layout.getStructLayout(Struct)->getElementOffset(Index), Member,
            Layout));
  } else {
    if (!Stored->isArrayTy())
      Stored = ArrayType::get(Type::getInt8Ty(Stored->getContext()), Size);
    Fields.push_back(describeField("", 0, Stored, Layout));
  }
  return json::Object{{"size", Size}, {"fields", std::move(Fields)}};
}

KeyValues describeVariable(StringRef Name, Type *Stored,
                           const DataLayout &Layout) {
  using enum abi::Category;
  abi::Category Category = Stored->isSingleValueType() ? Scalar : Aggregate;
  return KeyValues{
      {key::Name, Name.str()},
      {key::Category, Category},
      {key::Type, describeType(Stored, Layout)},
      {key::Size, Stored->isSized()
                      ? std::max<uint64_t>(Layout.getTypeAllocSize(Stored), 1)
                      : 1}};
}

} // namespace acctwin::pass
