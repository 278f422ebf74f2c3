// Turns Clang's clauses into clause markers.
#pragma once
#include "compiler-pass/clang/Builder.h"
#include "clang/AST/OpenACCClause.h"

namespace acctwin::frontend {

using ClauseList = SmallVector<const OpenACCClause *>;

/// The clauses that hold on the CPU device. Those after a `device_type` for it
/// replace their defaults, and those for other devices are left out.
ClauseList activeClauses(ArrayRef<const OpenACCClause *> Written);

/// On a combined construct, whether the clause belongs to the loop.
bool isLoopClause(const OpenACCClause *Clause);

/// The entries of the clause's list of variables; empty if it has none.
ArrayRef<Expr *> listedItems(const OpenACCClause *Clause);

/// Adds a marker for \p Clause, or one for each variable that it lists.
void markClause(const Builder &Build, Marked &Directive,
                const OpenACCClause *Clause);

/// Adds a marker of the given kind for one entry of a list.
void markItem(const Builder &Build, Marked &Directive, abi::ClauseKind Kind,
              Expr *Item, const KeyValues &Extra = {});

/// Adds the markers of a `wait` clause or directive. \p Device may be null.
void markWait(const Builder &Build, Marked &Directive, Expr *Device,
              ArrayRef<Expr *> Queues);

} // namespace acctwin::frontend
