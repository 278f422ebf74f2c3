// Turns the LLVM IR that Flang made from marked FIR into marked IR.
#include "compiler-pass/flang/Finish.h"
#include "acctwin/abi/Markers.h"
#include "compiler-pass/passes/Touches.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace acctwin::fortran {
using namespace llvm;

std::string Unit::asTyped(StringRef Path) const {
  if (sys::path::is_absolute(Source))
    return Path.str();
  SmallString<128> Folder, Main(Source);
  if (sys::fs::current_path(Folder))
    return Path.str();
  sys::path::make_absolute(Folder, Main);
  sys::path::remove_dots(Main, /*remove_dot_dot=*/true);
  if (sys::fs::equivalent(Path, Main))
    return Source;
  Path.consume_front(Folder += "/");
  return Path.str();
}

static void replaceStandIn(const Unit &File, StringRef Name, CallInst &Call) {
  IRBuilder<> Build(&Call);
  SmallVector<Value *> Arguments(Call.args());
  if (Name == stand_in::Alias) {
    Call.replaceAllUsesWith(Arguments[0]);
  } else if (Name == stand_in::Rename) {
    // No front end steps by no elements of this type.
    Call.replaceAllUsesWith(Build.Insert(GetElementPtrInst::Create(
        Build.getInt1Ty(), Arguments[0], {Build.getInt8(0)})));
  } else if (Name == stand_in::Moved) {
    for (User *Load : Call.users())
      cast<Instruction>(Load)->setMetadata(pass::MovesMetadata,
                                           MDNode::get(Call.getContext(), {}));
    Call.replaceAllUsesWith(Arguments[0]);
  } else if (Name == stand_in::Rebase) {
    Build.CreateStore(Arguments[1], Arguments[0]);
  } else if (Name == stand_in::Name) {
    Arguments[0]->setName(
        File.Texts[cast<ConstantInt>(Arguments[1])->getZExtValue()]);
  } else if (Name == stand_in::Text) {
    Call.replaceAllUsesWith(Build.CreateGlobalString(
        File.Texts[cast<ConstantInt>(Arguments[0])->getZExtValue()],
        "acctwin.text"));
  } else {
    FunctionType *Type = Call.getFunctionType();
    if (Name == marker::Clause)
      Type = FunctionType::get(Build.getVoidTy(), Type->params().take_front(2),
                               true);
    Call.replaceAllUsesWith(Build.CreateCall(
        Call.getModule()->getOrInsertFunction(Name, Type), Arguments));
  }
  Call.eraseFromParent();
}

/// What the pass may assume of a function of Flang's runtime.
static const char *natureOf(StringRef Name) {
  auto IsAny = [&](std::initializer_list<StringRef> Starts) {
    return any_of(Starts,
                  [&](StringRef Each) { return Name.starts_with(Each); });
  };
  if (IsAny({"StopStatement", "ReportFatalUserError", "Abort", "Exit"}))
    return "stops";
  if (IsAny({"ioBeginExternalListOutput", "ioBeginExternalFormattedOutput",
             "ioOutput", "ioSetAdvance", "ioEndIoStatement"}))
    return "prints";
  if (Name.ends_with("F128") || IsAny({"Mod",
                                       "Exponent",
                                       "Fraction",
                                       "Spacing",
                                       "RRSpacing",
                                       "Scale",
                                       "SetExponent",
                                       "Nearest",
                                       "Nint",
                                       "Ceiling",
                                       "Floor",
                                       "ErfcScaled",
                                       "FPow",
                                       "cpow",
                                       "zpow",
                                       "Selected",
                                       "IsContiguous",
                                       "Size",
                                       "LboundDim",
                                       "PointerIsAssociated",
                                       "CharacterCompareScalar",
                                       "Index1",
                                       "LenTrim1",
                                       "Scan1",
                                       "Verify1"}))
    return "pure";
  return "library";
}

static void describeSymbols(const Unit &File, Module &Code) {
  for (Function &Each : Code) {
    StringRef Name = Each.getName();
    if (!Each.isDeclaration() ||
        (!Name.consume_front("_FortranA") && !Name.starts_with("mpi_")))
      continue;
    Each.addFnAttr(marker::NatureAttribute, natureOf(Name));
    if (auto Uses = File.DescriptorUses.find(Each.getName());
        Uses != File.DescriptorUses.end())
      Each.addFnAttr(marker::DescriptorsAttribute, Uses->second);
    // Only LibraryCalls.cpp calls this one, on a result of the runtime's own.
    else if (Name == "Free")
      Each.addFnAttr(marker::DescriptorsAttribute, "-");
    if (StringRef(natureOf(Name)) == "stops")
      Each.setDoesNotReturn();
  }
  for (GlobalVariable &Each : Code.globals())
    if (auto Keys = File.Globals.find(Each.getName());
        Keys != File.Globals.end())
      Each.addAttribute(marker::KeysAttribute, Keys->second);
}

