// Rewrites a pragma's tokens before Clang parses them, to add our own
// directives and to read spellings that Clang rejects.
#pragma once
#include "acctwin/abi/Vocabulary.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <functional>

namespace clang {
class Preprocessor;
} // namespace clang

namespace acctwin::frontend {

/// What was written and the AST lacks, by the location of a directive's name.
struct Extensions {
  /// Our own directives reach the parser disguised as standard ones.
  llvm::DenseMap<clang::SourceLocation, abi::DirectiveKind> TrueKinds;
  /// The levels of a `loop`. Clang drops one that an outer loop has taken.
  llvm::DenseMap<clang::SourceLocation, llvm::SmallVector<llvm::StringRef, 3>>
      Levels;
};

/// Clang takes a section only of a variable or a member, and reduces no complex
/// number. Such a base is passed through as `NAME[((void)(base), 0)]`, where
/// NAME starts with this.
inline constexpr char AnyBaseName[] = "__acctwin_any_base";
inline constexpr unsigned MaxWrappedRank = 7;

/// The NAME that yields an `int` after \p Rank more subscripts. Each reduction
/// operator has its own, since Clang lets nested clauses give a name only one.
std::string anyBaseName(unsigned Rank, llvm::StringRef Operator);

using DirectiveCallback = std::function<void(clang::SourceLocation)>;

/// Must be called before lexing starts. \p Added must outlive the lexing.
void installDialect(clang::Preprocessor &Source, Extensions &Added,
                    DirectiveCallback OnDirective);

} // namespace acctwin::frontend
