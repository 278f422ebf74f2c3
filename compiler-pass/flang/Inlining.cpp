// Writes out as loops what Flang would ask of its runtime, which no device has.
#include "compiler-pass/flang/Inlining.h"
#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace acctwin::fortran {
using hlfir::Entity;
using mlir::ValueRange;

static bool isPlain(Entity Data) {
  return !Data.isAssumedRank() && !Data.isPolymorphic() &&
         fir::isa_trivial(Data.getFortranElementType());
}

static SmallVector<Value> extentsOf(Builder &Build, Entity Data) {
  if (!Data.isArray())
    return {};
  return hlfir::genExtentsVector(Build.Place, Build, Data);
}

/// \p Visit gets subscripts that count from 1.
static void forEach(Builder &Build, ValueRange Extents,
                    llvm::function_ref<void(ValueRange)> Visit) {
  Builder::InsertionGuard Guard(Build);
  hlfir::LoopNest Nest = hlfir::genLoopNest(Build.Place, Build, Extents);
  Build.setInsertionPointToStart(Nest.body);
  Visit(Nest.oneBasedIndices);
}

static Value addressAt(Builder &Build, Entity Data, ValueRange Indices) {
  return hlfir::getElementAt(Build.Place, Build, Data, Indices);
}

/// The callee may never read this element.
static Value loadToMove(Builder &Build, Value Address) {
  Value Untyped = Build.address(Address);
  return Build.load(
      Build.convert(Address.getType(),
                    Build.call(stand_in::Moved, {Untyped}, Untyped.getType())));
}

static Value allocate(Builder &Build, fir::SequenceType Array,
                      ValueRange Extents) {
  SmallVector<Value> Unknown;
  for (auto [Fixed, Given] : llvm::zip(Array.getShape(), Extents))
    if (Fixed == fir::SequenceType::getUnknownExtent())
      Unknown.push_back(Given);
  return Build.make<fir::AllocMemOp>(Array, ValueRange(), Unknown);
}

/// The bits of a number that has a type as wide as they are; else null.
static Value bitsOf(Builder &Build, Value Number) {
  if (!Number.getType().isIntOrFloat())
    return {};
  return Build.createOrFold<arith::BitcastOp>(
      Build.Place,
      Build.getIntegerType(Number.getType().getIntOrFloatBitWidth()), Number);
}

/// Only what the callee changed goes back. Iterations may share an argument
/// that is only read, though its dummy has no INTENT(IN).
static void copyBack(Builder &Build, Entity Packed, Entity Original) {
  forEach(Build, extentsOf(Build, Original), [&](ValueRange Indices) {
    Value New = loadToMove(Build, addressAt(Build, Packed, Indices));
    Value Place = addressAt(Build, Original, Indices);
    Value Bits = bitsOf(Build, New);
    if (!Bits)
      return Build.store(New, Place);
    Build
        .genIfThen(Build.Place, Build.make<arith::CmpIOp>(
                                    arith::CmpIPredicate::ne, Bits,
                                    bitsOf(Build, loadToMove(Build, Place))))
        .genThen([&] { Build.store(New, Place); })
        .end();
  });
}

static void inlinePacking(Builder &Build, hlfir::CopyInOp CopyIn) {
  Entity Given(CopyIn.getVar());
  if (!isPlain(Given) || CopyIn.getVarIsPresent())
    return;
  Type Box = CopyIn.getCopiedIn().getType();
  auto Array = cast<fir::SequenceType>(Given.getElementOrSequenceType());
  Value Stack = Array.hasDynamicExtents() ? Value() : Build.local(Array);
  Value IsStrided = Build.genNot(
      Build.Place,
      Build.make<fir::IsContiguousBoxOp>(Given, /*Innermost=*/false));
  auto Pack = [&] {
    SmallVector<Value> Extents = extentsOf(Build, Given);
    Value Memory = Stack ? Stack
                         : Build.convert(Build.getRefType(Array),
                                         allocate(Build, Array, Extents));
    Entity Copy(Build.make<fir::EmboxOp>(fir::BoxType::get(Array), Memory,
                                         Build.genShape(Build.Place, Extents)));
    forEach(Build, Extents, [&](ValueRange Indices) {
      Build.store(loadToMove(Build, addressAt(Build, Given, Indices)),
                  addressAt(Build, Copy, Indices));
    });
    Build.make<fir::ResultOp>(Build.convert(Box, Copy));
  };
  Entity Packed(Build.genIfOp(Build.Place, {Box}, IsStrided, true)
                    .genThen(Pack)
                    .genElse([&] { Build.make<fir::ResultOp>(Value(Given)); })
                    .getResults()[0]);

  for (Operation *User : llvm::to_vector(CopyIn.getWasCopied().getUsers()))
    if (auto CopyOut = dyn_cast<hlfir::CopyOutOp>(User)) {
      Build.setInsertionPoint(CopyOut);
      Build.genIfThen(Build.Place, IsStrided)
          .genThen([&] {
            if (CopyOut.getVar())
              copyBack(Build, Packed, Given);
            if (!Stack)
              Build.make<fir::FreeMemOp>(
                  Build.convert(fir::HeapType::get(Array),
                                Build.make<fir::BoxAddrOp>(Packed)));
          })
          .end();
      CopyOut.erase();
    }
  CopyIn->replaceAllUsesWith(ValueRange{Packed, IsStrided});
  CopyIn.erase();
}

