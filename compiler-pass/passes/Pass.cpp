// The pass: turns marked IR into host code, kernels and twins.
//
// It runs first in Clang's pipeline, while variables are still in memory, and
// in `opt` as -passes=acctwin.
#include "acctwin/abi/Markers.h"
#include "compiler-pass/gpu/GpuCode.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Bind.h"
#include "compiler-pass/passes/Bounds.h"
#include "compiler-pass/passes/ClosedTwins.h"
#include "compiler-pass/passes/DebugViews.h"
#include "compiler-pass/passes/Effects.h"
#include "compiler-pass/passes/HeapArrays.h"
#include "compiler-pass/passes/HostChecks.h"
#include "compiler-pass/passes/HostLifetimes.h"
#include "compiler-pass/passes/LostWrites.h"
#include "compiler-pass/passes/Lowering.h"
#include "compiler-pass/passes/Operators.h"
#include "compiler-pass/passes/Passing.h"
#include "compiler-pass/passes/Schedule.h"
#include "compiler-pass/passes/Separation.h"
#include "compiler-pass/passes/SharedTwins.h"
#include "compiler-pass/passes/Siblings.h"
#include "compiler-pass/passes/Sites.h"
#include "compiler-pass/passes/WriteMarks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {
namespace {

/// A function of the program that has directives.
struct Marked {
  Function *Code;
  Directives Found;
  std::vector<Region> Regions;
};

class Translator {
public:
  Translator(Module &Unit, FunctionAnalysisManager &Analyses)
      : Unit(Unit), Analyses(Analyses), Places(Unit), Checks(Places) {}

  void run();

private:
  void read(Function &Code);
  void readRoutine(Directive &Routine);
  void scheduleRoutine(Marked &Each);
  void analyse(Region &Owner);
  void planHostChecks(ArrayRef<Function *> Defined);
  SiteCode makeVersions(Region &Owner, Siblings &Versions);
  void lowerHostDirectives(Marked &Each, Siblings &Versions);

