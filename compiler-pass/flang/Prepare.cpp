// Changes HLFIR so that regions need less of Flang's runtime, and keeps what
// lowering to FIR would lose.
#include "compiler-pass/flang/Builder.h"
#include "compiler-pass/flang/Directives.h"
#include "compiler-pass/flang/Inlining.h"
#include "compiler-pass/flang/Loops.h"
#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "flang/Optimizer/Builder/Runtime/Stop.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"

namespace acctwin::fortran {

/// A device cannot allocate the host's variable, so the two sides of `a = b`
/// must conform already.
static void assignInPlace(Unit &File, hlfir::AssignOp Assignment) {
  Builder Build(File, Assignment);
  hlfir::Entity Left(Assignment.getLhs()), Right(Assignment.getRhs());
  if (Left.isPolymorphic() || Left.isCharacter())
    return;
  // Anything between the two would make Flang keep the right side in memory.
  if (Operation *Computed = Right.getDefiningOp<hlfir::ElementalOp>();
      Computed && Left.getDefiningOp<hlfir::DeclareOp>())
    Build.setInsertionPoint(Computed);
  Left = hlfir::derefPointersAndAllocatables(Build.Place, Build, Left);
  Value Unfit =
      Build.genIsNullAddr(Build.Place, Build.make<fir::BoxAddrOp>(Left));
  if (Right.isArray())
    for (auto [Own, Given] :
         llvm::zip(hlfir::genExtentsVector(Build.Place, Build, Left),
                   hlfir::genExtentsVector(Build.Place, Build, Right)))
      Unfit = Build.make<arith::OrIOp>(
          Unfit,
          Build.make<arith::CmpIOp>(arith::CmpIPredicate::ne,
                                    Build.integer(Own), Build.integer(Given)));
  Build.genIfThen(Build.Place, Unfit)
      .genThen([&] {
        fir::runtime::genReportFatalUserError(
            Build, Build.Place,
            "an assignment in a compute region cannot allocate its left side; "
            "allocate that beforehand, with the shape of the right side");
      })
      .end();
  Assignment.getLhsMutable().assign(Left);
  Assignment.setRealloc(false);
}

/// Flang calls its runtime to copy an array that may overlap the left side, but
/// makes loops of an expression.
static void assignByElement(Unit &File, hlfir::AssignOp Assignment) {
  hlfir::Entity Right(Assignment.getRhs());
  Type Element = Right.getFortranElementType();
  if (!Right.isVariable() || !Right.isArray() || !fir::isa_trivial(Element))
    return;
  Builder Build(File, Assignment);
  Right = hlfir::derefPointersAndAllocatables(Build.Place, Build, Right);
  Value Expression = hlfir::genElementalOp(
      Build.Place, Build, Element, hlfir::genShape(Build.Place, Build, Right),
      {},
      [&](mlir::Location Place, fir::FirOpBuilder &Inside,
          mlir::ValueRange Indices) {
        return hlfir::loadElementAt(Place, Inside, Right, Indices);
      },
      /*isUnordered=*/true);
  Assignment.getRhsMutable().assign(Expression);
  Build.setInsertionPointAfter(Assignment);
  Build.make<hlfir::DestroyOp>(Expression);
}

/// Flang lets control run on from a STOP to the end of the construct.
static void cutAfterStop(Unit &File, fir::CallOp Call) {
  Operation *Next = Call->getNextNode();
  if (!calleeName(Call).starts_with("_FortranAStopStatement") ||
      Call->getParentRegion()->hasOneBlock() ||
      !isa<acc::YieldOp, acc::TerminatorOp>(Next))
    return;
  Builder(File, Next).make<fir::UnreachableOp>();
  Next->erase();
}

/// Whether \p Computed may give access to the variable that \p Root declares.
static bool reaches(Value Computed, Operation *Root) {
  Operation *Step = Computed.getDefiningOp();
  if (!Step || fir::isa_trivial(Computed.getType()))
    return false;
  return Step == Root ||
         llvm::any_of(collect<Operation *>(Step), [&](Operation *Inner) {
           return llvm::any_of(Inner->getOperands(), [&](Value Operand) {
             return !Step->isAncestor(
                        Operand.getParentBlock()->getParentOp()) &&
                    reaches(Operand, Root);
           });
         });
}

/// The declaration of the variable that \p Part is in, if a callee can reach
/// that only through its arguments.
static hlfir::DeclareOp unsharedRoot(Value Part) {
  using enum fir::FortranVariableFlagsEnum;
  while (auto Section = Part.getDefiningOp<hlfir::DesignateOp>())
    Part = Section.getMemref();
  auto Root = Part.getDefiningOp<hlfir::DeclareOp>();
  if (!Root || Root.getStorage() ||
      bitEnumContainsAny(Root.getFortranAttrs().value_or(None),
                         target | pointer | internal_assoc | host_assoc))
    return {};
  return Root.getDummyScope() || Root.getMemref().getDefiningOp<fir::AllocaOp>()
             ? Root
             : nullptr;
}

/// Whether \p Part is written `b(:, :)` for a contiguous `b`, which Flang does
/// not mark as contiguous if the extents are not constants.
static bool isWholeSection(Builder &Build, Value Part) {
  auto Section = Part.getDefiningOp<hlfir::DesignateOp>();
  if (!Section || Section.getComponent() || Section.getComplexPart() ||
      llvm::is_contained(Section.getIsTriplet(), false))
    return false;
  hlfir::Entity Whole(Section.getMemref());
  if (!Whole.isSimplyContiguous())
    return false;
  auto IsOne = [](Value Each) { return fir::getIntIfConstant(Each) == 1; };
  return llvm::all_of(
      llvm::enumerate(hlfir::genExtentsVector(Build.Place, Build, Whole)),
      [&](auto Extent) {
        auto Triplet = Section.getIndices().slice(3 * Extent.index(), 3);
        return IsOne(Triplet[0]) && Triplet[1] == Extent.value() &&
               IsOne(Triplet[2]);
      });
}

/// Programs rely on `b = f(a)` giving `b` itself to the function, whose regions
/// then fill the device's copy. Flang does so only where its analysis can
/// follow every argument, which it cannot for an absent one.
static void evaluateInPlace(Unit &File, hlfir::AssignOp Assignment) {
  hlfir::Entity Left(Assignment.getLhs());
  auto Result = Assignment.getRhs().getDefiningOp<hlfir::EvaluateInMemoryOp>();
  if (!Result || Assignment.getRealloc() ||
      Left.getRank() != hlfir::Entity(Result.getResult()).getRank() ||
      !fir::isa_trivial(Left.getFortranElementType()) ||
      Left.getFortranElementType() !=
          hlfir::getFortranElementType(Result.getType()) ||
      !llvm::hasNItems(Result->getUsers(), 2))
    return;
  hlfir::DeclareOp Root = unsharedRoot(Left);
  if (!Root || reaches(Result, Root))
    return;
  // Only the left side's address may be computed between the two.
  for (Operation *Step = Result->getNextNode(); Step != Assignment;
       Step = Step->getNextNode())
    if (!Step || !(mlir::isMemoryEffectFree(Step) || isa<fir::LoadOp>(Step)))
      return;
  Builder Build(File, Assignment);
  if (!Left.isSimplyContiguous() && !isWholeSection(Build, Left))
    return;
  hlfir::computeEvaluateOpIn(
      Build.Place, Build, Result,
      hlfir::genVariableRawAddress(Build.Place, Build, Left));
  for (Operation *User : llvm::to_vector(Result->getUsers()))
    User->erase();
  Result.erase();
}

/// An associate name has the address of its selector, which `private` on the
/// name must leave shared.
static void renameIfAssociated(Value Private) {
  auto Declared = Private.getDefiningOp<hlfir::DeclareOp>();
  if (Declared && !Declared.getDummyScope() &&
      !isa_and_present<fir::AllocaOp, fir::AddrOfOp>(
          Declared.getMemref().getDefiningOp()))
    Declared->setAttr(RenamedAttribute,
                      mlir::UnitAttr::get(Declared.getContext()));
}

/// The compute constructs, the routines, and the procedures that those call.
static llvm::SetVector<Operation *> findDeviceCode(mlir::ModuleOp Module) {
  llvm::SetVector<Operation *> Found;
  for (auto Function : Module.getOps<mlir::func::FuncOp>())
    if (acc::isAccRoutine(Function))
      Found.insert(Function);
  Module.walk([&](acc::ComputeRegionOpInterface Each) { Found.insert(Each); });
  mlir::SymbolTable Symbols(Module);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (fir::CallOp Call : collect<fir::CallOp>(Found[Next]))
      if (Operation *Callee = Symbols.lookup(calleeName(Call)))
        Found.insert(Callee);
  return Found;
}

static void prepareDeviceCode(Unit &File, Operation *Code) {
  for (hlfir::AssignOp Each : collect<hlfir::AssignOp>(Code)) {
    assignByElement(File, Each);
    auto Declared = Each.getLhs().getDefiningOp<hlfir::DeclareOp>();
    if (!isa<mlir::func::FuncOp>(Code) && Each.getRealloc() &&
        !(Declared && Code->isAncestor(Declared)))
      assignInPlace(File, Each);
  }
  SmallVector<Operation *> Calls = collect<Operation *>(Code);
  llvm::erase_if(Calls,
                 std::not_fn(llvm::IsaPred<hlfir::CopyInOp, fir::CallOp>));
  for (Operation *Each : Calls)
    inlineRuntimeCall(File, Each);
}

bool prepare(Unit &File, mlir::ModuleOp Module) {
  for (hlfir::AssignOp Each : collect<hlfir::AssignOp>(Module))
    evaluateInPlace(File, Each);
  for (Operation *Code : findDeviceCode(Module))
    prepareDeviceCode(File, Code);
  Module.walk([](Operation *Each) {
    if (isa<acc::PrivateOp, acc::FirstprivateOp>(Each))
      renameIfAssociated(acc::getVar(Each));
  });
  for (fir::CallOp Call : collect<fir::CallOp>(Module))
    cutAfterStop(File, Call);
  Module.walk([](Operation *Each) {
    if (isa<fir::DoConcurrentOp, fir::DoConcurrentLoopOp>(Each))
      Each->setLoc(mlir::NameLoc::get(
          mlir::StringAttr::get(Each->getContext(), ConcurrentTag),
          Each->getLoc()));
  });
  return llvm::any_of(collect<Operation *>(Module), [](Operation *Each) {
    return isa_and_present<acc::OpenACCDialect>(Each->getDialect());
  });
}

} // namespace acctwin::fortran
