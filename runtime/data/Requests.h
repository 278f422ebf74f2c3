// What the data clauses of a directive ask for.
#pragma once

#include "runtime/data/Environment.h"

namespace acctwin::runtime {

/// One span under one clause. For `attach` and `detach`, only its Holder
/// counts.
struct Request {
  ClauseKind Kind;
  Span Data;
  Modifiers Given;

  bool copiesIn() const;
  bool copiesOut() const;
  /// Whether it never makes a mapping.
  bool onlyLooks() const {
    return Kind == ClauseKind::Present || Kind == ClauseKind::NoCreate;
  }
};

/// The spans of \p Reference. A name with no extent stands for the whole
/// mapping that it points to, or else for the variable itself.
std::vector<Span> resolveSpans(const Environment &Device,
                               const Invocation &Call, const Clause &Reference);

/// For each clause that maps, moves, attaches or compares data, in order.
std::vector<Request> requestsOf(const Environment &Device,
                                const Invocation &Call);

} // namespace acctwin::runtime
