// Replaces the OpenACC directives in a function by markers.
//
// Clang emits a construct as its associated statement, so that statement is
// what gets replaced. Only statements that hold a directive change, and a
// template instantiation never shares those with its pattern.
#include "compiler-pass/clang/Rewriter.h"
#include "compiler-pass/clang/Atomics.h"
#include "compiler-pass/clang/Clauses.h"
#include "compiler-pass/clang/LoopForm.h"
#include "compiler-pass/clang/Loops.h"
#include "compiler-pass/clang/References.h"
#include "compiler-pass/clang/RegionUses.h"
#include "clang/AST/DeclOpenACC.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenACC.h"
#include "llvm/Support/SaveAndRestore.h"

namespace acctwin::frontend {
using abi::ClauseKind;
using abi::DirectiveKind;

namespace {

/// A combined construct counts as its compute construct.
DirectiveKind markedKind(const OpenACCConstructStmt *Construct) {
  std::string Name;
  llvm::raw_string_ostream(Name) << Construct->getDirectiveKind();
  StringRef Kind = Name;
  Kind.consume_back(" loop");
  return *abi::parseWord<DirectiveKind>(Kind);
}

Stmt *&associated(OpenACCConstructStmt *Construct) {
  return *static_cast<Stmt *>(Construct)->children().begin();
}

bool holdsRegion(const Stmt *Code) {
  return Code &&
         (isa<OpenACCComputeConstruct, OpenACCCombinedConstruct>(Code) ||
          llvm::any_of(Code->children(), holdsRegion));
}

class Rewriter {
public:
  Rewriter(Sema &Semantics, const UnitState &Unit, FunctionDecl *Function)
      : Semantics(Semantics), Unit(Unit), Function(Function) {
    llvm::append_range(Around.Named, Unit.Declared);
  }

  /// Returns what replaces \p Code.
  Stmt *rewrite(Stmt *Code);

private:
  Stmt *rewriteChildren(Stmt *Code);
  Stmt *rewriteConstruct(OpenACCConstructStmt *Construct);
  Stmt *rewriteCompute(const Builder &Build, DirectiveKind Kind,
                       OpenACCConstructStmt *Construct);
  Stmt *rewriteLoop(const Builder &Build, LoopRequest Request, Stmt *Code);
  Stmt *rewriteData(const Builder &Build, DirectiveKind Kind,
                    OpenACCConstructStmt *Construct);
  Stmt *rewriteStandalone(const Builder &Build, DirectiveKind Kind,
                          OpenACCConstructStmt *Construct);
  Stmt *rewriteDeclare(OpenACCDeclareDecl *Declare);
  Stmt *copyLoops(Stmt *Code);
  void reportDroppedLevels(const Builder &Build,
                           const OpenACCConstructStmt *Loop) const;

  Sema &Semantics;
  const UnitState &Unit;
  FunctionDecl *Function;

