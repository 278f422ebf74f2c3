// Describes Fortran's variables as the marked IR's references.
#include "compiler-pass/flang/Variables.h"
#include "flang/Optimizer/Builder/MutableBox.h"
#include "flang/Optimizer/Support/Utils.h"
#include "mlir/IR/IRMapping.h"

namespace acctwin::fortran {

/// The layout of CFI_cdesc_t, and of the addendum that Flang gives to some.
static uint64_t descriptorSize(fir::BaseBoxType Box) {
  constexpr uint64_t Header = 24, PerDimension = 24, Addendum = 16;
  return Header + PerDimension * fir::getBoxRank(Box) +
         (fir::boxHasAddendum(Box) ? Addendum : 0);
}

namespace {
struct Layout {
  uint64_t Size;
  uint64_t Alignment;
  SmallVector<uint64_t> Offsets; ///< Of a derived type's components.
};
} // namespace

static Layout layoutOf(Builder &Build, Type Stored) {
  constexpr uint64_t Word = 8;
  if (auto Box = dyn_cast<fir::BaseBoxType>(Stored))
    return {descriptorSize(Box), Word};
  if (auto Array = dyn_cast<fir::SequenceType>(Stored)) {
    Layout Whole = layoutOf(Build, Array.getEleTy());
    return {Whole.Size * Array.getConstantArraySize(), Whole.Alignment};
  }
  if (auto Complex = dyn_cast<mlir::ComplexType>(Stored)) {
    Layout Part = layoutOf(Build, Complex.getElementType());
    return {2 * Part.Size, Part.Alignment};
  }
  if (auto Text = dyn_cast<fir::CharacterType>(Stored))
    return {Text.getFKind() * static_cast<uint64_t>(
                                  Text.hasConstantLen() ? Text.getLen() : 1),
            Text.getFKind()};
  SmallVector<Type> Parts;
  if (auto Record = dyn_cast<fir::RecordType>(Stored))
    llvm::append_range(Parts, llvm::make_second_range(Record.getTypeList()));
  else if (auto Tuple = dyn_cast<mlir::TupleType>(Stored))
    llvm::append_range(Parts, Tuple.getTypes());
  else if (auto Logical = dyn_cast<fir::LogicalType>(Stored))
    return {Logical.getFKind(), Logical.getFKind()};
  else if (!Stored.isIntOrFloat())
    return {Word, Word};
  else if (uint64_t Bytes =
               llvm::PowerOf2Ceil((Stored.getIntOrFloatBitWidth() + 7) / 8))
    return {Bytes, Bytes};

  Layout Whole{0, 1};
  for (Type Each : Parts) {
    Layout Part = layoutOf(Build, Each);
    Whole.Offsets.push_back(llvm::alignTo(Whole.Size, Part.Alignment));
    Whole.Size = Whole.Offsets.back() + Part.Size;
    Whole.Alignment = std::max(Whole.Alignment, Part.Alignment);
  }
  Whole.Size = llvm::alignTo(Whole.Size, Whole.Alignment);
  return Whole;
}

uint64_t sizeOf(Builder &Build, Type Stored) {
  return layoutOf(Build, Stored).Size;
}

static json::Object describeField(Builder &Build, StringRef Name,
                                  uint64_t Offset, Type Stored) {
  json::Object Field{{"name", Name.str()}, {"offset", Offset}};
  json::Array Extents;
  if (auto Array = dyn_cast<fir::SequenceType>(Stored)) {
    Extents = json::Array(llvm::reverse(Array.getShape()));
    Stored = Array.getEleTy();
  }
  if (auto Text = dyn_cast<fir::CharacterType>(Stored))
    Extents.push_back(Text.getLen());
  if (!Extents.empty())
    Field["extents"] = std::move(Extents);
  Field["type"] = describeType(Build, Stored);
  return Field;
}

static json::Value describeRecord(Builder &Build, fir::RecordType Record) {
  Layout Whole = layoutOf(Build, Record);
  json::Array Fields;
  for (auto [Component, Offset] :
       llvm::zip(Record.getTypeList(), Whole.Offsets)) {
    auto &[Name, Stored] = Component;
    if (sizeOf(Build, Stored) == 0)
      continue;
    // A private component's name has its type's before it.
    json::Object Field = describeField(
        Build, StringRef(Name).substr(Name.rfind('.') + 1), Offset, Stored);
    if (isa<fir::SequenceType>(Stored))
      if (auto Firsts = fir::getComponentLowerBoundsIfNonDefault(
              Record, Name, Build.getModule()))
        Field["first"] = json::Array(*Firsts);
    Fields.push_back(std::move(Field));
  }
  if (Fields.empty())
    return "byte";
  return json::Object{
      {"size", Whole.Size}, {"fields", std::move(Fields)}, {"fortran", true}};
}

json::Value describeType(Builder &Build, Type Stored) {
  auto Bits = [&] { return std::to_string(8 * sizeOf(Build, Stored)); };
  if (auto Record = dyn_cast<fir::RecordType>(Stored))
    return describeRecord(Build, Record);
  if (isa<fir::BaseBoxType>(Stored))
    return json::Object{
        {"size", sizeOf(Build, Stored)},
        {"fields", json::Array{json::Object{
                       {"name", ""}, {"offset", 0}, {"type", "ptr"}}}}};
  if (auto Text = dyn_cast<fir::CharacterType>(Stored))
    return "u" + std::to_string(8 * Text.getFKind());
  if (auto Complex = dyn_cast<mlir::ComplexType>(Stored))
    return ("c" + *describeType(Build, Complex.getElementType()).getAsString())
        .str();
  if (isa<mlir::FloatType>(Stored))
    return (Stored.isBF16() ? "bf" : "f") +
           std::to_string(Stored.getIntOrFloatBitWidth());
  if (isa<fir::LogicalType>(Stored))
    return "l" + Bits();
  if (Stored.isIntOrIndex())
    return (Stored.isUnsignedInteger() ? "u" : "i") + Bits();
  return isa<mlir::NoneType, mlir::TupleType>(Stored) ? "byte" : "ptr";
}

fir::ReboxOp reboxIfPresent(Value Candidate) {
  auto Choice = Candidate.getDefiningOp<fir::IfOp>();
  if (!Choice || !Choice.getCondition().getDefiningOp<fir::IsPresentOp>() ||
      Choice.getNumResults() != 1)
    return {};
  Block &Then = Choice.getThenRegion().front();
  return Then.getOperations().size() == 2 ? dyn_cast<fir::ReboxOp>(Then.front())
                                          : nullptr;
}

Value handleOf(Value Wrapped) {
  if (auto Box = Wrapped.getDefiningOp<fir::EmboxOp>(); Box && !Box.getSlice())
    return handleOf(Box.getMemref());
  if (auto Text = Wrapped.getDefiningOp<fir::EmboxCharOp>())
    return handleOf(Text.getMemref());
  auto Box = Wrapped.getDefiningOp<fir::ReboxOp>();
  if (!Box)
    Box = reboxIfPresent(Wrapped);
  if (Box && !Box.getSlice() && Box.getBox().getDefiningOp<fir::DeclareOp>())
    return Box.getBox();
  // An optional array or string of explicit shape.
  if (auto Choice = Wrapped.getDefiningOp<arith::SelectOp>();
      Choice && Choice.getFalseValue().getDefiningOp<fir::AbsentOp>())
    return handleOf(Choice.getTrueValue());
  // The same, with lower bounds of its own.
  if (auto Choice = Wrapped.getDefiningOp<fir::IfOp>();
      Choice && Choice.getCondition().getDefiningOp<fir::IsPresentOp>() &&
      Choice.getNumResults() == 1)
    if (auto Made = Choice.getThenRegion()
                        .front()
                        .getTerminator()
                        ->getOperand(0)
                        .getDefiningOp<fir::EmboxOp>();
        Made && !Made.getSlice() &&
        Made.getMemref() ==
            Choice.getCondition().getDefiningOp()->getOperand(0))
      return handleOf(Made.getMemref());
  return Wrapped;
}

static SmallVector<Value> firstsOf(Value Shape) {
  if (!Shape)
    return {};
  if (auto Both = Shape.getDefiningOp<fir::ShapeShiftOp>())
    return llvm::to_vector(Both.getOrigins());
  if (auto Shift = Shape.getDefiningOp<fir::ShiftOp>())
    return llvm::to_vector_of<Value>(Shift.getOrigins());
  return {};
}

Variable::Variable(Builder &Build, Value Given)
    : Name("a temporary"), Handle(handleOf(Given)) {
  Value Shape;
  SmallVector<Value> Lengths;
  if (auto Declared = Handle.getDefiningOp<fir::DeclareOp>()) {
    Name = sourceName(Declared.getUniqName());
    Shape = Declared.getShape();
    Lengths = Declared.getTypeparams();
    if (cast<fir::FortranVariableOpInterface>(*Declared).isOptional())
      Present = Build.make<fir::IsPresentOp>(Build.getI1Type(), Handle);
  } else if (auto Box = Given.getDefiningOp<fir::EmboxOp>()) {
    Shape = Box.getShape();
    Lengths = Box.getTypeparams();
  } else if (auto Text = Given.getDefiningOp<fir::EmboxCharOp>()) {
    Lengths.push_back(Text.getLen());
  }
  Element = fir::getFortranElementType(fir::unwrapRefType(Handle.getType()));
  if (isa<fir::BaseBoxType>(fir::unwrapRefType(Handle.getType())))
    readDescriptor(Build, Shape);
  else
    readShape(Build, Shape, Lengths);
  if (Operation *Declared = Handle.getDefiningOp();
      Declared && Declared->hasAttr(RenamedAttribute) && !isScalar())
    Base = Build.call(stand_in::Rename, {Base}, Base.getType());
}

void Variable::readDescriptor(Builder &Build, Value Shape) {
  auto Box = cast<fir::BaseBoxType>(fir::unwrapRefType(Handle.getType()));
  auto Read = [&] { return Build.loadIfRef(Build.Place, Handle); };
  if (Box.isAssumedRank()) {
    Build.error("an array of assumed rank is not supported here");
    Descriptor = Read();
    Base = Build.address(Build.createNullConstant(Build.Place));
    return;
  }
  if (Present)
    Descriptor =
        Build.genIfOp(Build.Place, {Box}, Present, true)
            .genThen([&] { Build.make<fir::ResultOp>(Read()); })
            .genElse([&] {
              Build.make<fir::ResultOp>(fir::factory::createUnallocatedBox(
                  Build, Build.Place, Box, {}));
            })
            .getResults()[0];
  else
    Descriptor = Read();
  Base = Build.address(Build.make<fir::BoxAddrOp>(Descriptor));

  SmallVector<Value> Firsts = firstsOf(Shape);
  bool HasOwnFirsts = fir::isBoxAddress(Handle.getType()) ||
                      !Handle.getDefiningOp<fir::DeclareOp>();
  for (unsigned Axis = 0; Axis < fir::getBoxRank(Box); ++Axis) {
    auto Found = Build.make<fir::BoxDimsOp>(
        Descriptor, Build.convert(Build.getIndexType(), Build.integer(Axis)));
    Value First = HasOwnFirsts     ? Found.getLowerBound()
                  : Firsts.empty() ? Build.integer(1)
                                   : Firsts[Axis];
    Dimensions.push_back({Build.integer(First),
                          Build.atLeastZero(Build.integer(Found.getExtent())),
                          Build.integer(Found.getByteStride())});
  }
  MayBeStrided = !Dimensions.empty() && !fir::isAllocatableType(Box);
  if (isa<fir::CharacterType>(Element) || isa<fir::ClassType>(Box))
    ElementBytes =
        Build.make<fir::BoxEleSizeOp>(Build.getI64Type(), Descriptor);
  else if (MayBeStrided || Dimensions.empty())
    ElementBytes = Build.integer(sizeOf(Build, Element));
}

void Variable::readShape(Builder &Build, Value Shape,
                         mlir::ValueRange Lengths) {
  Base = Build.address(Handle);
  Value Stride = Build.integer(sizeOf(Build, Element));
  if (auto Text = dyn_cast<fir::CharacterType>(Element)) {
    if (!Text.hasConstantLen() && !Lengths.empty())
      Stride = Build.multiply(Stride, Build.integer(Lengths[0]));
    ElementBytes = Stride;
  }
  auto Array =
      dyn_cast<fir::SequenceType>(fir::unwrapRefType(Handle.getType()));
  if (!Array)
    return;
  SmallVector<Value> Firsts = firstsOf(Shape), Extents;
  if (auto Plain = Shape ? Shape.getDefiningOp<fir::ShapeOp>() : nullptr)
    Extents = Plain.getExtents();
  else if (auto Both =
               Shape ? Shape.getDefiningOp<fir::ShapeShiftOp>() : nullptr)
    llvm::append_range(Extents, Both.getExtents());
  for (auto [Axis, Fixed] : llvm::enumerate(Array.getShape())) {
    bool IsFixed = Fixed != fir::SequenceType::getUnknownExtent();
    AssumedSize =
        !IsFixed && (Extents.empty() ||
                     Extents[Axis].getDefiningOp<fir::AssumedSizeExtentOp>());
    Value Length = IsFixed       ? Build.integer(Fixed)
                   : AssumedSize ? Build.integer(0)
                                 : Build.integer(Extents[Axis]);
    Dimensions.push_back(
        {Firsts.empty() ? Build.integer(1) : Build.integer(Firsts[Axis]),
         Length, Stride});
    Stride = Build.multiply(Stride, Length);
  }
}

Reference Variable::data(Builder &Build, ArrayRef<Value> Bounds) const {
  auto Text = dyn_cast<fir::CharacterType>(Element);
  uint64_t Size = Text                           ? Text.getFKind()
                  : isa<mlir::NoneType>(Element) ? 1
                                                 : sizeOf(Build, Element);
  bool IsPlain = isScalar() && !isa<fir::RecordType, mlir::TupleType>(Element);
  Reference Made{KeyValues{{key::Name, Name},
                           {key::Category, IsPlain ? abi::Category::Scalar
                                                   : abi::Category::Aggregate},
                           {key::Type, describeType(Build, Element)},
                           {key::Size, std::max<uint64_t>(Size, 1)}},
                 {Base}};
  if (isScalar())
    return Made;

  Value Zero = Build.integer(0), One = Build.integer(1);
  for (size_t Axis = Dimensions.size(); Axis-- > 0;) {
    auto [First, Length, Stride] = Dimensions[Axis];
    Value Lower = Zero;
    if (Bounds.size() == Dimensions.size()) {
      auto Given = Bounds[Axis].getDefiningOp<acc::DataBoundsOp>();
      Lower = Build.integer(Given.getLowerbound());
      Length = Build.atLeastZero(Build.add(
          Build.subtract(Build.integer(Given.getUpperbound()), Lower), One));
    }
    if (MayBeStrided) {
      // The runtime counts upwards, so a reversed section starts at its end.
      Value Reversed =
          Build.make<arith::CmpIOp>(arith::CmpIPredicate::slt, Stride, Zero);
      Lower = Build.make<arith::SelectOp>(
          Reversed, Build.subtract(One, Build.add(Lower, Length)), Lower);
      Stride = Build.make<arith::SelectOp>(
          Reversed, Build.subtract(Zero, Stride), Stride);
    }
    Made.Operands.append({Lower, Length, Stride});
  }
  if (Text)
    Made.Operands.append(
        {Zero, Build.make<arith::DivUIOp>(ElementBytes, Build.integer(Size)),
         Build.integer(Size)});
  else if (ElementBytes)
    Made.Operands.append({Zero, One, ElementBytes});
  Made.Keys.set(key::Dimensions,
                std::string(Made.Operands.size() / abi::PerDimension,
                            abi::ArrayDimension));
  Made.Keys.set(key::Rank, Dimensions.size());
  if (Bounds.empty())
    Made.Keys.set(AssumedSize ? key::Unsized : key::Whole, true);
  for (const Dimension &Each : Dimensions)
    Made.Operands.push_back(Each.First);
  return Made;
}

Reference Variable::attachable(Builder &Build, ArrayRef<Value> Bounds) const {
  Reference Made = data(Build, Bounds);
  if (!fir::isBoxAddress(Handle.getType()) || Present ||
      !Made.Keys.has(key::Dimensions))
    return Made;
  std::string Letters = Made.Keys.text(key::Dimensions).str();
  Letters[0] = abi::PointerDimension;
  Made.Keys.set(key::Dimensions, Letters);
  Made.Keys.set(key::Category, abi::Category::Pointer);
  Made.Keys.set(key::Descriptor, sizeOf(Build, Descriptor.getType()));
  Made.Operands[0] = Build.address(Handle);
  return Made;
}

Reference Variable::descriptor(Builder &Build) const {
  return {KeyValues{{key::Name, Name},
                    {key::Category, abi::Category::Aggregate},
                    {key::Type, describeType(Build, Descriptor.getType())},
                    {key::Size, sizeOf(Build, Descriptor.getType())}},
          {Build.address(Handle)}};
}

Value Variable::at(Builder &Build, Value Like, Value Address) const {
  if (!Descriptor)
    return Build.convert(Handle.getType(), Address);
  Value Copy = Build.local(Like.getType());
  Build.store(Like, Copy);
  Build.call(stand_in::Rebase, {Build.address(Copy), Address});
  return fir::isBoxAddress(Handle.getType()) ? Copy : Build.load(Copy);
}

Value Variable::count(Builder &Build) const {
  Value Count = Build.integer(1);
  for (const Dimension &Each : Dimensions)
    Count = Build.multiply(Count, Each.Extent);
  return Count;
}

Value Variable::contiguousBytes(Builder &Build) const {
  using enum arith::CmpIPredicate;
  Value Zero = Build.integer(0);
  Value Bytes =
      ElementBytes ? ElementBytes : Build.integer(sizeOf(Build, Element));
  for (const Dimension &Each : Dimensions)
    Bytes = Build.make<arith::SelectOp>(
        Build.make<arith::CmpIOp>(eq, Each.Stride, Bytes),
        Build.multiply(Bytes, Each.Extent), Bytes);
  Value IsEmpty = Build.make<arith::OrIOp>(
      Build.genIsNullAddr(Build.Place, Base),
      Build.make<arith::CmpIOp>(eq, count(Build), Zero));
  return Build.make<arith::SelectOp>(IsEmpty, Zero, Bytes);
}

bool isSameDesignator(Value Left, Value Right) {
  if (Left == Right)
    return true;
  auto First = dyn_cast<mlir::OpResult>(Left);
  auto Second = dyn_cast<mlir::OpResult>(Right);
  if (!First || !Second || Left.getType() != Right.getType() ||
      First.getResultNumber() != Second.getResultNumber())
    return false;
  Operation *Step = First.getOwner(), *Other = Second.getOwner();
  return (isa<fir::LoadOp>(Step) || mlir::isMemoryEffectFree(Step)) &&
         Step->getNumRegions() == 0 && Step->getName() == Other->getName() &&
         Step->getAttrDictionary() == Other->getAttrDictionary() &&
         llvm::all_of_zip(Step->getOperands(), Other->getOperands(),
                          isSameDesignator);
}

Value redeclare(Builder &Build, Value Old, Value New,
                llvm::function_ref<Value(Value)> Inner) {
  auto Declared = Old.getDefiningOp<fir::DeclareOp>();
  if (!Declared)
    return New;
  mlir::IRMapping Changes;
  if (Value Shape = Declared.getShape())
    Changes.map(Shape, Inner(Shape));
  for (Value Length : Declared.getTypeparams())
    Changes.map(Length, Inner(Length));
  auto Copy = cast<fir::DeclareOp>(Build.clone(*Declared, Changes));
  Copy.getMemrefMutable().assign(New);
  Copy.getDummyScopeMutable().clear();
  Copy.getStorageMutable().clear();
  Copy.setStorageOffset(0);
  Copy.removeDummyArgNoAttr();
  if (std::optional<fir::FortranVariableFlagsEnum> Flags =
          Copy.getFortranAttrs())
    Copy.setFortranAttrs(
        bitEnumClear(*Flags, fir::FortranVariableFlagsEnum::optional |
                                 fir::FortranVariableFlagsEnum::host_assoc));
  return Copy;
}

void isolate(Builder &Build, const Variable &Data, const Extent &Code) {
  Value New = Data.at(Build, Data.Descriptor, Build.alias(Data.Base));
  New = redeclare(Build, Data.Handle, New, std::identity());
  if (Data.Present)
    New = Build.make<arith::SelectOp>(Data.Present, New,
                                      Build.make<fir::AbsentOp>(New.getType()));
  rebind(Build, Data.Handle, New, Code);
}

namespace {

/// Recomputes from one handle what was computed from another.
struct Substitution {
  Builder &Build;
  Value Old;
  Value New;
  llvm::DenseMap<Value, Value> Done;

