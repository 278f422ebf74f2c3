// Visits the nodes of Flang's parse tree that acctwin reads or changes.
//
// Each instance of Flang's own walker takes long to compile, so there is one.
#pragma once
#include "flang/Parser/parse-tree.h"

namespace acctwin::fortran {
namespace parser = Fortran::parser;

// clang-format off
#define ACCTWIN_VISITED_NODES(X)                                               \
  X(AccClauseList) X(ActionStmt) X(Block) X(DoConstruct) X(Expr)               \
  X(FunctionReference) X(FunctionSubprogram) X(LabelDoStmt) X(ModuleStmt)      \
  X(Name) X(OpenACCBlockConstruct) X(OpenACCCombinedConstruct)                 \
  X(OpenACCLoopConstruct) X(OpenACCRoutineConstruct)                           \
  X(OpenACCStandaloneDeclarativeConstruct) X(SpecificationPart)                \
  X(SubroutineSubprogram) X(UseStmt) X(ExecutionPartConstruct)                 \
  X(AssociateConstruct)
// clang-format on

class TreeVisitor {
public:
  virtual ~TreeVisitor() = default;

#define ACCTWIN_DECLARE_VISITS(Node)                                           \
  virtual void enter(parser::Node &) {}                                        \
  virtual void leave(parser::Node &) {}
  ACCTWIN_VISITED_NODES(ACCTWIN_DECLARE_VISITS)
#undef ACCTWIN_DECLARE_VISITS

  /// Called after the statement that has the label.
  virtual void seeLabel(parser::Label) {}

  void walk(parser::Program &Root);
  void walk(parser::Block &Root);
};

/// The node of type \p Node that the union \p Holder has, directly or through
/// an Indirection; else null.
template <class Node, class Union> Node *getIf(Union &Holder) {
  return std::visit(
      [](auto &Held) -> Node * {
        using Type = std::decay_t<decltype(Held)>;
        if constexpr (std::is_same_v<Type, Node>)
          return &Held;
        else if constexpr (std::is_same_v<Type,
                                          Fortran::common::Indirection<Node>>)
          return &Held.value();
        else
          return nullptr;
      },
      Holder.u);
}

/// The same, for a statement or construct in a block.
template <class Node>
Node *getExecutable(parser::ExecutionPartConstruct &Item) {
  auto *Executable = getIf<parser::ExecutableConstruct>(Item);
  return Executable ? getIf<Node>(*Executable) : nullptr;
}

} // namespace acctwin::fortran
