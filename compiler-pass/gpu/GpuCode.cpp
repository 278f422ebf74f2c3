// Makes the GPU versions of regions, and of all that they call.
#include "compiler-pass/gpu/GpuCode.h"
#include "acctwin/abi/Gpu.h"
#include "compiler-pass/gpu/Bitcode.h"
#include "compiler-pass/gpu/Forks.h"
#include "compiler-pass/gpu/Frames.h"
#include "compiler-pass/gpu/GpuLoops.h"
#include "compiler-pass/gpu/HostBranches.h"
#include "compiler-pass/gpu/Levels.h"
#include "compiler-pass/gpu/MultiplyAdds.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/CpuLoops.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/Lowering.h"
#include "compiler-pass/passes/Outliner.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

namespace acctwin::pass {

/// Gang, worker and vector routines may call each other in that order.
static constexpr unsigned DeepestInlining = 3;

static SmallVector<CallInst *> callsIn(Function &Code) {
  SmallVector<CallInst *> Calls;
  for (Instruction &Each : instructions(Code))
    if (auto *Call = dyn_cast<CallInst>(&Each))
      Calls.push_back(Call);
  return Calls;
}

GpuCode::GpuCode(Module &Unit, const Settings &Chosen, const Bindings &Bound,
                 Globals &Variables, ArrayRef<Function *> Defined)
    : Unit(Unit), Chosen(Chosen), Bound(Bound), Variables(Variables),
      Defined(Defined), Output(Unit, Chosen.Gpus) {
  for (Function *Each : Defined)
    if (Each->hasAddressTaken())
      AddressTaken.push_back(Each);
}

Function *GpuCode::clone(Function &Original) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&Original, Map);
  Copy->setName(Original.getName() + abi::GpuSuffix);
  Copy->setComdat(nullptr);
  if (Original.isDiscardableIfUnused())
    Copy->setLinkage(GlobalValue::InternalLinkage);
  removeExceptionHandling(*Copy);
  stripDebugInfo(*Copy);
  dropHostBranches(*Copy);
  formMultiplyAdds(*Copy);
  Copy->setPersonalityFn(nullptr);
  Copy->setSection("");
  Copy->removeFnAttr(Attribute::Memory);
  Moved.push_back(Copy);
  return Copy;
}

Constant *GpuCode::addRegion(const Region &Owner) {
  const Directive &Construct = *Owner.Construct;
  Regions.push_back({clone(*Owner.Body), (Construct.text(key::File) + ":" +
                                          Twine(Construct.number(key::Line)))
                                             .str()});
  return Output.describeRegion(Regions.size() - 1);
}

Function *GpuCode::of(Function &Original) {
  Function *&Sibling = Made[&Original];
  if (Sibling)
    return Sibling;
  if (Original.isDeclaration()) {
    Sibling = Function::Create(Original.getFunctionType(),
                               GlobalValue::ExternalLinkage,
                               Original.getName() + abi::GpuSuffix, Unit);
    Moved.push_back(Sibling);
  } else {
    Sibling = Routines.emplace_back(clone(Original));
  }
  return Sibling;
}

/// Only a kernel's own loops can have lanes.
void GpuCode::inlineParallelRoutines(Function &Kernel) {
  auto AsksForLevel = [](Directive &Loop) {
    return Loop.flag(key::Parallel) &&
           (Loop.number(key::Gang) || namesLanes(Loop));
  };
  for (unsigned Depth = 0; Depth < DeepestInlining; ++Depth)
    for (CallInst *Call : callsIn(Kernel)) {
      Function *Callee = Call->getCalledFunction();
      if (!Callee || Bound.contains(Callee) || Callee->isInterposable() ||
          !hasMarkers(*Callee))
        continue;
      Function *Copy = clone(*Callee);
      if (Directives Found = readDirectives(*Copy);
          any_of(Found, AsksForLevel)) {
        Call->setCalledFunction(Copy);
        InlineFunctionInfo Unused;
        if (!InlineFunction(*Call, Unused, false, nullptr, false).isSuccess())
          Call->setCalledFunction(Callee);
      }
      Moved.pop_back();
      Copy->eraseFromParent();
    }
}

/// Data holds the host's addresses of functions, so the call compares with
/// them.
void GpuCode::redirectIndirect(CallInst &Call) {
  IRBuilder<> Build(&Call);
  Value *Result = Call.getType()->isVoidTy()
                      ? nullptr
                      : makeLocal(*Call.getFunction(), Call.getType());
  BasicBlock *Done = Call.getParent()->splitBasicBlock(Call.getNextNode());
  for (Function *Each : AddressTaken) {
    if (Each->getFunctionType() != Call.getFunctionType() ||
        !hasDeviceSibling(*Each))
      continue;
    Build.SetInsertPoint(&Call);
    Instruction *Then = SplitBlockAndInsertIfThen(
        Build.CreateICmpEQ(Call.getCalledOperand(), Each), Call.getIterator(),
        false);
    Then->setSuccessor(0, Done);
    Build.SetInsertPoint(Then);
    auto *Direct = Build.Insert(cast<CallInst>(Call.clone()));
    Direct->setCalledOperand(of(*Each));
    if (Result)
      Build.CreateStore(Direct, Result);
  }
  Build.SetInsertPoint(Done, Done->begin());
  if (Result)
    Call.replaceAllUsesWith(Build.CreateLoad(Call.getType(), Result));
  Build.SetInsertPoint(&Call);
  callRuntime(Build, "gpu_unknown_callee", Build.getVoidTy());
  changeToUnreachable(&Call);
}

