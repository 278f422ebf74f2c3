// Visits the nodes of Flang's parse tree that acctwin reads or changes.
#include "compiler-pass/flang/tree/Walk.h"
#include "flang/Parser/parse-tree-visitor.h"

namespace acctwin::fortran {
namespace {

// NOLINTBEGIN(readability-identifier-naming): Flang calls Pre and Post.
struct Adapter {
  TreeVisitor &Visitor;

  template <class Node> bool Pre(Node &) { return true; }
  template <class Node> void Post(Node &) {}
  template <class Node> void Post(parser::Statement<Node> &Statement) {
    if (Statement.label)
      Visitor.seeLabel(*Statement.label);
  }

#define ACCTWIN_FORWARD_VISITS(Node)                                           \
  bool Pre(parser::Node &Seen) {                                               \
    Visitor.enter(Seen);                                                       \
    return true;                                                               \
  }                                                                            \
  void Post(parser::Node &Seen) { Visitor.leave(Seen); }
  ACCTWIN_VISITED_NODES(ACCTWIN_FORWARD_VISITS)
};
// NOLINTEND(readability-identifier-naming)

} // namespace

void TreeVisitor::walk(parser::Program &Root) {
  Adapter Calls{*this};
  parser::Walk(Root, Calls);
}

void TreeVisitor::walk(parser::Block &Root) {
  Adapter Calls{*this};
  parser::Walk(Root, Calls);
}

} // namespace acctwin::fortran