/// Computes MOD and MODULO of reals with `fmod`, which every GPU has.
static void inlineRemainders(Module &Code) {
  for (StringRef Name :
       {"ModReal4", "ModReal8", "ModuloReal4", "ModuloReal8"}) {
    Function *Callee = Code.getFunction(("_FortranA" + Name).str());
    if (!Callee)
      continue;
    for (User *Each : make_early_inc_range(Callee->users())) {
      auto *Call = cast<CallInst>(Each);
      IRBuilder<> Build(Call);
      Type *Real = Call->getType();
      Value *Period = Call->getArgOperand(1), *Zero = ConstantFP::getZero(Real);
      Value *Rest = Build.CreateCall(
          Code.getOrInsertFunction(Real->isFloatTy() ? "fmodf" : "fmod", Real,
                                   Real, Real),
          {Call->getArgOperand(0), Period});
      if (Name.starts_with("Modulo"))
        Rest = Build.CreateSelect(
            Build.CreateAnd(Build.CreateFCmpONE(Rest, Zero),
                            Build.CreateXor(Build.CreateFCmpOLT(Rest, Zero),
                                            Build.CreateFCmpOLT(Period, Zero))),
            Build.CreateFAdd(Rest, Period), Rest);
      Call->replaceAllUsesWith(Rest);
      Call->eraseFromParent();
    }
  }
}

/// Names files as Clang does, and as the directives do.
static void nameFiles(const Unit &File, Module &Code) {
  Code.setSourceFileName(File.Source);
  DebugInfoFinder Finder;
  Finder.processModule(Code);
  SmallPtrSet<DIFile *, 4> Files;
  for (DIScope *Scope :
       concat<DIScope *>(Finder.scopes(), Finder.subprograms()))
    if (isa<DILocalScope>(Scope) && Scope->getFile())
      Files.insert(Scope->getFile());
  SmallString<128> Folder;
  if (sys::fs::current_path(Folder))
    return;
  for (DIFile *Each : Files) {
    SmallString<128> Path = Each->getFilename();
    sys::path::make_absolute(Each->getDirectory(), Path);
    Each->replaceOperandWith(
        0, MDString::get(Code.getContext(), File.asTyped(Path)));
    Each->replaceOperandWith(1, MDString::get(Code.getContext(), Folder));
  }
}

static bool isMarker(const Instruction &Step) {
  const auto *Call = dyn_cast<CallInst>(&Step);
  return Call && Call->getCalledOperand()->getName() == marker::Begin;
}

void finish(const Unit &File, Module &Code) {
  SetVector<Function *> Marked;
  for (Function &Each : make_early_inc_range(Code)) {
    StringRef Name = Each.getName();
    if (!Name.consume_front(stand_in::Prefix))
      continue;
    for (User *Call : make_early_inc_range(Each.users())) {
      if (Name.starts_with(marker::Begin))
        Marked.insert(cast<CallInst>(Call)->getFunction());
      replaceStandIn(File, Name.split('$').first, *cast<CallInst>(Call));
    }
    Each.eraseFromParent();
  }

  // Flang copies a descriptor at each use, which hides whose data an address
  // points to. The variables that markers name stay in memory.
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return AssumptionAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  for (Function *Each : Marked) {
    // SROA puts addresses at the end of the first block, which must therefore
    // be in no region.
    BasicBlock &Entry = Each->getEntryBlock();
    if (auto First = find_if(Entry, isMarker); First != Entry.end())
      Entry.splitBasicBlock(First);
    SROAPass(SROAOptions::PreserveCFG).run(*Each, Analyses);
    // The present table keeps the address.
    for (Argument &Parameter : Each->args())
      Parameter.removeAttr(Attribute::Captures);
  }

  Function *Constructor = Code.getFunction(UnitFunction);
  Constructor->setLinkage(GlobalValue::InternalLinkage);
  constexpr int DefaultPriority = 65535;
  appendToGlobalCtors(Code, Constructor, DefaultPriority);
  if (File.Settings.has(key::Gpus))
    inlineRemainders(Code);
  describeSymbols(File, Code);
  nameFiles(File, Code);
}

} // namespace acctwin::fortran