static void refuseAssembly(CallInst &Call) {
  IRBuilder<> Build(&Call);
  markUnsupported(Build, "uses inline assembly");
  if (!Call.use_empty())
    Call.replaceAllUsesWith(PoisonValue::get(Call.getType()));
  Call.eraseFromParent();
}

void GpuCode::redirect(CallInst &Call) {
  Function *Callee = calleeOf(Call);
  if (!Callee)
    return Call.isInlineAsm() ? refuseAssembly(Call) : redirectIndirect(Call);
  Callee = Bound.lookup_or(Callee, Callee);
  Call.removeFnAttr(Attribute::Memory);
  Known Kind = classify(*Callee);
  if (Kind == Known::Allocates)
    redirectAllocator(Call, Callee->getName());
  else
    Call.setCalledOperand(Kind == Known::No ? of(*Callee) : Callee);
}

void GpuCode::redirectAll(Function &Code) {
  fixMultiplyAdds(Code, Chosen.GpuFma);
  moveLargeVariables(Code);
  for (CallInst *Call : callsIn(Code))
    redirect(*Call);
  Variables.redirect(Code);
  Output.replaceHostAddresses(Code);
}

/// A function that calls one of \p Combiners, given its number.
static Function *makeFolder(Module &Unit, ArrayRef<Function *> Combiners) {
  IRBuilder<> Build(Unit.getContext());
  Type *Number = Build.getInt64Ty(), *Pointer = Build.getPtrTy();
  Function *Fold = Function::Create(
      FunctionType::get(Build.getVoidTy(), {Number, Pointer, Pointer, Number},
                        false),
      GlobalValue::InternalLinkage, "acctwin.fold", Unit);
  Build.SetInsertPoint(BasicBlock::Create(Unit.getContext(), "", Fold));
  Instruction *Return = Build.CreateRetVoid();
  for (auto [Index, Combine] : enumerate(Combiners)) {
    Build.SetInsertPoint(Return);
    Build.SetInsertPoint(SplitBlockAndInsertIfThen(
        Build.CreateICmpEQ(Fold->getArg(0), Build.getInt64(Index)),
        Return->getIterator(), false));
    Build.CreateCall(Combine,
                     {Fold->getArg(1), Fold->getArg(2), Fold->getArg(3)});
  }
  return Fold;
}

void GpuCode::addKernel(Function &Body, ArrayRef<Function *> Combiners,
                        json::Object Keys) {
  redirectAll(Body);
  IRBuilder<> Build(Unit.getContext());
  Function *Kernel =
      Function::Create(Body.getFunctionType(), GlobalValue::ExternalLinkage,
                       "acctwin.kernel", Unit);
  Moved.push_back(Kernel);
  Kernel->addFnAttr(bitcode::KernelAttribute,
                    formatv("{0}", json::Value(std::move(Keys))).str());
  Build.SetInsertPoint(BasicBlock::Create(Unit.getContext(), "", Kernel));
  callRuntime(Build, "gpu_run", Build.getVoidTy(), {Kernel->getArg(0), &Body});
  if (!Combiners.empty())
    callRuntime(Build, "gpu_fold_blocks", Build.getVoidTy(),
                {Moved.emplace_back(makeFolder(Unit, Combiners))});
  Build.CreateRetVoid();
}

void GpuCode::lowerRegion(const PendingRegion &Next, uint64_t Number) {
  auto Describe = [&](uint64_t Nest) {
    return json::Object{
        {"region", Number}, {"nest", Nest}, {"place", Next.Place}};
  };
  auto AddParallel = [&](Function &Body, uint64_t Nest) {
    LoweredKernel Lowered = lowerGpuKernel(Body);
    json::Object Keys = Describe(Nest);
    Keys["lanes"] = Lowered.HasLanes;
    Keys["scratch"] = Lowered.HasLargePartials;
    addKernel(Body, Lowered.Combiners, std::move(Keys));
  };
  SmallVector<Function *> Nests = forkNests(*Next.Code);
  if (Nests.empty()) {
    inlineParallelRoutines(*Next.Code);
    return AddParallel(*Next.Code, 0);
  }
  lowerGpuRoutine(*Next.Code);
  json::Object Keys = Describe(0);
  Keys["frame"] = suspendAtForks(*Next.Code, Nests);
  addKernel(*Next.Code, {}, std::move(Keys));
  for (auto [Index, Nest] : enumerate(Nests)) {
    Moved.push_back(Nest);
    inlineParallelRoutines(*Nest);
    AddParallel(*Nest, Index + 1);
  }
}

bool GpuCode::hasDeviceSibling(const GlobalValue &Named) const {
  return Unit.getNamedValue((Named.getName() + abi::DeviceSuffix).str());
}

void GpuCode::exportAll() {
  for (Function *Each : Defined)
    if (!Each->isDiscardableIfUnused() && hasDeviceSibling(*Each))
      of(*Each);
  // Other files call a constructor or destructor by such a second name.
  for (GlobalAlias &Alias : Unit.aliases())
    if (auto *Named = dyn_cast<Function>(Alias.getAliasee());
        Named && hasDeviceSibling(Alias)) {
      Function *Copy = Routines.emplace_back(clone(*Named));
      Copy->setName(Alias.getName() + abi::GpuSuffix);
      Copy->setLinkage(Alias.getLinkage());
    }
}

void GpuCode::finish() {
  for (auto [Number, Next] : enumerate(Regions))
    lowerRegion(Next, Number);
  exportAll();
  while (!Routines.empty()) {
    Function &Next = *Routines.back();
    Routines.pop_back();
    lowerGpuRoutine(Next);
    redirectAll(Next);
  }
  Output.finish(Moved);
}

} // namespace acctwin::pass
