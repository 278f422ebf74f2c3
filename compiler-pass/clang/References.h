// Describes the data that a clause names: a variable, member or section.
#pragma once
#include "compiler-pass/clang/Builder.h"
#include <optional>

namespace acctwin::frontend {

/// The keys and operands of a clause marker.
struct Reference {
  KeyValues Keys;
  SmallVector<Expr *> Operands;
  /// The variable, if the reference is to it or to its elements; null for a
  /// member, `this`, or any other expression.
  const ValueDecl *Variable = nullptr;
  /// The type of the innermost elements.
  QualType Element;
};

/// Describes \p Item, one entry in a clause's list. A bare pointer gets a
/// dimension for its target: of its declared extent if it is an array
/// parameter, else of length 0. On failure an error has been reported.
std::optional<Reference> describeReference(const Builder &Build,
                                           abi::ClauseKind Kind, Expr *Item);

/// The variable that \p Item names or takes elements of, if any.
const ValueDecl *referencedVariable(Expr *Item);

} // namespace acctwin::frontend