/// The elements are scaled by the largest, so that no square overflows.
static void inlineNorm(Builder &Build, fir::CallOp Call) {
  Entity Given(withoutConversions(Call.getArgs()[0]));
  if (!isPlain(Given) || !Given.isArray())
    return;
  Type Real = Call.getResult(0).getType();
  Value Zero = Build.createRealZeroConstant(Build.Place, Real);
  auto Fold = [&](llvm::function_ref<Value(Value, Value)> Combine) {
    Value Result = Build.local(Real);
    Build.store(Zero, Result);
    forEach(Build, extentsOf(Build, Given), [&](ValueRange Indices) {
      Build.store(Combine(Build.load(Result),
                          Build.load(addressAt(Build, Given, Indices))),
                  Result);
    });
    return Build.load(Result);
  };
  Value Largest = Fold([&](Value Known, Value Next) -> Value {
    return Build.make<arith::MaxNumFOp>(Known,
                                        Build.make<mlir::math::AbsFOp>(Next));
  });
  // Largest / Largest is a number unless Largest is zero or infinite.
  Value Ratio = Build.make<arith::DivFOp>(Largest, Largest);
  Value Scale = Build.make<arith::SelectOp>(
      Build.make<arith::CmpFOp>(arith::CmpFPredicate::OGT, Ratio, Zero),
      Largest, Build.createRealConstant(Build.Place, Real, 1U));
  Value Squares = Fold([&](Value Known, Value Next) -> Value {
    Value Scaled = Build.make<arith::DivFOp>(Next, Scale);
    return Build.make<arith::AddFOp>(Known,
                                     Build.make<arith::MulFOp>(Scaled, Scaled));
  });
  Call.getResult(0).replaceAllUsesWith(Build.make<arith::MulFOp>(
      Scale, Build.make<mlir::math::SqrtOp>(Squares)));
  Call.erase();
}

static void inlineSpread(Builder &Build, fir::CallOp Call) {
  Value Result = withoutConversions(Call.getArgs()[0]);
  Entity Given(withoutConversions(Call.getArgs()[1]));
  std::optional<int64_t> Axis =
      fir::getIntIfConstant(withoutConversions(Call.getArgs()[2]));
  if (!isPlain(Given) || !Axis)
    return;
  if (!Given.isArray())
    Given = Entity(Build.make<fir::BoxAddrOp>(Given));
  SmallVector<Value> Extents = extentsOf(Build, Given);
  Extents.insert(Extents.begin() + (*Axis - 1),
                 Build.convert(Build.getIndexType(),
                               Build.atLeastZero(Call.getArgs()[3])));
  auto Box = cast<fir::BoxType>(fir::unwrapRefType(Result.getType()));
  Value Memory = allocate(
      Build, cast<fir::SequenceType>(fir::unwrapRefType(Box.getEleTy())),
      Extents);
  Entity Spread(Build.make<fir::EmboxOp>(Box, Memory,
                                         Build.genShape(Build.Place, Extents)));
  forEach(Build, Extents, [&](ValueRange Indices) {
    SmallVector<Value> Others(Indices);
    Others.erase(Others.begin() + (*Axis - 1));
    Build.store(Build.load(addressAt(Build, Given, Others)),
                addressAt(Build, Spread, Indices));
  });
  Build.store(Spread, Result);
  Call.erase();
}

/// Before each use of a pointee, its descriptor gets the pointer's value.
static void inlineCrayPointer(Builder &Build, fir::CallOp Call) {
  Build.call(stand_in::Rebase, {Build.address(Call.getArgs()[0]),
                                Build.address(Call.getArgs()[1])});
  Call.erase();
}

void inlineRuntimeCall(Unit &File, Operation *Step) {
  Builder Build(File, Step);
  if (auto CopyIn = dyn_cast<hlfir::CopyInOp>(Step))
    return inlinePacking(Build, CopyIn);
  auto Call = dyn_cast<fir::CallOp>(Step);
  StringRef Name = Call ? calleeName(Call) : "";
  if (Name == "_FortranANorm2_4" || Name == "_FortranANorm2_8")
    inlineNorm(Build, Call);
  else if (Name == "_FortranASpread")
    inlineSpread(Build, Call);
  else if (Name == "_FortranAPointerAssociateScalar")
    inlineCrayPointer(Build, Call);
}

} // namespace acctwin::fortran