  std::optional<DirectiveKind> Region;
  bool InData = false;
  VisibleClauses Around;
  /// Loops that a directive already covers.
  llvm::DenseSet<const Stmt *> Covered;
};

Stmt *Rewriter::rewrite(Stmt *Code) {
  if (!Code || isa<LambdaExpr>(Code))
    return Code;
  if (auto *Construct = dyn_cast<OpenACCConstructStmt>(Code))
    return rewriteConstruct(Construct);
  if (auto *Declaration = dyn_cast<DeclStmt>(Code);
      Declaration && Declaration->isSingleDecl())
    if (auto *Declare =
            dyn_cast<OpenACCDeclareDecl>(Declaration->getSingleDecl()))
      return rewriteDeclare(Declare);
  if (auto *Outlined = dyn_cast<CapturedStmt>(Code)) {
    rewrite(Outlined->getCapturedStmt());
    return Code;
  }
  if (Region && isa<CXXTryStmt>(Code))
    diagnose(Semantics.getDiagnostics(), DiagnosticsEngine::Error,
             Code->getBeginLoc(),
             "'try' inside a compute region is not supported: a device has no "
             "exceptions");
  if (Region == DirectiveKind::Kernels && isa<ForStmt>(Code) &&
      !Covered.contains(Code))
    return rewriteLoop(Builder(Semantics, Function, Code->getBeginLoc()),
                       {.Nest = {Code}, .HasDirective = false}, Code);
  return rewriteChildren(Code);
}

Stmt *Rewriter::rewriteChildren(Stmt *Code) {
  for (Stmt *&Child : Code->children())
    if (Stmt *Replacement = rewrite(Child); Replacement != Child)
      Child = Replacement;
  return Code;
}

/// Marking changes a loop in place, but one with nothing dependent in it is
/// shared by all instantiations of a template. So this copies each loop, and
/// the statements that lead to it.
Stmt *Rewriter::copyLoops(Stmt *Code) {
  ASTContext &Context = Semantics.getASTContext();
  if (auto *Block = dyn_cast_or_null<CompoundStmt>(Code))
    Code = CompoundStmt::Create(Context, SmallVector<Stmt *>(Block->body()),
                                Block->getStoredFPFeaturesOrDefault(),
                                Block->getLBracLoc(), Block->getRBracLoc());
  else if (auto *For = dyn_cast_or_null<ForStmt>(Code))
    Code = new (Context)
        ForStmt(Context, For->getInit(), For->getCond(),
                For->getConditionVariable(), For->getInc(), For->getBody(),
                For->getForLoc(), For->getLParenLoc(), For->getRParenLoc());
  else if (!Code || isa<Expr, DeclStmt>(Code))
    return Code;
  for (Stmt *&Child : Code->children())
    Child = copyLoops(Child);
  return Code;
}

void Rewriter::reportDroppedLevels(const Builder &Build,
                                   const OpenACCConstructStmt *Loop) const {
  for (StringRef Level : Unit.Added.Levels.lookup(Loop->getDirectiveLoc()))
    if (llvm::none_of(Loop->clauses(), [&](const OpenACCClause *Clause) {
          std::string Name;
          llvm::raw_string_ostream(Name) << Clause->getClauseKind();
          return Name == Level;
        }))
      Build.warn(Build.Location, "'" + Level +
                                     "' is ignored, as a loop around "
                                     "this one has taken that level");
}

Stmt *Rewriter::rewriteConstruct(OpenACCConstructStmt *Construct) {
  Builder Build(Semantics, Function, Construct->getBeginLoc());
  DirectiveKind Kind = markedKind(Construct);
  if (Function->isTemplateInstantiation() && !Region &&
      (abi::isCompute(Kind) || Kind == DirectiveKind::Loop))
    associated(Construct) = copyLoops(associated(Construct));
  if (Kind == DirectiveKind::Atomic) {
    associated(Construct) =
        markAtomic(Build, cast<OpenACCAtomicConstruct>(Construct));
  } else if (Kind == DirectiveKind::Loop) {
    reportDroppedLevels(Build, Construct);
    // Any other function may be called from a region.
    if (!Region && (InData || Function->isMain()))
      Build.warn(Build.Location,
                 "this 'loop' is in no compute region, so it runs on the host; "
                 "did you mean 'parallel loop'?");
    associated(Construct) = rewriteLoop(
        Build, {loopNest(Construct), activeClauses(Construct->clauses())},
        associated(Construct));
  } else if (Region) {
    Build.error(Build.Location, Twine("'") + abi::spell(Kind) +
                                    "' inside a compute region is not "
                                    "supported");
  } else if (abi::isCompute(Kind)) {
    associated(Construct) = rewriteCompute(Build, Kind, Construct);
  } else if (Kind == DirectiveKind::Data || Kind == DirectiveKind::HostData) {
    associated(Construct) = rewriteData(Build, Kind, Construct);
  } else {
    return rewriteStandalone(Build, Kind, Construct);
  }
  return Construct;
}

Stmt *Rewriter::rewriteLoop(const Builder &Build, LoopRequest Request,
                            Stmt *Code) {
  Covered.insert_range(Request.Nest);
  LoopMarker Marker(Build, std::move(Request));
  return Marker.finish(rewrite(Code));
}

Stmt *Rewriter::rewriteCompute(const Builder &Build, DirectiveKind Kind,
                               OpenACCConstructStmt *Construct) {
  bool IsCombined = isa<OpenACCCombinedConstruct>(Construct);
  Uses Found = findUses(Construct);
  Marked Directive(Build, Kind,
                   KeyValues{{key::CallsGangRoutine, Found.CallsGangRoutine}});
  ClauseList Clauses = activeClauses(Construct->clauses()), ForLoop;
  for (const OpenACCClause *Clause : Clauses)
    if (IsCombined && isLoopClause(Clause))
      ForLoop.push_back(Clause);
    else
      markClause(Build, Directive, Clause);
  markImpliedCopies(Build, Directive, Clauses);
  markRegionUses(Build, Directive, Clauses, Found, Around);

  llvm::SaveAndRestore InRegion(Region, std::optional(Kind));
  Stmt *Code = associated(Construct);
  if (!IsCombined)
    return Directive.around(rewrite(Code));
  return Directive.around(rewriteLoop(
      Build, {loopNest(Construct), ForLoop, true, /*IsCombined=*/true}, Code));
}

Stmt *Rewriter::rewriteData(const Builder &Build, DirectiveKind Kind,
                            OpenACCConstructStmt *Construct) {
  if (Kind == DirectiveKind::Data &&
      Function->hasAttr<OpenACCRoutineDeclAttr>() &&
      !holdsRegion(Function->getBody())) {
    Build.warn(Build.Location, "'data' in a routine is ignored: its variables "
                               "are on the device already");
    return rewrite(associated(Construct));
  }
  Marked Directive(Build, Kind);
  llvm::SaveAndRestore Outer(Around);
  llvm::SaveAndRestore OnHost(InData, true);
  for (const OpenACCClause *Clause : activeClauses(Construct->clauses())) {
    markClause(Build, Directive, Clause);
    if (Kind == DirectiveKind::Data)
      Around.add(Clause);
  }
  return Build.block(
      {Directive.untilScopeEnds(), rewrite(associated(Construct))});
}

Stmt *Rewriter::rewriteStandalone(const Builder &Build, DirectiveKind Kind,
                                  OpenACCConstructStmt *Construct) {
  if (auto Added = Unit.Added.TrueKinds.find(Construct->getDirectiveLoc());
      Added != Unit.Added.TrueKinds.end())
    Kind = Added->second;
  Marked Directive(Build, Kind);
  // On these, `device_type` chooses devices rather than clauses.
  bool NamesDevices = Kind == DirectiveKind::Init ||
                      Kind == DirectiveKind::Shutdown ||
                      Kind == DirectiveKind::Set;
  for (const OpenACCClause *Clause : NamesDevices
                                         ? ClauseList(Construct->clauses())
                                         : activeClauses(Construct->clauses()))
    markClause(Build, Directive, Clause);
  if (auto *Wait = dyn_cast<OpenACCWaitConstruct>(Construct);
      Wait && Kind == DirectiveKind::Wait)
    markWait(Build, Directive, Wait->getDevNumExpr(), Wait->getQueueIdExprs());
  return Directive.around(nullptr);
}

/// A `declare` in a function is a data region that lasts to the end of the
/// block (OpenACC 3.3, 2.13).
Stmt *Rewriter::rewriteDeclare(OpenACCDeclareDecl *Declare) {
  Builder Build(Semantics, Function, Declare->getBeginLoc());
  // A routine's own variables are on the device already.
  if (Region || Function->hasAttr<OpenACCRoutineDeclAttr>())
    return Build.block({});
  Marked Directive(Build, DirectiveKind::Data);
  for (const OpenACCClause *Clause : Declare->clauses()) {
    markClause(Build, Directive, Clause);
    Around.add(Clause);
  }
  return Directive.untilScopeEnds();
}

} // namespace

void rewriteFunction(Sema &Semantics, const UnitState &Unit,
                     FunctionDecl *Function) {
  Rewriter(Semantics, Unit, Function).rewrite(Function->getBody());
}

} // namespace acctwin::frontend
