// A file of C, C++ or Fortran, as a tree of statements and directives.
#pragma once

#include "lib/source/Tokens.h"

#include <deque>

namespace acctwin::source {

struct Statement {
  enum Kind : uint8_t {
    Scope,     ///< The file, a namespace, a class, a module or a type.
    Function,  ///< Also a lambda, or a Fortran program.
    Block,     ///< Braces, or Fortran's `block` or `associate`.
    Loop,      ///< Also what a macro opens, since it may repeat.
    Branch,    ///< `if`, `switch`, `select` or `where`.
    Label,     ///< `case 1:`, or Fortran's `else` and `contains`.
    Directive, ///< A construct has what it governs as its children.
    Foreign,   ///< A line of the preprocessor, or another tool's directive.
    Simple,
  };

  Kind Is = Scope;
  /// Its own tokens before any child, less a label and the final semicolon. A
  /// directive's start after its sentinel.
  Tokens Head;
  size_t Begin = 0; ///< Offsets in the file, with the children and the ending.
  size_t End = 0;
  bool HasLabel = false; ///< Fortran's.
  Statement *Parent = nullptr;
  std::vector<const Statement *> Children;

  bool encloses(const Statement &Other) const;
  /// Itself and all below it, in the order of the text.
  std::vector<const Statement *> all() const;
  /// The nearest of that kind among itself and its parents, or null.
  const Statement *nearest(Kind Wanted) const;
  /// The child of the same parent that comes just before, or null.
  const Statement *previous() const;
};

class SourceFile {
public:
  /// Throws Error if the statements do not nest, as where the branches of an
  /// `#if` each open one.
  SourceFile(std::string_view Path, std::string Contents);
  SourceFile(const SourceFile &) = delete;

  const std::string Text;
  const Form Layout;

  bool isFortran() const { return Layout != Form::C; }
  const Statement &root() const { return Statements.front(); }
  /// Those whose heads have a token in \p Line, which is counted from 1.
  std::vector<const Statement *> at(uint32_t Line) const;

  size_t lineBegin(size_t Offset) const;
  /// Before the line's carriage return, if it has one.
  size_t lineEnd(size_t Offset) const;
  /// As written, on one line.
  std::string spell(Tokens Some) const;

private:
  std::vector<Token> All;
  std::deque<Statement> Statements;
};

/// Whether the directive whose tokens are \p Head governs other statements.
bool isConstruct(Tokens Head);

// These add to \p Into, which holds only the root, and throw Error.
void parseC(Tokens All, std::deque<Statement> &Into);
void parseFortran(Tokens All, std::deque<Statement> &Into);

} // namespace acctwin::source
