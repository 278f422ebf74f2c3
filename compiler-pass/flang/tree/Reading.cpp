// Takes Flang's steps from source text to HLFIR, with acctwin's between them.
#include "compiler-pass/flang/tree/Reading.h"
#include "compiler-pass/flang/tree/Constructs.h"
#include "compiler-pass/flang/tree/Extensions.h"
#include "flang/Frontend/CompilerInstance.h"
#include "flang/Frontend/ParserActions.h"
#include "flang/Lower/Bridge.h"
#include "flang/Optimizer/Passes/Pipelines.h"
#include "flang/Optimizer/Support/Utils.h"
#include "flang/Parser/parsing.h"
#include "flang/Tools/CrossToolHelpers.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"

namespace acctwin::fortran {
using namespace Fortran::frontend;
using Fortran::semantics::Semantics;
using Fortran::semantics::SemanticsContext;

static ReadingAction::Place placeOf(CompilerInstance &Compiler,
                                    parser::CharBlock Source) {
  auto Found = Compiler.getAllCookedSources().GetSourcePositionRange(Source);
  if (!Found)
    return {};
  return {*Found->first.path, Found->first.line};
}

/// The file of the module \p Name, if it is not Flang's. Flang would read it as
/// source, and complain of each of its bytes.
static std::optional<std::string> foreignModule(SemanticsContext &Context,
                                                const std::string &Name) {
  std::vector<std::string> Folders{"."};
  llvm::append_range(Folders, Context.searchDirectories());
  for (const std::string &Folder : Folders) {
    std::string Path =
        (llvm::Twine(Folder) + "/" + Name + Context.moduleFileSuffix()).str();
    if (auto Text = llvm::MemoryBuffer::getFile(Path)) {
      constexpr size_t HeaderBytes = 16;
      if ((*Text)->getBuffer().take_front(HeaderBytes).contains("!mod$ v"))
        break;
      return Path;
    }
  }
  return std::nullopt;
}

/// The first use of each such module, and what to say of it.
static std::map<parser::CharBlock, std::string>
explainForeignModules(SemanticsContext &Context,
                      llvm::ArrayRef<parser::CharBlock> Used) {
  std::map<parser::CharBlock, std::string> Found;
  for (parser::CharBlock Name : Used)
    if (std::optional<std::string> Path =
            foreignModule(Context, Name.ToString()))
      Found.try_emplace(
          Name,
          "'" + *Path +
              "' was made by another compiler, and no Fortran compiler reads "
              "another's modules; compile the source of '" +
              Name.ToString() +
              "' with acctwin-fortran (see \"Other compilers' modules\" in "
              "fortran.md)");
  return Found;
}

/// Under OpenMP, Flang asks which program unit each `use` stands in. For those
/// that are in no source, it gets an empty module that it will not write.
static void placeAddedModule(SemanticsContext &Context) {
  using namespace Fortran::semantics;
  static const std::string Name = "__acctwin_added";
  Scope &Parent = Context.intrinsicModulesScope();
  Symbol &Module = Parent.MakeSymbol(Name, {}, ModuleDetails());
  Module.set(Symbol::Flag::ModFile);
  Context.UpdateScopeIndex(Parent.MakeScope(Scope::Kind::Module, &Module),
                           Extensions::AddedModule);
}

bool ReadingAction::check() {
  if (!runPrescan() || !runParse(/*emitMessages=*/false))
    return false;
  CompilerInstance &Compiler = getInstance();
  parser::Parsing &Parser = Compiler.getParsing();
  parser::Messages Early = std::move(Parser.messages());
  Extensions Vendor(Compiler.getAllCookedSources());
  for (;;) {
    parser::Program &Tree = *Parser.parseTree();
    if (offloadsConcurrentLoops())
      offloadConcurrentLoops(Tree);
    simplifyDirectedConcurrentLoops(Tree);
    Vendor.apply(Tree);
    openDataConstructs(Tree);

    SemanticsContext &Context = Compiler.createNewSemanticsContext();
    Context.messages().Copy(Early);
    placeAddedModule(Context);
    Compiler.setSemantics(std::make_unique<Semantics>(Context, Tree));
    if (Compiler.getSemantics()
            .set_hermeticModuleFileOutput(
                Compiler.getInvocation().getHermeticModuleFileOutput())
            .Perform())
      break;
    auto Foreign = explainForeignModules(Context, Vendor.UsedModules);
    for (const auto &[Use, Text] : Foreign)
      fail(placeOf(Compiler, Use), Text);
    if (!Foreign.empty())
      return false;
    if (!Vendor.learn(Context.messages()))
      break;
    Parser.Parse(llvm::nulls());
    Parser.messages().clear();
  }
  if (reportFatalSemanticErrors())
    return false;
  Vendor.restore();
  Compiler.getSemantics().EmitMessages(Compiler.getSemaOutputStream());
  for (const Extensions::Warning &Each : Vendor.Warnings)
    warn(placeOf(Compiler, Each.Source), Each.Text);
  return generateRtTypeTables();
}

/// Flang sets up its dialects only as it reads a file, so it gets an empty one.
bool ReadingAction::makeContexts() {
  llvm::SmallString<128> Path;
  if (std::error_code Failure =
          llvm::sys::fs::createTemporaryFile("acctwin", "mlir", Path)) {
    fail({}, "cannot make a temporary file: " + Failure.message());
    return false;
  }
  llvm::FileRemover Remover(Path);
  PlainAction Reader(action);
  if (!Reader.beginSourceFile(getInstance(), {Path, Language::MLIR}))
    return false;
  Reader.mlirModule = nullptr;
  mlirCtx = std::move(Reader.mlirCtx);
  llvmCtx = std::move(Reader.llvmCtx);
  return true;
}

bool ReadingAction::lower() {
  CompilerInstance &Compiler = getInstance();
  CompilerInvocation &Asked = Compiler.getInvocation();
  Fortran::semantics::SemanticsContext &Checked =
      Compiler.getSemanticsContext();
  const FrontendOptions &Frontend = Asked.getFrontendOpts();
  fir::KindMapping Kinds(mlirCtx.get(),
                         fir::fromDefaultKinds(Checked.defaultKinds()));
  auto Bridge = Fortran::lower::LoweringBridge::create(
      *mlirCtx, Checked, Checked.defaultKinds(), Checked.intrinsics(),
      Checked.targetCharacteristics(), Compiler.getAllCookedSources(),
      Asked.getTargetOpts().triple, Kinds, Asked.getLoweringOpts(),
      Frontend.envDefaults, Frontend.features, Compiler.getTargetMachine(),
      Asked.getTargetOpts(), Asked.getCodeGenOpts());
  bool HasOpenMP =
      Frontend.features.IsEnabled(Fortran::common::LanguageFeature::OpenMP);
  if (mlir::ModuleOp Module = Bridge.getModule(); HasOpenMP) {
    setOffloadModuleInterfaceAttributes(Module, Asked.getLangOpts());
    setOpenMPVersionAttribute(Module, Asked.getLangOpts().OpenMPVersion);
  }
  if (Asked.getLangOpts().FastRealMod)
    Bridge.getModule()->setAttr("fir.fast_real_mod",
                                mlir::BoolAttr::get(mlirCtx.get(), true));
  parseAndLowerTree(Compiler, Bridge);
  mlirModule = Bridge.getModuleAndRelease();

  mlir::PassManager Passes((*mlirModule)->getName(),
                           mlir::OpPassManager::Nesting::Implicit);
  if (HasOpenMP || Asked.getLangOpts().OpenMPSimd)
    fir::createOpenMPFIRPassPipeline(
        Passes,
        {/*isTargetDevice=*/false,
         HasOpenMP ? Asked.getCodeGenOpts().getDoConcurrentMapping()
                   : CodeGenOptions::DoConcurrentMappingKind::DCMK_None});
  if (succeeded(Passes.run(*mlirModule)))
    return true;
  fail({}, "Flang could not lower this file");
  return false;
}

bool ReadingAction::beginSourceFileAction() {
  return check() && (!Lowers || (makeContexts() && lower()));
}

} // namespace acctwin::fortran
