// Builds FIR at one place in the source, and the markers of a directive.
#include "compiler-pass/flang/Builder.h"
#include "acctwin/abi/Markers.h"
#include "flang/Optimizer/Support/InternalNames.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace acctwin::fortran {

Builder::Builder(Unit &File, Operation *At)
    : FirOpBuilder(At, fir::KindMapping(At->getContext())), File(File),
      Place(At->getLoc()) {}

Value Builder::integer(int64_t Number) {
  return createIntegerConstant(Place, getI64Type(), Number);
}

Value Builder::add(Value Left, Value Right) {
  return createOrFold<arith::AddIOp>(Place, Left, Right);
}

Value Builder::subtract(Value Left, Value Right) {
  return createOrFold<arith::SubIOp>(Place, Left, Right);
}

Value Builder::multiply(Value Left, Value Right) {
  return createOrFold<arith::MulIOp>(Place, Left, Right);
}

Value Builder::atLeastZero(Value Number) {
  return fir::factory::genMaxWithZero(*this, Place, Number);
}

Value Builder::call(StringRef Name, ArrayRef<Value> Arguments, Type Result) {
  std::string Symbol = (stand_in::Prefix + Name + "$").str();
  for (Value Each : Arguments)
    Symbol += isa<mlir::IntegerType>(Each.getType()) ? 'i' : 'p';
  mlir::func::FuncOp Callee = getNamedFunction(Symbol);
  if (!Callee)
    Callee = createFunction(
        Place, Symbol,
        getFunctionType(mlir::ValueRange(Arguments).getTypes(),
                        ArrayRef<Type>(&Result, Result ? 1 : 0)));
  auto Call = make<fir::CallOp>(Callee, Arguments);
  return Result ? Call.getResult(0) : Value();
}

Value Builder::alias(Value Address) {
  Value Untyped = address(Address);
  return convert(Address.getType(),
                 call(stand_in::Alias, {Untyped}, Untyped.getType()));
}

Value Builder::text(std::string Text) {
  File.Texts.push_back(std::move(Text));
  return call(stand_in::Text, {integer(File.Texts.size() - 1)},
              getRefType(getI8Type()));
}

void Builder::moveHere(mlir::Region &Code) {
  auto IsEnd = llvm::IsaPred<acc::YieldOp, acc::TerminatorOp, fir::ResultOp>;
  Block &Entry = Code.front();
  Entry.eraseArguments(0, Entry.getNumArguments());
  // On a stack that grew in each iteration, a loop would soon run out.
  for (auto Local : llvm::make_early_inc_range(Entry.getOps<fir::AllocaOp>()))
    if (Local->getNumOperands() == 0)
      Local->moveBefore(getAllocaBlock(), getAllocaBlock()->begin());
  if (Code.hasOneBlock() && IsEnd(Entry.getTerminator())) {
    Entry.getTerminator()->erase();
    getInsertionBlock()->getOperations().splice(getInsertionPoint(),
                                                Entry.getOperations());
    return;
  }
  mlir::Region &Moved =
      make<mlir::scf::ExecuteRegionOp>(mlir::TypeRange()).getRegion();
  Moved.takeBody(Code);
  InsertionGuard Guard(*this);
  for (Block &Each : Moved)
    if (Operation *End = Each.getTerminator(); IsEnd(End)) {
      setInsertionPoint(End);
      make<mlir::scf::YieldOp>();
      End->erase();
    }
}

std::string Builder::file() const {
  auto Found = Place->findInstanceOf<mlir::FileLineColLoc>();
  std::string Path = Found ? File.asTyped(Found.getFilename()) : File.Source;
  return json::isUTF8(Path) ? Path : json::fixUTF8(Path);
}

unsigned Builder::line() const {
  auto Found = Place->findInstanceOf<mlir::FileLineColLoc>();
  return Found ? Found.getLine() : 0;
}

mlir::func::FuncOp Builder::function() const {
  return getInsertionBlock()
      ->getParent()
      ->getParentOfType<mlir::func::FuncOp>();
}

void Builder::warn(const Twine &Text) const {
  if (File.Settings.flag(key::Warnings))
    llvm::errs()
        << (file() + ":" + Twine(line()) + ": warning: " + Text + "\n").str();
}

void Builder::error(const Twine &Text) const {
  File.Errors.push_back((file() + ":" + Twine(line()) + ": " + Text).str());
}

Marked::Marked(Builder &Build, DirectiveKind Kind, KeyValues Keys)
    : Build(Build), Token(Build.address(Build.local(Build.getI64Type()))) {
  mlir::func::FuncOp Function = Build.function();
  auto Program = Function->getAttrOfType<mlir::StringAttr>("fir.bindc_name");
  Keys.set(key::Directive, Kind);
  Keys.set(key::File, Build.file());
  Keys.set(key::Line, Build.line());
  Keys.set(key::Function, Program ? Program.getValue().lower()
                                  : sourceName(Function.getSymName()));
  Build.call(marker::Begin, {Token, Build.text(Keys.json())});
}

void Marked::add(ClauseKind Kind, KeyValues Keys, ArrayRef<Value> Operands) {
  Keys.set(key::Clause, Kind);
  SmallVector<Value> Arguments{Token, Build.text(Keys.json())};
  llvm::append_range(Arguments, Operands);
  Build.call(marker::Clause, Arguments);
}

void Marked::body() { Build.call(marker::Body, {Token}); }
void Marked::end() { Build.call(marker::End, {Token}); }

void Marked::around(mlir::Region *Code) {
  body();
  if (Code)
    Build.moveHere(*Code);
  end();
}

Extent::Extent(mlir::Region &Code) {
  llvm::append_range(Blocks, llvm::make_pointer_range(Code));
}

bool Extent::contains(Block *Inner) const {
  mlir::Region *Code = Blocks.front()->getParent();
  Block *Own = Inner->getParent() == Code
                   ? Inner
                   : Code->findAncestorBlockInRegion(*Inner);
  return llvm::is_contained(Blocks, Own);
}

SmallVector<Operation *> Extent::operations() const {
  SmallVector<Operation *> Found;
  for (Block *Each : Blocks)
    for (Operation &Outer : *Each)
      llvm::append_range(Found, collect<Operation *>(&Outer));
  return Found;
}

SmallVector<mlir::OpOperand *> Extent::inputs() const {
  SmallVector<mlir::OpOperand *> Found;
  for (Operation *Each : operations())
    for (mlir::OpOperand &Operand : Each->getOpOperands())
      if (!defines(Operand.get()))
        Found.push_back(&Operand);
  return Found;
}

bool Extent::callsGangRoutine(const Unit &File) const {
  return llvm::any_of(operations(), [&](Operation *Each) {
    auto Call = dyn_cast<fir::CallOp>(Each);
    return Call && File.GangRoutines.contains(calleeName(Call));
  });
}

std::string sourceName(StringRef Symbol) {
  return fir::NameUniquer::deconstruct(Symbol).second.name;
}

Value withoutConversions(Value Converted) {
  while (auto Step = Converted.getDefiningOp<fir::ConvertOp>())
    Converted = Step.getValue();
  return Converted;
}

StringRef calleeName(fir::CallOp Call) {
  return Call.getCallee() ? Call.getCallee()->getLeafReference().getValue()
                          : "";
}

} // namespace acctwin::fortran
