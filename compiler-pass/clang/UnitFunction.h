// Marks what belongs to a whole translation unit and to no function.
#pragma once
#include "compiler-pass/clang/Builder.h"
#include "clang/AST/DeclOpenACC.h"

namespace acctwin::frontend {

struct UnitDirectives {
  KeyValues Settings;
  SmallVector<const OpenACCDeclareDecl *> Declares;
  SmallVector<FunctionDecl *> Routines;
};

/// The function that a call of \p Named runs: itself, or for a variable its
/// lambda. Null if it is neither.
FunctionDecl *calledFunction(NamedDecl *Named);

/// Builds a constructor function that holds their markers.
FunctionDecl *buildUnitFunction(Sema &Semantics, const UnitDirectives &Unit);

} // namespace acctwin::frontend
