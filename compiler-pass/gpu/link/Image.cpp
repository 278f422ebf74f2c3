// Compiles a program's GPU code into the image for one target.
#include "compiler-pass/gpu/link/Image.h"
#include "compiler-pass/gpu/link/Atomics.h"
#include "compiler-pass/gpu/link/HostCalls.h"
#include "compiler-pass/gpu/link/InStep.h"
#include "compiler-pass/gpu/link/Lanes.h"
#include "compiler-pass/gpu/link/Maths.h"
#include "compiler-pass/gpu/link/Program.h"
#include "compiler-pass/gpu/link/Retarget.h"
#include "compiler-pass/gpu/link/Stops.h"
#include "compiler-pass/gpu/link/Unsupported.h"
#include "lib/gpu/Toolkits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/TargetParser.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace acctwin::link {

char Unavailable::ID;

namespace {

/// Earlier GPUs move a warp's lanes in step, which the primitives do not allow.
constexpr unsigned OldestNvidia = 70;

Expected<std::unique_ptr<TargetMachine>> makeMachine(const Triple &For,
                                                     StringRef Processor = "",
                                                     StringRef Features = "") {
  std::string Problem;
  const Target *Found = TargetRegistry::lookupTarget(For, Problem);
  if (!Found)
    return make_error<Unavailable>(Problem);
  std::unique_ptr<MCSubtargetInfo> Known(
      Found->createMCSubtargetInfo(For, "", ""));
  unsigned Capability = 0;
  if (!Processor.empty() && !Known->isCPUStringValid(Processor))
    return make_error<Unavailable>("LLVM knows no GPU called '" + Processor +
                                   "'");
  if (StringRef Rest = Processor; Rest.consume_front("sm_") &&
                                  !Rest.consumeInteger(10, Capability) &&
                                  Capability < OldestNvidia)
    return make_error<Unavailable>(Processor +
                                   " is too old; use sm_70 or later");
  TargetOptions Options;
  Options.UseInitArray = true;
  // The pass has fused all that should be.
  Options.AllowFPOpFusion = FPOpFusion::Strict;
  return std::unique_ptr<TargetMachine>(Found->createTargetMachine(
      For, Processor, Features, Options, Reloc::PIC_));
}

/// Those of an AMD target id, such as `gfx90a:xnack-`, in LLVM's spelling.
Expected<std::string> featuresOf(const GpuTarget &For) {
  unsigned Has =
      AMDGPU::getArchAttrAMDGCN(AMDGPU::parseArchAMDGCN(For.processor()));
  SmallVector<std::string> Features;
  for (StringRef Each : drop_begin(split(For.Name, ':'))) {
    StringRef Name = Each.drop_back(!Each.empty());
    if ((!Each.ends_with("+") && !Each.ends_with("-")) ||
        !((Name == "xnack" && Has & AMDGPU::FEATURE_XNACK) ||
          (Name == "sramecc" && Has & AMDGPU::FEATURE_SRAMECC)))
      return make_error<Unavailable>(
          For.processor() + " has no setting '" + Each +
          "'; some of AMD's GPUs have xnack+, xnack-, sramecc+ and sramecc-");
    Features.push_back(Each.back() + Name.str());
  }
  return join(Features, ",");
}

Expected<std::unique_ptr<TargetMachine>> machineFor(const GpuTarget &For,
                                                    const Module &Host) {
  if (For.maker() == Maker::Fibers)
    return makeMachine(Host.getTargetTriple());
  Expected<std::string> Features = featuresOf(For);
  if (!Features)
    return Features.takeError();
  return makeMachine(Triple(For.maker() == Maker::Nvidia ? "nvptx64-nvidia-cuda"
                                                         : "amdgcn-amd-amdhsa"),
                     For.processor(), *Features);
}

/// Takes from the file only what \p Code needs.
Error linkFile(Module &Code, const std::string &Path) {
  SMDiagnostic Problem;
  std::unique_ptr<Module> Added =
      getLazyIRFileModule(Path, Problem, Code.getContext());
  if (!Added)
    return make_error<Unavailable>("cannot read '" + Path +
                                   "': " + Problem.getMessage());
  Added->setTargetTriple(Code.getTargetTriple());
  Added->setDataLayout(Code.getDataLayout());
  if (Error Failure = Added->materializeMetadata())
    return Failure;
  if (NamedMDNode *Flags = Added->getModuleFlagsMetadata())
    Added->eraseNamedMetadata(Flags);
  if (Linker::linkModules(Code, std::move(Added), Linker::LinkOnlyNeeded))
    return createStringError("cannot link '" + Path + "'");
  return Error::success();
}

Error linkTargetFiles(Module &Code, const GpuTarget &For, StringRef Library) {
  renameMaths(Code, For);
  Expected<std::vector<std::string>> Files = findMathsFiles(Code, For);
  if (!Files)
    return make_error<Unavailable>(toString(Files.takeError()));
  constexpr const char *Primitives[] = {"nvptx", "amdgpu", "fibers"};
  Files->push_back(
      (Library + "/" + Primitives[static_cast<int>(For.maker())] + ".bc")
          .str());
  for (const std::string &File : *Files)
    if (Error Failure = linkFile(Code, File))
      return Failure;
  return Error::success();
}

void runPasses(Module &Code, TargetMachine &Machine, StringRef Pipeline) {
  // No target has a C library, so the optimiser must add no calls to one.
  TargetLibraryInfoImpl NoLibrary(Machine.getTargetTriple());
  NoLibrary.disableAllFunctions();
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Groups;
  ModuleAnalysisManager Modules;
  Functions.registerPass([&] { return TargetLibraryAnalysis(NoLibrary); });
  PassBuilder Builder(&Machine);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Groups);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Groups, Modules);
  ModulePassManager Passes;
  cantFail(Builder.parsePassPipeline(Passes, Pipeline));
  Passes.run(Code, Modules);
}

