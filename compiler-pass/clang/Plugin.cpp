// The Clang plugin: sees each declaration just before code generation does.
#include "compiler-pass/clang/Clauses.h"
#include "compiler-pass/clang/Dialect.h"
#include "compiler-pass/clang/References.h"
#include "compiler-pass/clang/Rewriter.h"
#include "compiler-pass/clang/RoutineCalls.h"
#include "compiler-pass/clang/UnitFunction.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

namespace acctwin::frontend {
namespace {

class Consumer : public ASTConsumer, DynamicRecursiveASTVisitor {
public:
  Consumer(CompilerInstance &Compiler, KeyValues Settings)
      : Compiler(Compiler) {
    Directives.Settings = std::move(Settings);
    installDialect(Compiler.getPreprocessor(), State.Added,
                   [this](SourceLocation Where) { seeDirective(Where); });
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    if ((SawDirective || mayCallRoutines()) &&
        !Compiler.getDiagnostics().hasErrorOccurred())
      for (Decl *Declaration : Group)
        TraverseDecl(Declaration);
    return true;
  }

  void HandleTranslationUnit(ASTContext &) override {
    Sema &Semantics = Compiler.getSema();
    if (Compiler.getDiagnostics().hasErrorOccurred() ||
        Semantics.TUKind != TU_Complete)
      return;
    SawDirective = false;
    IsFinished = true;
    Directives.Settings.set(key::Warnings,
                            !Compiler.getDiagnostics().getIgnoreAllWarnings());
    Compiler.getASTConsumer().HandleTopLevelDecl(
        DeclGroupRef(buildUnitFunction(Semantics, Directives)));
  }

private:
  bool mayCallRoutines() const {
    return !IsFinished && Compiler.getSema().TUKind == TU_Complete &&
           Compiler.getPreprocessor().isMacroDefined("ACCTWIN_OPENACC_H");
  }

  void seeDirective(SourceLocation Where) {
    // The file that loads a saved AST would generate its code unmarked.
    clang::frontend::ActionKind Job = Compiler.getFrontendOpts().ProgramAction;
    if (!SawDirective && (Job == clang::frontend::GeneratePCH ||
                          Compiler.getLangOpts().isCompilingModule()))
      diagnose(Compiler.getDiagnostics(), DiagnosticsEngine::Error, Where,
               "a directive in a precompiled header or a module is not "
               "supported; include the header as text");
    SawDirective = true;
    // Ending a lifetime routes `break` and `continue` through a shared switch,
    // which would hide from the pass, above -O0 only, that a scalar is written
    // before it is read.
    Compiler.getCodeGenOpts().DisableLifetimeMarkers = true;
  }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (Function->hasAttr<OpenACCRoutineDeclAttr>())
      addRoutine(Function);
    if (Function->doesThisDeclarationHaveABody() &&
        !Function->isDependentContext() && Rewritten.insert(Function).second) {
      if (mayCallRoutines())
        markRoutineCalls(Compiler.getSema(), Function, MarkedCalls);
      if (SawDirective)
        rewriteFunction(Compiler.getSema(), State, Function);
    }
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *Lambda) override {
    return VisitFunctionDecl(Lambda->getCallOperator());
  }

  bool VisitOpenACCRoutineDecl(OpenACCRoutineDecl *Routine) override {
    auto *Name = dyn_cast_or_null<DeclRefExpr>(Routine->getFunctionReference());
    FunctionDecl *Function = Name ? calledFunction(Name->getDecl()) : nullptr;
    if (!Function) {
      readUnresolved(*Routine);
      return true;
    }
    // Clang gives the function the clauses only of a directive with no name.
    auto *Attribute = OpenACCRoutineDeclAttr::CreateImplicit(
        Compiler.getASTContext(), Routine->getSourceRange());
    llvm::append_range(Attribute->Clauses, Routine->clauses());
    Function->addAttr(Attribute);
    addRoutine(Function);
    return true;
  }

  bool VisitOpenACCDeclareDecl(OpenACCDeclareDecl *Declare) override {
    const DeclContext *Scope = Declare->getDeclContext();
    if (Scope->isFunctionOrMethod() || Scope->isDependentContext())
      return true;
    for (const OpenACCClause *Clause : Declare->clauses())
      for (Expr *Item : listedItems(Clause)) {
        const ValueDecl *Variable = referencedVariable(Item);
        if (!Variable) {
          diagnose(Compiler.getDiagnostics(), DiagnosticsEngine::Error,
                   Item->getBeginLoc(),
                   "'declare' of a member is not supported; use 'enter data'");
          return true;
        }
        State.Declared.insert(Variable);
      }
    Directives.Declares.push_back(Declare);
    return true;
  }

  /// `routine(fmin) seq` is common in C++, and asks for what every function
  /// gets anyway.
  void readUnresolved(const OpenACCRoutineDecl &Routine) {
    if (Routine.getDeclContext()->isDependentContext())
      return;
    bool IsPlain =
        llvm::all_of(Routine.clauses(), llvm::IsaPred<OpenACCSeqClause>);
    diagnose(Compiler.getDiagnostics(),
             IsPlain ? DiagnosticsEngine::Warning : DiagnosticsEngine::Error,
             Routine.getLParenLoc(),
             IsPlain
                 ? "this names several functions; each is read as 'routine seq'"
                 : "this names no single function; put the directive, with no "
                   "name, before the one that is meant");
  }

  void addRoutine(FunctionDecl *Function) {
    if (!llvm::is_contained(Directives.Routines, Function))
      Directives.Routines.push_back(Function);
  }

  CompilerInstance &Compiler;
  UnitState State;
  UnitDirectives Directives;
  llvm::DenseSet<const FunctionDecl *> Rewritten;
  llvm::DenseSet<const Stmt *> MarkedCalls;
  bool SawDirective = false;
  bool IsFinished = false;
};

class Action : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    // Causes are given by line. This keeps lines in the IR, and emits nothing.
    CodeGenOptions &Options = Compiler.getCodeGenOpts();
    if (Settings.word(key::Compare) == abi::CompareMode::All &&
        Options.getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
      Options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    return std::make_unique<Consumer>(Compiler, std::move(Settings));
  }

  /// Each argument is KEY=VALUE, and goes to the pass as it is.
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &Arguments) override {
    Settings.set(key::Compiler, "acctwin, clang " CLANG_VERSION_STRING);
    for (StringRef Argument : Arguments)
      Settings.setFromArgument(Argument);
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }

  KeyValues Settings;
};

const FrontendPluginRegistry::Add<Action>
    Registration("acctwin", "describes OpenACC directives to acctwin's pass");

} // namespace
} // namespace acctwin::frontend
