// The Flang plugin: takes the place of Flang's action, and runs that action
// with the directives turned into markers on the way.
#include "compiler-pass/flang/Dialect.h"
#include "compiler-pass/flang/Directives.h"
#include "compiler-pass/flang/Finish.h"
#include "compiler-pass/flang/tree/Reading.h"
#include "flang/Frontend/CompilerInstance.h"
#include "flang/Frontend/FrontendActions.h"
#include "flang/Frontend/FrontendPluginRegistry.h"
#include "flang/Optimizer/Transforms/Passes.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

namespace acctwin::fortran {
using namespace Fortran::frontend;
using llvm::StringRef;
namespace {

llvm::cl::list<std::string>
    Settings("acctwin", llvm::cl::value_desc("KEY=VALUE"),
             llvm::cl::desc("A setting that goes to acctwin's pass as it is"));

/// Flang forgets its action when it is given a plugin's.
llvm::ArrayRef<char *> CommandLine;

[[gnu::constructor]] void keepCommandLine(int Count, char **Words) {
  CommandLine = llvm::ArrayRef(Words, Count);
}

bool wasGiven(StringRef Flag) { return llvm::is_contained(CommandLine, Flag); }

void reportError(CompilerInstance &Compiler, StringRef Text) {
  clang::DiagnosticsEngine &Engine = Compiler.getDiagnostics();
  Engine.Report(Engine.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
      << Text;
}

void setFlangOption(StringRef Name, StringRef Value) {
  llvm::cl::getRegisteredOptions()[Name]->addOccurrence(0, Name, Value);
}

class MarkingAction : public ReadingAction {
public:
  MarkingAction(Unit &File, std::optional<BackendActionTy> Output)
      : ReadingAction(Output), File(File) {}

  /// Makes the LLVM module, which execute() then only optimises and writes.
  bool mark();

private:
  bool hasFailed() const {
    return getInstance().getDiagnostics().hasErrorOccurred();
  }
  bool lowerToFir();

  bool offloadsConcurrentLoops() const override {
    return File.Settings.word(key::Stdpar) == abi::Switch::On;
  }
  std::string spell(const Place &Where) const {
    return Where.Path.empty()
               ? File.Source
               : File.asTyped(Where.Path) + ":" + std::to_string(Where.Line);
  }
  void warn(const Place &Where, const std::string &Text) override {
    if (File.Settings.flag(key::Warnings))
      llvm::errs() << spell(Where) + ": warning: " + Text + "\n";
  }
  void fail(const Place &Where, const std::string &Text) override {
    File.Errors.push_back(spell(Where) + ": " + Text);
  }

  Unit &File;
};

bool MarkingAction::lowerToFir() {
  // At -O0 every array assignment and reduction would call Flang's runtime.
  CodeGenOptions &Options = getInstance().getInvocation().getCodeGenOpts();
  unsigned Level = Options.OptimizationLevel;
  Options.OptimizationLevel = std::max(Level, 1U);
  lowerHLFIRToFIR();
  Options.OptimizationLevel = Level;
  mlir::PassManager Passes(mlirCtx.get());
  Passes.addPass(fir::createSimplifyFIROperations({true}));
  return !hasFailed() && succeeded(Passes.run(*mlirModule));
}

bool MarkingAction::mark() {
  if (!mlirModule)
    return false;
  CodeGenOptions &Options = getInstance().getInvocation().getCodeGenOpts();
  // Flang would put the file's constructor in .ctors, which lld never runs.
  getInstance().getTargetMachine().Options.UseInitArray = true;
  // It would copy markers.
  if (prepare(File, *mlirModule))
    Options.LoopVersioning = false;
  // Causes are given by line. This keeps lines in the IR, and emits nothing.
  if (File.findsCauses() &&
      Options.getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
    Options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
  if (lowerToFir())
    lowerDirectives(File, *mlirModule);
  else
    File.Errors.emplace_back("Flang could not lower this file");
  if (File.Errors.empty() && failed(mlir::verify(*mlirModule)))
    File.Errors.emplace_back("acctwin made invalid code; please report it");
  if (!File.Errors.empty() || hasFailed())
    return false;
  generateLLVMIR();
  if (hasFailed())
    return false;
  finish(File, *llvmModule);
  return true;
}

std::unique_ptr<FrontendAction> makeAction(Unit &File, Language Input) {
  using Kind = BackendActionTy;
  for (auto [Flag, Output] : {std::pair{"-emit-obj", Kind::Backend_EmitObj},
                              {"-emit-llvm-bc", Kind::Backend_EmitBC},
                              {"-emit-llvm", Kind::Backend_EmitLL},
                              {"-S", Kind::Backend_EmitAssembly}})
    if (wasGiven(Flag) && Input == Language::Fortran)
      return std::make_unique<MarkingAction>(File, Output);
    else if (wasGiven(Flag))
      return std::make_unique<PlainAction>(Output);
  if (wasGiven("-E"))
    return std::make_unique<PrintPreprocessedAction>();
  return std::make_unique<MarkingAction>(File, std::nullopt);
}

Unit readSettings(StringRef Source) {
  Unit File{Source.str()};
  File.Settings.set(key::Compiler, "acctwin, flang " LLVM_VERSION_STRING);
  File.Settings.set(key::Warnings, !wasGiven("-w"));
  File.Settings.set(key::HeapArrays, !wasGiven("-fstack-arrays"));
  for (StringRef Each : Settings)
    File.Settings.setFromArgument(Each);
  return File;
}

class Action : public PluginParseTreeAction {
  bool beginSourceFileAction() override { return true; }

  void executeAction() override {
    if (llvm::Error Failure = run(getInstance()))
      reportError(getInstance(), toString(std::move(Failure)));
  }

  llvm::Error run(CompilerInstance &Compiler) {
    // These would hide which loops have directives, and which variable is
    // which.
    setFlangOption("openacc-do-loop-to-acc-loop", "false");
    setFlangOption("openacc-remap-symbols", "false");

    CompilerInvocation &Asked = Compiler.getInvocation();
    Fortran::parser::Options &Reading = Asked.getFortranOpts();
    FrontendInputFile Input = getCurrentInput();
    Unit File = readSettings(getCurrentFileOrBufferName());
    Dialect Copies(Reading.isFixedForm, Reading.searchDirectories,
                   wasGiven("-w") ? llvm::nulls() : llvm::errs());
    if (Input.isFile() && Input.getKind().getLanguage() == Language::Fortran) {
      llvm::Expected<std::string> Path = Copies.translate(File.Source);
      if (!Path)
        return Path.takeError();
      if (StringRef Folder = llvm::sys::path::parent_path(File.Source);
          *Path != File.Source)
        Reading.searchDirectories.emplace(Reading.searchDirectories.begin(),
                                          Folder.empty() ? "." : Folder);
      Input = FrontendInputFile(*Path, Input.getKind());
    }

    std::unique_ptr<FrontendAction> Inner =
        makeAction(File, Input.getKind().getLanguage());
    auto *Marking = dynamic_cast<MarkingAction *>(Inner.get());
    bool IsReady = Inner->beginSourceFile(Compiler, Input) &&
                   (!Marking || Marking->mark());
    for (const std::string &Text : File.Errors)
      reportError(Compiler, Text);
    return IsReady ? Inner->execute() : llvm::Error::success();
  }
};

const FrontendPluginRegistry::Add<Action>
    Registration("acctwin", "describes OpenACC directives to acctwin's pass");

} // namespace
} // namespace acctwin::fortran

/// Lets -fpass-plugin load this file, which has no pass.
extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "acctwin-flang", "1",
          [](llvm::PassBuilder &) {}};
}
