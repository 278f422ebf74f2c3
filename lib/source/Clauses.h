// The clauses of a directive, as they are written.
#pragma once

#include "lib/source/Mentions.h"

namespace acctwin::source {

/// Also each word of the directive's name.
struct Clause {
  std::string Name; ///< With no `present_or_`, and `self` for `host`.
  Tokens Whole;
  Tokens Modifier; ///< Before the colon: `+`, `readonly`.
  std::vector<Tokens> Arguments;
};
std::vector<Clause> clausesOf(const Statement &Directive);

/// Whether \p Each is a directive that has one of the blank-separated \p Words.
bool has(const Statement &Each, std::string_view Words);
/// Whether \p Each is a directive that starts with one of them.
bool starts(const Statement &Each, std::string_view Words);

/// The compute construct that is or encloses \p Each, or null.
const Statement *regionOf(const Statement &Each);

/// A variable in a clause.
struct Item : Mention {
  Clause Of;
};

inline constexpr std::string_view MappingClauses = "copy copyin copyout create";

/// The items of \p Directive that are \p Variable, in clauses called \p Names.
std::vector<Item> itemsOf(const Statement &Directive, std::string_view Names,
                          const Path &Variable, Form Layout);

} // namespace acctwin::source
