// Tells the runtime where each call of an OpenACC data routine is.
#include "compiler-pass/clang/RoutineCalls.h"
#include "acctwin/abi/Routines.h"
#include "compiler-pass/clang/Types.h"
#include "clang/AST/ExprCXX.h"

namespace acctwin::frontend {

/// What the user would call the data: `a` for `(void *)&a[0]`.
static const Expr *namedData(const Expr *Argument) {
  Argument = Argument->IgnoreParenCasts();
  const auto *Address = dyn_cast<UnaryOperator>(Argument);
  if (!Address || Address->getOpcode() != UO_AddrOf)
    return Argument;
  const Expr *Object = Address->getSubExpr()->IgnoreParens();
  const auto *Element = dyn_cast<ArraySubscriptExpr>(Object);
  const auto *Index =
      Element ? dyn_cast<IntegerLiteral>(Element->getIdx()) : nullptr;
  return Index && Index->getValue().isZero()
             ? Element->getBase()->IgnoreParenImpCasts()
             : Object;
}

static KeyValues describeCall(const Builder &Build, const CallExpr &Call,
                              StringRef Routine) {
  KeyValues Data{{key::Clause, abi::ClauseKind::Target}};
  ASTContext &Context = Build.Context;
  const Expr *Given = Call.getArg(abi::dataArgumentOf(Routine));
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressImplicitBase = true;
  namedData(Given)->printPretty(Stream, nullptr, Policy);
  Data.set(key::Name, Name);
  QualType Pointer = Given->IgnoreParenCasts()->getType();
  QualType Element = Context.getBaseElementType(
      Pointer->isPointerType() ? Pointer->getPointeeType() : Pointer);
  // Bytes may hold anything; the first region to use them knows what.
  if ((Pointer->isPointerType() || Pointer->isArrayType()) &&
      !Element->isIncompleteType() && !Element->isCharType() &&
      !Element->isStdByteType() && !Element->isFunctionType())
    Data.set(key::Type, describeType(Context, Element));

  KeyValues Keys = Build.place();
  Keys.set(key::Clauses, std::array{Data});
  return Keys;
}

static void mark(Sema &Semantics, FunctionDecl *Function, Stmt *Code,
                 llvm::DenseSet<const Stmt *> &Done) {
  if (!Code || isa<LambdaExpr>(Code))
    return;
  for (Stmt *Child : Code->children())
    mark(Semantics, Function, Child, Done);
  auto *Call = dyn_cast<CallExpr>(Code);
  FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getIdentifier() || !Callee->isExternC() ||
      !abi::takesData(Callee->getName()) ||
      Call->getNumArgs() <= abi::dataArgumentOf(Callee->getName()) ||
      !Done.insert(Call).second)
    return;
  Builder Build(Semantics, Function, Call->getBeginLoc());
  Expr *First = Call->getArg(0);
  Expr *Notice =
      Build.marker(abi::CallNotice,
                   {Build.text(describeCall(Build, *Call, Callee->getName()))});
  if (First->isPRValue() && First->getType()->isScalarType())
    Call->setArg(0, Build.arithmetic(BO_Comma, Notice, First));
}

void markRoutineCalls(Sema &Semantics, FunctionDecl *Function,
                      llvm::DenseSet<const Stmt *> &Done) {
  mark(Semantics, Function, Function->getBody(), Done);
}

} // namespace acctwin::frontend
