// Reads what NVIDIA's compiler accepts and Flang's checks refuse.
//
// Some of it can be told only from types, or from the constructs around it. So
// Flang checks the tree, learn() keeps the errors that have a cure, and a fresh
// tree of the same text is changed at those places and checked again.
#pragma once
#include "compiler-pass/flang/tree/Walk.h"
#include "flang/Parser/message.h"

#include <set>

namespace acctwin::fortran {

class Extensions : TreeVisitor {
public:
  struct Warning {
    parser::CharBlock Source;
    std::string Text;
  };

  /// The name in each `use` that it adds, which is in no source.
  static inline const std::string AddedModule = "iso_c_binding";

  explicit Extensions(const parser::AllCookedSources &Sources)
      : Sources(Sources) {}

  /// Changes a tree that has not been checked.
  void apply(parser::Program &Tree);
  /// Whether any of \p Errors is new, and has a cure.
  bool learn(parser::Messages &Errors);
  /// Puts back what was only hidden from the checks.
  void restore();

  /// Of the last tree: how each extension was read, and the modules that it
  /// uses and does not define.
  std::vector<Warning> Warnings;
  std::vector<parser::CharBlock> UsedModules;

private:
  enum class Fault {
    ComparedLogicals,
    AllocatedPointer,
    Gang,
    Worker,
    Vector,
    CollapsedLoop,
    SecondShape,
    DeclaredRoutine,
    MissingCName,
    AttachedAssociate
  };
  struct Refusal {
    Fault Kind;
    parser::ProvenanceRange Place;
  };

  void enter(parser::AccClauseList &List) override;
  void enter(parser::OpenACCStandaloneDeclarativeConstruct &Declare) override;
  void enter(parser::SpecificationPart &Part) override;
  void leave(parser::SpecificationPart &) override { Declared.pop_back(); }
  void enter(parser::AssociateConstruct &Construct) override {
    Associates.push_back(&std::get<0>(Construct.t).statement);
  }
  void leave(parser::AssociateConstruct &) override { Associates.pop_back(); }
  void enter(parser::ModuleStmt &Module) override;
  void enter(parser::UseStmt &Use) override;
  void enter(parser::ExecutionPartConstruct &Item) override;
  void leave(parser::Expr &Value) override;
  void leave(parser::FunctionReference &Call) override;

  bool wasRefused(Fault Kind, parser::CharBlock Within) const;
  bool dropRedeclarations(parser::DeclarationConstruct &Item);
  void dropSecondShape(const parser::Name &Array,
                       std::optional<parser::ArraySpec> &Shape);
  void nameSelector(parser::AccObject &Object);
  void addCNames(parser::SpecificationPart &Part);
  void dropRepeats(parser::AccClauseList &List, std::set<std::string> &Seen,
                   bool OnlyPrivates);
  template <class Level>
  void dropLevel(parser::AccClauseList &List, Fault Kind, const char *Name);

  const parser::AllCookedSources &Sources;
  std::vector<Refusal> Refusals;
  std::vector<parser::AccDefaultClause *> HiddenDefaults;
  /// For each open specification part, what its `declare` directives name.
  std::vector<std::set<std::string>> Declared;
  std::vector<parser::AssociateStmt *> Associates; ///< Those that are open.
  std::set<parser::CharBlock> OwnModules;
};

} // namespace acctwin::fortran
