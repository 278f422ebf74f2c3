// Finds where a source file declares, reads and writes a variable.
#pragma once

#include "lib/source/SourceFile.h"

#include <optional>

namespace acctwin::source {

/// A variable's names with no subscripts and no `this`: {"cell", "mass"}.
using Path = std::vector<std::string>;

/// Of a name as a finding has it: "cell[3].mass", "CHUNK(l)%w".
Path pathOf(std::string_view Name, Form Layout);
/// Whether one is the other, or a part of it.
bool overlap(const Path &One, const Path &Other);

struct Mention {
  enum Role : uint8_t {
    Read,
    Assigned,
    Updated, ///< By `+=` or its kin.
    Passed,  ///< Its address goes to other code.
  };

  const Statement *In;
  Tokens Whole;                   ///< `cell[i].flux[j][k]`
  Tokens Name;                    ///< `cell[i].flux`
  std::vector<Tokens> Subscripts; ///< `j` and `k`
  Path Names;
  Role Does = Read;
  std::string Callee; ///< The innermost call that has it as an argument.
};

/// The reference that starts at the front of \p Some, with no role.
Mention referenceAt(Tokens Some, Form Layout);

/// In the head of \p Of. A directive has none, and a declared name is none.
std::vector<Mention> mentionsIn(const Statement &Of, Form Layout);
/// Those in and below \p Within that overlap \p Variable, in order.
std::vector<Mention> mentionsOf(const Path &Variable, const Statement &Within,
                                Form Layout);

/// A statement's head, less the `if (...)` that Fortran may put in front.
Tokens actionOf(const Statement &Of, Form Layout);

struct Declaration {
  const Statement *In; ///< A function, for its parameters.
  const Token *Name;
  Tokens Type;
  std::vector<Tokens> Extents;
  Tokens Initialiser;
  bool IsPointer = false; ///< Or a reference.
  bool IsParameter = false;

  /// Whether only its own function can reach it, and each call has its own.
  bool isLocal() const;
};

std::vector<Declaration> declarationsIn(const Statement &Of, Form Layout);
/// What \p Name means at \p From, if this file says.
std::optional<Declaration> findDeclaration(std::string_view Name,
                                           const Statement &From, Form Layout);

/// A loop whose counter goes up by 1.
struct CountedLoop {
  std::string Counter;
  Tokens First;
  Tokens Bound;
  bool ReachesBound;
};
std::optional<CountedLoop> countedLoop(const Statement &Loop, Form Layout);

} // namespace acctwin::source
