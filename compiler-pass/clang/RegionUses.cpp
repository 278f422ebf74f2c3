// Lists the variables that a compute region takes from outside.
#include "compiler-pass/clang/RegionUses.h"
#include "compiler-pass/clang/References.h"
#include "compiler-pass/clang/Types.h"
#include "clang/AST/ExprCXX.h"

namespace acctwin::frontend {
using abi::ClauseKind;

void VisibleClauses::add(const OpenACCClause *Clause) {
  if (const auto *Given = dyn_cast<OpenACCDefaultClause>(Clause))
    Default = Given->getDefaultClauseKind();
  for (Expr *Item : listedItems(Clause))
    if (const ValueDecl *Variable = referencedVariable(Item))
      Named.push_back(Variable);
}

/// A lambda made outside the region may hold references to variables that the
/// region never names. Each is treated as if the region did.
static void markCapturedReferences(const Builder &Build, Marked &Directive,
                                   Expr *Closure) {
  const CXXRecordDecl *Class = Closure->getType()->getAsCXXRecordDecl();
  if (!Class || !Class->isLambda())
    return;
  for (auto [Field, Capture] : llvm::zip(Class->fields(), Class->captures())) {
    if (!Capture.capturesVariable())
      continue;
    Expr *Captured = MemberExpr::CreateImplicit(
        Build.Context, Closure, false, Field,
        Field->getType().getNonReferenceType(), VK_LValue, OK_Ordinary);
    markCapturedReferences(Build, Directive, Captured);
    if (Field->getType()->isReferenceType())
      markItem(
          Build, Directive, ClauseKind::Use, Captured,
          KeyValues{{key::Name, Capture.getCapturedVar()->getNameAsString()},
                    {key::Indirect, true}});
  }
}

void markImpliedCopies(const Builder &Build, Marked &Directive,
                       const ClauseList &Clauses) {
  VisibleClauses Given;
  for (const OpenACCClause *Clause : Clauses)
    if (!isa<OpenACCReductionClause>(Clause))
      Given.add(Clause);
  for (const OpenACCClause *Clause : Clauses)
    if (isa<OpenACCReductionClause>(Clause))
      for (Expr *Item : listedItems(Clause))
        if (!llvm::is_contained(Given.Named, referencedVariable(Item)))
          markItem(Build, Directive, ClauseKind::Copy, Item);
}

static KeyValues useKeys(const Builder &Build, const VariableUse &Use,
                         bool Named) {
  KeyValues Keys;
  if (Named)
    Keys.set(key::Named, true);
  if (Use.Mention->getType().isRestrictQualified())
    Keys.set(key::Unaliased, true);
  if (QualType Type = Use.Mention->getType(); Use.AlwaysPrivate) {
    if (needsConstructor(Type))
      Keys.set(key::FirstPrivate, true);
    else if (!Type->isPointerType() ||
             !needsConstructor(Type->getPointeeType()))
      Keys.set(key::AlwaysPrivate, true);
  }
  if (Use.Mention->getType().isRestrictQualified())
    Keys.set(key::Restrict, true);
  if (const FieldDecl *Member = Use.OnlyMember)
    Keys.set(key::Member,
             std::array<uint64_t, 2>{Build.Context.getFieldOffset(Member) / 8,
                                     static_cast<uint64_t>(describedSize(
                                         Build.Context, Member->getType()))});
  return Keys;
}

/// Under `default(none)`, NVIDIA's compiler asks for no clause of a scalar.
static void reportMissingClause(const Builder &Build, const ValueDecl &Variable,
                                const Expr &Mention) {
  if (categorize(Mention.getType()) == abi::Category::Scalar)
    Build.warn(Mention.getBeginLoc(),
               "'" + Variable.getName() +
                   "' has no clause; it is treated as if there were no "
                   "'default(none)'");
  else
    Build.error(Mention.getBeginLoc(),
                "'" + Variable.getName() +
                    "' needs a data clause, because of 'default(none)'");
}

void markRegionUses(const Builder &Build, Marked &Directive,
                    const ClauseList &Clauses, const Uses &Found,
                    VisibleClauses Around) {
  bool InheritsDefault =
      llvm::none_of(Clauses, llvm::IsaPred<OpenACCDefaultClause>);
  if (InheritsDefault && Around.Default == OpenACCDefaultClauseKind::Present)
    Directive.add(ClauseKind::DefaultPresent);
  VisibleClauses Own = Around;
  for (const OpenACCClause *Clause : Clauses) {
    Own.add(Clause);
    if (!isa<OpenACCPrivateClause, OpenACCFirstPrivateClause>(Clause))
      Around.add(Clause);
  }
  for (const auto &[Variable, Use] : Found.Variables) {
    if (Own.Default == OpenACCDefaultClauseKind::None && Variable &&
        !Use.AlwaysPrivate && !Use.IsCounter &&
        !llvm::is_contained(Own.Named, Variable))
      reportMissingClause(Build, *Variable, *Use.Mention);
    markCapturedReferences(Build, Directive, Use.Mention);
    markItem(Build, Directive, ClauseKind::Use, Use.Mention,
             useKeys(Build, Use, llvm::is_contained(Around.Named, Variable)));
  }
}

} // namespace acctwin::frontend
