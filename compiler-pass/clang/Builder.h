// Builds the expressions and statements that stand in for a directive.
#pragma once
#include "compiler-pass/KeyValues.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/JSON.h"

namespace acctwin::frontend {
using namespace clang;
namespace json = llvm::json;

/// Reports at \p Where. \p Text is shown as it is.
void diagnose(DiagnosticsEngine &Engine, DiagnosticsEngine::Level Level,
              SourceLocation Where, const Twine &Text);

/// Makes AST nodes that belong to one function and have one location. They are
/// meant for code generation, and Sema has not checked them.
class Builder {
public:
  Builder(Sema &Semantics, FunctionDecl *Owner, SourceLocation Location)
      : Semantics(Semantics), Context(Semantics.getASTContext()), Owner(Owner),
        Location(Location) {}

  /// Integers are 64 bits wide, and signed.
  Expr *integer(int64_t Value) const;
  Expr *toInteger(Expr *Value) const;
  Expr *arithmetic(BinaryOperatorKind Operation, Expr *Left, Expr *Right) const;
  Expr *sizeOf(QualType Type) const;

  Expr *toBool(Expr *Value) const;
  Expr *addressOf(Expr *Object) const;
  Expr *nullPointer() const;
  Expr *reference(ValueDecl *Declaration) const;
  Expr *text(const KeyValues &Keys) const;
  /// The file, line and function.
  KeyValues place() const;
  /// Calls one of the functions in abi/Markers.h.
  Expr *marker(StringRef Name, ArrayRef<Expr *> Arguments) const;
  FunctionDecl *markerFunction(StringRef Name) const;

  VarDecl *local(QualType Type, Expr *Initial = nullptr) const;
  Stmt *declare(VarDecl *Variable) const;
  Stmt *block(ArrayRef<Stmt *> Statements) const;
  /// Lets \p Value, which may make temporaries, stand as a full expression.
  Expr *full(Expr *Value) const;

  void warn(SourceLocation Where, const Twine &Text) const;
  void error(SourceLocation Where, const Twine &Text) const;

  Sema &Semantics;
  ASTContext &Context;
  FunctionDecl *const Owner;
  const SourceLocation Location;
};

/// Collects the markers of one directive.
class Marked {
public:
  Marked(const Builder &Build, abi::DirectiveKind Kind, KeyValues Keys = {});

  void add(abi::ClauseKind Kind, KeyValues Keys = {},
           ArrayRef<Expr *> Operands = {});
  Expr *token() const;

  /// The markers around \p Body, which may be null, and which control leaves
  /// only at its end.
  Stmt *around(Stmt *Body) const;
  /// A declaration that begins the directive, and ends it however control
  /// leaves the enclosing block.
  Stmt *untilScopeEnds() const;

private:
  Stmt *begin() const;

  const Builder &Build;
  VarDecl *Token;
  SmallVector<Expr *> Calls;
};

} // namespace acctwin::frontend
