// Builds the expressions and statements that stand in for a directive.
#include "compiler-pass/clang/Builder.h"
#include "acctwin/abi/Markers.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

namespace acctwin::frontend {

void diagnose(DiagnosticsEngine &Engine, DiagnosticsEngine::Level Level,
              SourceLocation Where, const Twine &Text) {
  // Clang applies -w only to its own warnings.
  if (Level == DiagnosticsEngine::Warning && Engine.getIgnoreAllWarnings())
    return;
  Engine.Report(Where, Engine.getCustomDiagID(Level, "%0")) << Text.str();
}

void Builder::warn(SourceLocation Where, const Twine &Text) const {
  diagnose(Context.getDiagnostics(), DiagnosticsEngine::Warning, Where, Text);
}

void Builder::error(SourceLocation Where, const Twine &Text) const {
  diagnose(Context.getDiagnostics(), DiagnosticsEngine::Error, Where, Text);
}

Expr *Builder::integer(int64_t Value) const {
  return IntegerLiteral::Create(Context, llvm::APInt(64, Value, true),
                                Context.LongLongTy, Location);
}

static Expr *convert(ASTContext &Context, Expr *Value, QualType Type,
                     CastKind Kind) {
  return ImplicitCastExpr::Create(Context, Type, Kind, Value, nullptr,
                                  VK_PRValue, {});
}

Expr *Builder::toInteger(Expr *Value) const {
  Value = Semantics.DefaultFunctionArrayLvalueConversion(Value).get();
  QualType Type = Value->getType();
  CastKind Kind = CK_IntegralCast;
  if (Type->isPointerType())
    Kind = CK_PointerToIntegral;
  else if (Type->isRealFloatingType())
    Kind = CK_FloatingToIntegral;
  return convert(Context, Value, Context.LongLongTy, Kind);
}

Expr *Builder::toBool(Expr *Value) const {
  Value = Semantics.DefaultFunctionArrayLvalueConversion(Value).get();
  if (Value->getType()->isBooleanType())
    return Value;
  return convert(Context, Value, Context.BoolTy,
                 Sema::ScalarTypeToBooleanCastKind(Value->getType()));
}

Expr *Builder::arithmetic(BinaryOperatorKind Operation, Expr *Left,
                          Expr *Right) const {
  return BinaryOperator::Create(Context, Left, Right, Operation,
                                Right->getType(), VK_PRValue, OK_Ordinary,
                                Location, {});
}

Expr *Builder::sizeOf(QualType Type) const {
  if (Type->isIncompleteType() || Type->isFunctionType())
    return integer(1);
  return toInteger(new (Context) UnaryExprOrTypeTraitExpr(
      UETT_SizeOf, Context.getTrivialTypeSourceInfo(Type, Location),
      Context.getSizeType(), Location, Location));
}

Expr *Builder::addressOf(Expr *Object) const {
  Expr *Address = Object;
  if (!isa<CXXThisExpr>(Object))
    Address = UnaryOperator::Create(
        Context, Object, UO_AddrOf, Context.getPointerType(Object->getType()),
        VK_PRValue, OK_Ordinary, Location, false, {});
  return convert(Context, Address, Context.VoidPtrTy, CK_BitCast);
}

Expr *Builder::nullPointer() const {
  return convert(Context, integer(0), Context.VoidPtrTy, CK_NullToPointer);
}

Expr *Builder::reference(ValueDecl *Declaration) const {
  Declaration->setIsUsed();
  return DeclRefExpr::Create(Context, {}, {}, Declaration, false, Location,
                             Declaration->getType().getNonReferenceType(),
                             VK_LValue);
}

Expr *Builder::text(const KeyValues &Keys) const {
  std::string Text = Keys.json();
  auto *Literal = StringLiteral::Create(
      Context, Text, StringLiteralKind::Ordinary, false,
      Context.getStringLiteralArrayType(Context.CharTy, Text.size()), Location);
  return addressOf(Literal);
}

FunctionDecl *Builder::markerFunction(StringRef Name) const {
  TranslationUnitDecl *Unit = Context.getTranslationUnitDecl();
  IdentifierInfo *Identifier = &Context.Idents.get(Name);
  if (auto *Known = Unit->lookup(Identifier).find_first<FunctionDecl>())
    return Known;

  SmallVector<QualType> Parameters{Context.VoidPtrTy};
  if (Name == marker::Begin || Name == marker::Clause)
    Parameters.push_back(Context.VoidPtrTy);
  if (Name == marker::Test)
    Parameters.append({Context.LongLongTy, Context.VoidPtrTy, Context.BoolTy});
  bool Answers = Name == marker::Test || Name == marker::Pick;
  FunctionProtoType::ExtProtoInfo Prototype;
  Prototype.Variadic = Name == marker::Clause;
  QualType Type = Context.getFunctionType(
      Answers ? Context.BoolTy : Context.VoidTy, Parameters, Prototype);

  auto *Function =
      FunctionDecl::Create(Context, Unit, {}, {}, Identifier, Type,
                           Context.getTrivialTypeSourceInfo(Type), SC_Extern);
  SmallVector<ParmVarDecl *> Declarations;
  for (QualType Parameter : Parameters)
    Declarations.push_back(ParmVarDecl::Create(
        Context, Function, {}, {}, nullptr, Parameter, nullptr, SC_None, {}));
  Function->setParams(Declarations);
  Function->setImplicit();
  Function->addAttr(AsmLabelAttr::CreateImplicit(Context, Name));
  Function->addAttr(NoThrowAttr::CreateImplicit(Context));
  Unit->addDecl(Function);
  return Function;
}

Expr *Builder::marker(StringRef Name, ArrayRef<Expr *> Arguments) const {
  FunctionDecl *Function = markerFunction(Name);
  Expr *Callee = convert(Context, reference(Function),
                         Context.getPointerType(Function->getType()),
                         CK_FunctionToPointerDecay);
  return CallExpr::Create(Context, Callee, Arguments, Function->getReturnType(),
                          VK_PRValue, Location, {});
}

VarDecl *Builder::local(QualType Type, Expr *Initial) const {
  auto *Variable = VarDecl::Create(
      Context, Owner, Location, Location, &Context.Idents.get("__acctwin"),
      Type, Context.getTrivialTypeSourceInfo(Type, Location), SC_None);
  Variable->setImplicit();
  Variable->addAttr(NoDebugAttr::CreateImplicit(Context));
  if (Initial)
    Variable->setInit(full(Initial));
  return Variable;
}

Stmt *Builder::declare(VarDecl *Variable) const {
  return new (Context) DeclStmt(DeclGroupRef(Variable), Location, Location);
}

Stmt *Builder::block(ArrayRef<Stmt *> Statements) const {
  return CompoundStmt::Create(Context, Statements, {}, Location, Location);
}

Expr *Builder::full(Expr *Value) const {
  if (!Context.getLangOpts().CPlusPlus)
    return Value;
  return ExprWithCleanups::Create(Context, Value, true, {});
}

/// A lambda's body is known by the function that the user wrote it in.
static std::string functionName(const FunctionDecl *Function) {
  while (isLambdaCallOperator(Function))
    if (const auto *Outer = dyn_cast_or_null<FunctionDecl>(
            Function->getParentFunctionOrMethod()))
      Function = Outer;
    else
      break;
  return Function->getQualifiedNameAsString();
}

KeyValues Builder::place() const {
  PresumedLoc Place = Context.getSourceManager().getPresumedLoc(Location);
  return {{key::File, Place.getFilename()},
          {key::Line, Place.getLine()},
          {key::Function, functionName(Owner)}};
}

Marked::Marked(const Builder &Build, abi::DirectiveKind Kind, KeyValues Keys)
    : Build(Build), Token(Build.local(Build.Context.LongLongTy)) {
  Keys.set(key::Directive, Kind);
  Keys.merge(Build.place());
  Calls.push_back(Build.marker(marker::Begin, {token(), Build.text(Keys)}));
}

Expr *Marked::token() const { return Build.addressOf(Build.reference(Token)); }

void Marked::add(abi::ClauseKind Kind, KeyValues Keys,
                 ArrayRef<Expr *> Operands) {
  Keys.set(key::Clause, Kind);
  SmallVector<Expr *> Arguments{token(), Build.text(Keys)};
  llvm::append_range(Arguments, Operands);
  Calls.push_back(Build.marker(marker::Clause, Arguments));
}

/// The markers are the token's initialiser, so that one statement holds them.
/// They form a balanced tree, as code generation recurses over it.
static Expr *sequence(const Builder &Build, ArrayRef<Expr *> Steps) {
  if (Steps.size() == 1)
    return Steps.front();
  size_t Half = Steps.size() / 2;
  return Build.arithmetic(BO_Comma, sequence(Build, Steps.take_front(Half)),
                          sequence(Build, Steps.drop_front(Half)));
}

Stmt *Marked::begin() const {
  SmallVector<Expr *> Steps(Calls);
  Steps.append({Build.marker(marker::Body, {token()}), Build.integer(0)});
  Token->setInit(Build.full(sequence(Build, Steps)));
  return Build.declare(Token);
}

Stmt *Marked::around(Stmt *Body) const {
  SmallVector<Stmt *> Statements{begin()};
  if (Body)
    Statements.push_back(Body);
  Statements.push_back(Build.marker(marker::End, {token()}));
  return Build.block(Statements);
}

Stmt *Marked::untilScopeEnds() const {
  Token->addAttr(CleanupAttr::CreateImplicit(
      Build.Context, Build.markerFunction(marker::End)));
  return begin();
}

} // namespace acctwin::frontend