  Module &Unit;
  FunctionAnalysisManager &Analyses;
  Settings Chosen;
  Bindings Bound;
  Globals Variables;
  Statements Places;
  HostChecks Checks;
  std::vector<Function *> Routines;
  std::list<Marked> Functions;
  std::optional<GpuCode> Gpu;
};

void Translator::readRoutine(Directive &Routine) {
  Routines.push_back(targetOf(Routine));
  if (Function *StandIn = boundFunction(Routine))
    Bound[Routines.back()] = StandIn;
}

void Translator::read(Function &Code) {
  EliminateUnreachableBlocks(Code);
  expandGlobalExpressions(Code);
  // A variable's lifetime may begin in one function and go on in another.
  for (Instruction &Each : make_early_inc_range(instructions(Code)))
    if (Each.isLifetimeStartOrEnd())
      Each.eraseFromParent();
  Marked &Added = Functions.emplace_back(Marked{&Code, readDirectives(Code)});
  for (Directive &Each : Added.Found) {
    if (Each.Kind == DirectiveKind::Unit)
      Chosen = Settings(Each);
    else if (Each.Kind == DirectiveKind::Routine)
      readRoutine(Each);
    else if (Each.Kind == DirectiveKind::Declare)
      Variables.learn(Each);
    for (Clause &Item :
         make_early_inc_range(Each.clauses(ClauseKind::Reduction)))
      if (!isReducible(Item)) {
        reportError(Each, "a '" + Twine(abi::spell(*Item.word(key::Operator))) +
                              "' reduction of '" + Item.text(key::Name) +
                              "' is not supported" +
                              (Item.flag(key::Unsized)
                                   ? "; give a section, such as [0:n]"
                                   : " for its type"));
        Each.remove(Item);
      }
  }
}

void Translator::scheduleRoutine(Marked &Each) {
  if (none_of(Each.Found, [](const Directive &Found) {
        return Found.Kind == DirectiveKind::Loop;
      }))
    return;
  schedule(Each.Found, Model(*Each.Code, Each.Found, {}, Bound, Analyses),
           nullptr, Chosen);
  for (Directive &Found : Each.Found)
    Found.save();
}

void Translator::analyse(Region &Owner) {
  Directives Found = readDirectives(*Owner.Body);
  {
    Model Analysed(*Owner.Body, Found, Owner.Variables, Bound, Analyses);
    schedule(Found, Analysed, &Owner, Chosen);
    findEffects(Found, Analysed, Owner);
    findBounds(Analysed, Owner);
    if (Chosen.hasTwins())
      chooseSharedLoops(Found, Analysed, Owner);
  }
  for (Directive &Each : Found)
    Each.save();
  decidePassing(Owner, Chosen);
  if (Chosen.findsCauses())
    findLostWrites(Owner);
}

void Translator::planHostChecks(ArrayRef<Function *> Defined) {
  SmallPtrSet<const Value *, 32> Watched;
  for (Marked &Each : Functions)
    for (Directive &Found : Each.Found)
      for (Clause &Item : Found.Clauses)
        if (Item.Kind == ClauseKind::Use
                ? Item.flag(key::Lost) ||
                      (Item.word(key::Pass) == abi::Passing::Private &&
                       Item.is(abi::Category::Aggregate)) ||
                      Item.word(key::Pass) == abi::Passing::Shared
                : Item.Keys.has(key::Category) &&
                      !abi::isPrivatizing(Item.Kind))
          Watched.insert(Item.operand(0));
  for (Function *Code : Defined)
    Checks.plan(*Code, Watched);
}

SiteCode Translator::makeVersions(Region &Owner, Siblings &Versions) {
  SiteCode Code;
  Code.Kernel = Versions.ofRegion(*Owner.Body, Side::Device);
  Code.Bounds = Owner.Bounds;
  if (Chosen.hasTwins()) {
    Code.Twin = Versions.ofRegion(*Owner.Body, Side::Twin);
    separateVariables(Owner, *Code.Twin);
  }
  if (Chosen.findsCauses()) {
    Code.Trace = Versions.ofRegion(*Owner.Body, Side::Trace);
    reportLostWrites(Owner, *Code.Twin);
  }
  return Code;
}

void Translator::lowerHostDirectives(Marked &Each, Siblings &Versions) {
  if (Chosen.hasTwins())
    for (Directive &Found : Each.Found)
      Found.Keys.set(key::Source, Places.lineText(Found.text(key::File),
                                                  Found.number(key::Line)));
  for (Region &Owner : Each.Regions) {
    SiteCode Code = makeVersions(Owner, Versions);
    Code.Gpu = Gpu ? Gpu->addRegion(Owner) : nullptr;
    lowerToSite(*Owner.Construct, Chosen, Code);
    Owner.Body->eraseFromParent();
  }
  for (Directive &Found : reverse(Each.Found))
    if (Found.Kind == DirectiveKind::Routine)
      Found.erase();
    else if (Found.Token && Found.Kind != DirectiveKind::Loop &&
             Found.Kind != DirectiveKind::Atomic)
      lowerToSite(Found, Chosen);
}

void Translator::run() {
  std::vector<Function *> Defined;
  for (Function &Code : Unit)
    if (!Code.isDeclaration())
      Defined.push_back(&Code);
  for (Function *Code : Defined)
    if (hasMarkers(*Code))
      read(*Code);

  for (Marked &Each : Functions)
    Each.Regions = outlineRegions(Each.Found);
  for (Marked &Each : Functions)
    scheduleRoutine(Each);
  for (Marked &Each : Functions)
    for (Region &Owner : Each.Regions)
      analyse(Owner);

  if (!Chosen.Gpus.empty())
    Gpu.emplace(Unit, Chosen, Bound, Variables, Defined);
  if (Chosen.findsCauses())
    planHostChecks(Defined);
  Siblings Versions(Unit, Chosen, Bound, Variables, Places);
  for (Marked &Each : Functions)
    lowerHostDirectives(Each, Versions);
  Versions.exportAll(Routines, Defined);
  Versions.finish();
  markClosedTwins(Unit);
  if (Gpu)
    Gpu->finish();
  for (Marked &Each : Functions)
    lowerDirectives(*Each.Code, Side::Host);
  Checks.insert();
  if (Chosen.HeapArrays)
    for (Function *Code : Defined)
      moveLargeArraysToHeap(*Code, [&](Instruction &At, auto... Memory) {
        if (Chosen.findsCauses())
          reportEnd(Checks.hooks(), Guarded::Yes, At, Memory...);
      });
  pinVariables(Unit);
  if (Chosen.hasTwins())
    Places.announceFiles();
  if (Chosen.Compare == abi::CompareMode::Off)
    makeRuntimeOptional(Unit);
  removeMarkerDeclarations(Unit);
}

struct Pass : PassInfoMixin<Pass> {
  static PreservedAnalyses run(Module &Unit, ModuleAnalysisManager &Analyses) {
    if (!Unit.getFunction(marker::Begin))
      return PreservedAnalyses::all();
    Translator(Unit,
               Analyses.getResult<FunctionAnalysisManagerModuleProxy>(Unit)
                   .getManager())
        .run();
    // Clang's release builds do not verify, and bad IR could run wrongly.
    if (verifyModule(Unit, &errs()))
      Unit.getContext().emitError(
          "acctwin made invalid code; please report it");
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct LatePass : PassInfoMixin<LatePass> {
  static PreservedAnalyses run(Module &Unit, ModuleAnalysisManager &Analyses) {
    return markWrites(
               Unit,
               Analyses.getResult<FunctionAnalysisManagerModuleProxy>(Unit)
                   .getManager())
               ? PreservedAnalyses::none()
               : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

void registerPass(PassBuilder &Builder) {
  Builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &Passes, auto...) { Passes.addPass(LatePass()); });
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(Pass());
      });
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes, auto) {
        if (Name != "acctwin")
          return false;
        Passes.addPass(Pass());
        Passes.addPass(LatePass());
        return true;
      });
}

} // namespace
} // namespace acctwin::pass

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "acctwin", "1", acctwin::pass::registerPass};
}