void optimise(Module &Code, TargetMachine &Machine, Maker For) {
  runPasses(Code, Machine, "default<O2>");
  for (Function &Each : Code) {
    simplifyAtomics(Each);
    if (For != Maker::Fibers)
      spareStacks(Each, For);
    if (For == Maker::Amd && placeOfKernel(Each))
      announceStops(Each);
  }
}

Error verify(const Module &Code) {
  if (verifyModule(Code, &errs()))
    return createStringError("acctwin made invalid GPU code; please report it");
  return Error::success();
}

std::string emit(Module &Code, TargetMachine &Machine, CodeGenFileType Kind) {
  SmallString<0> Bytes;
  raw_svector_ostream Out(Bytes);
  legacy::PassManager Passes;
  Machine.addPassesToEmitFile(Passes, Out, nullptr, Kind);
  Passes.run(Code);
  return Bytes.str().str();
}

Expected<std::string> assemble(Module &Code, TargetMachine &Machine,
                               const GpuTarget &For, const Workspace &Files) {
  bool IsPtx = Machine.getTargetTriple().isNVPTX();
  Expected<std::string> Input =
      Files.write(For.Name + (IsPtx ? ".ptx" : ".o"),
                  emit(Code, Machine,
                       IsPtx ? CodeGenFileType::AssemblyFile
                             : CodeGenFileType::ObjectFile));
  if (!Input)
    return Input.takeError();
  std::string Output = For.Name + ".elf";
  std::vector<std::string> Command{ACCTWIN_LLVM_BIN "/ld.lld", "-shared"};
  if (IsPtx)
    Command = {findPtxas(), "-arch=" + For.Name};
  else if (Machine.getTargetTriple().isAMDGCN())
    Command.emplace_back("--no-undefined");
  Command.insert(Command.end(), {*Input, "-o", Files.path(Output)});
  if (Expected<std::string> Printed = Files.run(Command); !Printed) {
    std::string Text = toString(Printed.takeError());
    if (StringRef(Text).contains("gpu-name"))
      return make_error<Unavailable>("'" + Command.front() +
                                     "' does not know " + For.Name);
    return createStringError(Text);
  }
  return Files.read(Output);
}

