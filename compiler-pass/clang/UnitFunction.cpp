// Marks what belongs to a whole translation unit and to no function.
#include "compiler-pass/clang/UnitFunction.h"
#include "compiler-pass/clang/Clauses.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"

namespace acctwin::frontend {
using abi::DirectiveKind;

FunctionDecl *calledFunction(NamedDecl *Named) {
  if (auto *Variable = dyn_cast<VarDecl>(Named))
    if (const CXXRecordDecl *Class =
            Variable->getType().getNonReferenceType()->getAsCXXRecordDecl())
      return Class->getLambdaCallOperator();
  return dyn_cast<FunctionDecl>(Named);
}

static bool canStandFor(ASTContext &Context, const FunctionDecl *Bound,
                        const FunctionDecl *Routine) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Bound);
      Method && Method->isInstance() &&
      !Method->getParent()->isCapturelessLambda())
    return false;
  auto Signature = [&](const FunctionDecl *Function) {
    return isLambdaCallOperator(Function)
               ? Context.getFunctionType(Function->getReturnType(),
                                         Function->getType()
                                             ->castAs<FunctionProtoType>()
                                             ->getParamTypes(),
                                         {})
               : Function->getType();
  };
  return !Bound->isTemplated() &&
         Context.hasSameFunctionTypeIgnoringExceptionSpec(Signature(Bound),
                                                          Signature(Routine));
}

static void markFunction(const Builder &Build, Marked &Directive,
                         abi::ClauseKind Kind, FunctionDecl *Function) {
  KeyValues Keys;
  if (isLambdaCallOperator(Function) && !Function->isStatic())
    Keys.set(key::Lambda, true);
  Directive.add(Kind, std::move(Keys),
                {Build.addressOf(Build.reference(Function))});
}

/// A string names the function by its symbol; an identifier is looked up
/// beside the routine. Either way it takes the routine's parameters.
static void markBind(const Builder &Build, Marked &Directive,
                     const FunctionDecl *Routine,
                     const OpenACCBindClause *Bind) {
  StringRef Name = Bind->isStringArgument()
                       ? Bind->getStringArgument()->getString()
                       : Bind->getIdentifierArgument()->getName();
  for (const DeclContext *Scope = Routine->getDeclContext(); Scope;
       Scope = Scope->getParent())
    for (NamedDecl *Found :
         Scope->getRedeclContext()->lookup(&Build.Context.Idents.get(Name)))
      if (FunctionDecl *Function = calledFunction(Found);
          Function && canStandFor(Build.Context, Function, Routine))
        return markFunction(Build, Directive, abi::ClauseKind::Bind, Function);
  if (Build.Context.getLangOpts().CPlusPlus &&
      (!Bind->isStringArgument() || isLambdaCallOperator(Routine)))
    return Build.error(Bind->getBeginLoc(),
                       "no function '" + Name +
                           "' with the routine's type is declared");
  Directive.add(abi::ClauseKind::Bind, KeyValues{{key::Name, Name.str()}});
}

static Stmt *markRoutine(const Builder &Unit, FunctionDecl *Routine) {
  const OpenACCBindClause *Bind = nullptr;
  for (const auto *Attribute :
       Routine->specific_attrs<OpenACCRoutineDeclAttr>())
    for (const OpenACCClause *Clause : activeClauses(Attribute->Clauses))
      if (isa<OpenACCBindClause>(Clause))
        Bind = cast<OpenACCBindClause>(Clause);
  Builder Build(Unit.Semantics, Unit.Owner,
                Bind ? Bind->getBeginLoc() : Unit.Location);

  // Callers of these see the definition, and need no marker to find it.
  const auto *Method = dyn_cast<CXXMethodDecl>(Routine);
  if (Routine->isTemplated() || (Method && Method->isInstance() &&
                                 !(Bind && isLambdaCallOperator(Method)))) {
    if (Bind)
      Build.error(Bind->getBeginLoc(),
                  "'bind' is not supported on a template, a generic lambda or "
                  "a member function");
    return Build.block({});
  }
  Marked Directive(Build, DirectiveKind::Routine);
  markFunction(Build, Directive, abi::ClauseKind::Target, Routine);
  if (Bind)
    markBind(Build, Directive, Routine, Bind);
  return Directive.around(nullptr);
}

FunctionDecl *buildUnitFunction(Sema &Semantics, const UnitDirectives &Unit) {
  ASTContext &Context = Semantics.getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Start = Sources.getLocForStartOfFile(Sources.getMainFileID());
  QualType Type = Context.getFunctionType(Context.VoidTy, {}, {});
  auto *Function =
      FunctionDecl::Create(Context, Context.getTranslationUnitDecl(), Start,
                           Start, &Context.Idents.get("__acctwin_unit"), Type,
                           Context.getTrivialTypeSourceInfo(Type), SC_Static);
  Function->setImplicit();
  Function->addAttr(ConstructorAttr::CreateImplicit(Context, nullptr));
  Function->addAttr(NoDebugAttr::CreateImplicit(Context));

  Builder Build(Semantics, Function, Start);
  SmallVector<Stmt *> Body{
      Marked(Build, DirectiveKind::Unit, Unit.Settings).around(nullptr)};
  for (const OpenACCDeclareDecl *Declare : Unit.Declares) {
    Builder Here(Semantics, Function, Declare->getBeginLoc());
    Marked Directive(Here, DirectiveKind::Declare);
    for (const OpenACCClause *Clause : Declare->clauses())
      markClause(Here, Directive, Clause);
    Body.push_back(Directive.around(nullptr));
  }
  for (FunctionDecl *Routine : Unit.Routines)
    Body.push_back(markRoutine(Build, Routine));
  Function->setBody(Build.block(Body));
  return Function;
}

} // namespace acctwin::frontend
