// Moves code that was made for the host's processor to a target.
#include "compiler-pass/gpu/link/Retarget.h"
#include "acctwin/abi/GpuLaunch.h"
#include "compiler-pass/gpu/link/Entries.h"
#include "compiler-pass/gpu/link/Layout.h"
#include "compiler-pass/gpu/link/Program.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Target/TargetMachine.h"

namespace acctwin::link {

static void moveVariable(GlobalVariable &Old, Maker For) {
  bool IsShared = Old.getSection() == ACCTWIN_SHARED_SECTION;
  Old.setSection("");
  if (For == Maker::Fibers || Old.isDeclaration())
    return;
  auto *New = new GlobalVariable(
      *Old.getParent(), Old.getValueType(), Old.isConstant(), Old.getLinkage(),
      IsShared ? UndefValue::get(Old.getValueType()) : Old.getInitializer(), "",
      nullptr, GlobalValue::NotThreadLocal,
      IsShared ? SharedSpace : GlobalSpace);
  New->setAlignment(Old.getAlign());
  New->takeName(&Old);
  Old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(New, Old.getType()));
  Old.eraseFromParent();
}

/// The makers pass aggregates in spaces of their own, so the callee copies
/// them.
static void passByPointer(Function &Code) {
  AttributeMask Passing;
  Passing.addAttribute(Attribute::ByVal).addAttribute(Attribute::StructRet);
  for (Argument &Parameter : Code.args()) {
    if (Type *Passed = Parameter.getParamByValType();
        Passed && !Code.isDeclaration()) {
      IRBuilder<> Build(&Code.getEntryBlock().front());
      AllocaInst *Copy = Build.CreateAlloca(Passed);
      Align Alignment = Parameter.getParamAlign().valueOrOne();
      Copy->setAlignment(std::max(Copy->getAlign(), Alignment));
      Parameter.replaceAllUsesWith(Copy);
      Build.CreateMemCpy(Copy, Alignment, &Parameter, Alignment,
                         Code.getDataLayout().getTypeAllocSize(Passed));
    }
    Parameter.removeAttrs(Passing);
  }
  for (Instruction &Each : instructions(Code))
    if (auto *Call = dyn_cast<CallInst>(&Each))
      for (unsigned Index = 0; Index < Call->arg_size(); ++Index)
        Call->removeParamAttrs(Index, Passing);
}

static void moveInstructions(Function &Code, unsigned StackSpace,
                             SyncScope::ID Device) {
  for (Instruction &Each : make_early_inc_range(instructions(Code))) {
    auto *Variable = dyn_cast<AllocaInst>(&Each);
    if (Each.isLifetimeStartOrEnd()) {
      Each.eraseFromParent();
    } else if (Each.isAtomic()) {
      setAtomicSyncScopeID(&Each, Device);
    } else if (Variable && StackSpace) {
      IRBuilder<> Build(Variable);
      AllocaInst *Moved = Build.CreateAlloca(
          Variable->getAllocatedType(), StackSpace, Variable->getArraySize());
      Moved->setAlignment(Variable->getAlign());
      Variable->replaceAllUsesWith(
          Build.CreateAddrSpaceCast(Moved, Variable->getType()));
      Variable->eraseFromParent();
    }
  }
}

void retarget(Module &Code, const GpuTarget &For,
              const TargetMachine &Machine) {
  Maker Made = For.maker();
  for (GlobalVariable *Each : to_vector(make_pointer_range(Code.globals())))
    moveVariable(*Each, Made);
  for (Function *Each : to_vector(make_pointer_range(Code))) {
    passByPointer(*Each);
    if (placeOfKernel(*Each))
      addEntry(*Each, Made);
  }
  if (Made == Maker::Fibers)
    for (Function *Each : to_vector(make_pointer_range(Code)))
      if (placeOfKernel(*Each))
        addFiberEntry(*Each);
  Code.setTargetTriple(Machine.getTargetTriple());
  changeLayout(Code, Machine.createDataLayout());
  for (NamedMDNode &Node : make_early_inc_range(Code.named_metadata()))
    Code.eraseNamedMetadata(&Node);
  // LLVM's default, version 6, needs ROCm 6.3.
  if (Made == Maker::Amd)
    Code.addModuleFlag(Module::Error, "amdhsa_code_object_version", 500);

  SyncScope::ID Device = SyncScope::System;
  if (Made != Maker::Fibers)
    Device = Code.getContext().getOrInsertSyncScopeID(
        Made == Maker::Amd ? "agent" : "device");
  for (Function &Each : Code)
    moveInstructions(Each, Code.getDataLayout().getAllocaAddrSpace(), Device);
}

void unifyAttributes(Module &Code, const GpuTarget &For,
                     const TargetMachine &Machine) {
  AttributeMask OfHost;
  for (Attribute::AttrKind Kind :
       {Attribute::OptimizeNone, Attribute::StackProtect,
        Attribute::StackProtectStrong, Attribute::StackProtectReq,
        Attribute::UWTable, Attribute::SanitizeAddress,
        Attribute::SanitizeThread, Attribute::SanitizeMemory,
        Attribute::SafeStack})
    OfHost.addAttribute(Kind);
  for (const char *Name :
       {"target-cpu", "target-features", "tune-cpu", "frame-pointer",
        "probe-stack", "no-builtins", "instrument-function-entry",
        "instrument-function-exit", "instrument-function-entry-inlined"})
    OfHost.addAttribute(Name);
  for (Function &Each : Code) {
    if (Each.isIntrinsic())
      continue;
    // GPU code is always optimised, as barriers and variables need it to be.
    if (Each.hasOptNone())
      Each.removeFnAttr(Attribute::NoInline);
    Each.removeFnAttrs(OfHost);
    Each.setDoesNotThrow();
    if (For.maker() == Maker::Fibers)
      continue;
    Each.addFnAttr("target-cpu", Machine.getTargetCPU());
    if (!Machine.getTargetFeatureString().empty())
      Each.addFnAttr("target-features", Machine.getTargetFeatureString());
    // The optimiser takes this from those that reach no barrier.
    Each.setConvergent();
  }
}

} // namespace acctwin::link