Expected<std::string> assembleInStep(Module &Code, TargetMachine &Gpu,
                                     const Triple &Host, const GpuTarget &For,
                                     StringRef Library,
                                     const Workspace &Files) {
  Expected<std::unique_ptr<TargetMachine>> Machine = makeMachine(Host);
  if (!Machine)
    return Machine.takeError();
  runPasses(Code, Gpu, controlFlowPasses(For));
  moveToHost(Code, For, **Machine);
  if (Error Failure = linkFile(Code, (Library + "/in-step.bc").str()))
    return Failure;
  keepOnlyKernels(Code);
  if (Error Failure = verify(Code))
    return Failure;
  return assemble(Code, **Machine, For, Files);
}

} // namespace

Error addDeviceLibrary(Module &Code, StringRef Library) {
  lowerHostCalls(Code);
  settleMathsIntrinsics(Code);
  if (Error Failure = linkFile(Code, (Library + "/library.bc").str()))
    return Failure;
  settleMathsIntrinsics(Code);
  keepOnlyKernels(Code);
  passLanes(Code);
  return Error::success();
}

Expected<std::string> makeImage(const Module &Code, const GpuTarget &For,
                                StringRef Library, const Workspace &Files) {
  Expected<std::unique_ptr<TargetMachine>> Machine = machineFor(For, Code);
  if (!Machine)
    return Machine.takeError();
  if (For.maker() == Maker::Nvidia && !For.isInStep() && findPtxas().empty())
    return make_error<Unavailable>(
        "an image for " + For.Name +
        " needs CUDA's ptxas, which was not found; " + CudaAdvice);
  std::unique_ptr<Module> Moved = CloneModule(Code);
  retarget(*Moved, For, **Machine);
  if (Error Failure = linkTargetFiles(*Moved, For, Library))
    return Failure;
  unifyAttributes(*Moved, For, **Machine);
  keepOnlyKernels(*Moved);
  if (Error Failure = verify(*Moved))
    return Failure;
  optimise(*Moved, **Machine, For.maker());
  if (std::string Errors = findUnsupported(*Moved, For, listUndefined(Code));
      !Errors.empty()) {
    errs() << Errors;
    return createStringError("no image was made for " + For.Name);
  }
  if (Files.isKept()) {
    std::string Text;
    raw_string_ostream(Text) << *Moved;
    if (Error Failure = Files.write(For.Name + ".ll", Text).takeError())
      return Failure;
  }
  if (For.isInStep())
    return assembleInStep(*Moved, **Machine, Code.getTargetTriple(), For,
                          Library, Files);
  return assemble(*Moved, **Machine, For, Files);
}

Expected<std::string> makeProgramObject(const Module &Host, StringRef Manifest,
                                        ArrayRef<Image> Images) {
  auto Machine = makeMachine(Host.getTargetTriple());
  if (!Machine)
    return Machine.takeError();
  Module Object("acctwin-gpu-program", Host.getContext());
  Object.setTargetTriple(Host.getTargetTriple());
  Object.setDataLayout((*Machine)->createDataLayout());
  IRBuilder<> Build(Object.getContext());
  auto Define = [&](Constant *Value) {
    auto *Made = new GlobalVariable(Object, Value->getType(), true,
                                    GlobalValue::PrivateLinkage, Value);
    Made->setAlignment(Align(16));
    return Made;
  };
  auto Text = [&](StringRef Bytes) {
    return Define(ConstantDataArray::getString(Object.getContext(), Bytes));
  };
  SmallVector<Constant *> Entries;
  for (const Image &Each : Images)
    Entries.push_back(
        ConstantStruct::getAnon({Text(Each.For.Name), Text(Each.Bytes),
                                 Build.getInt64(Each.Bytes.size())}));
  GlobalVariable *Program = Define(ConstantStruct::getAnon(
      {Text(Manifest), Define(ConstantStruct::getAnon(Entries)),
       Build.getInt64(Images.size())}));
  Program->setName(abi::GpuProgramSymbol);
  Program->setLinkage(GlobalValue::ExternalLinkage);
  Program->setVisibility(GlobalValue::HiddenVisibility);
  return emit(Object, **Machine, CodeGenFileType::ObjectFile);
}

} // namespace acctwin::link