  Value of(Value Outer) {
    if (isSameDesignator(Outer, Old))
      return New;
    Operation *Step = Outer.getDefiningOp();
    if (!Step || !mlir::isMemoryEffectFree(Step) ||
        fir::isa_trivial(Outer.getType()))
      return Outer;
    if (Value Known = Done.lookup(Outer))
      return Known;
    mlir::IRMapping Changes;
    for (Operation *Each : collect<Operation *>(Step))
      for (Value Operand : Each->getOperands())
        if (!Step->isAncestor(Operand.getParentBlock()->getParentOp()))
          if (Value Changed = of(Operand); Changed != Operand)
            Changes.map(Operand, Changed);
    if (!Changes.getValueMap().empty())
      Build.clone(*Step, Changes);
    return Done[Outer] = Changes.lookupOrDefault(Outer);
  }
};

} // namespace

void rebind(Builder &Build, Value Old, Value New, const Extent &Code) {
  // What makes the new handle may be in the code, and still needs the old.
  auto IsLater = [&](Operation *User) {
    Operation *Made = New.getDefiningOp();
    Operation *Beside = Made->getBlock()->findAncestorOpInBlock(*User);
    return !Beside || Made->isBeforeInBlock(Beside);
  };
  SmallVector<mlir::OpOperand *> Operands;
  for (Operation *Each : Code.operations())
    if (IsLater(Each))
      llvm::append_range(Operands,
                         llvm::make_pointer_range(Each->getOpOperands()));
  Substitution Change{Build, Old, New, llvm::DenseMap<Value, Value>()};
  for (mlir::OpOperand *Each : Operands)
    if (!Code.defines(Each->get()))
      Each->set(Change.of(Each->get()));
    else if (isSameDesignator(Each->get(), Old))
      Each->set(New);
}

} // namespace acctwin::fortran
